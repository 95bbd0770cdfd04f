//! Tells a generated string from a name that a person chose.
//!
//! A word is priced twice, in tenths of a bit: as letters drawn at random from its alphabet, and as
//! an identifier made of English-like words. It looks random when the second price is the higher.

/// Shorter words hold too little evidence either way.
const SHORTEST: usize = 12;
/// From this length up, a slight lean is evidence enough.
const TELLING: usize = 16;
/// With this much surprise, the rest of a word needn't be read.
const CERTAIN: i64 = 200;
const WORD_START: usize = 26;

/// Bits for a letter (column) after a letter (row) or at the start of a word (last row), in hex.
/// Counted over the words of Python's standard library and of npm.
const LETTER_BITS: [&[u8; 26]; 27] = [
    b"65447758486344b5834366676a",
    b"35563777358366467446388a58",
    b"386738835a4468277563588b6b",
    b"4765278928857747754657886a",
    b"4743556879845375733486757a",
    b"4666338829947737845548796a",
    b"476728543a9464478445577878",
    b"276628883b866638946459896b",
    b"4645555b9b845245754395b7b6",
    b"336626684a67aa377646376a68",
    b"48652656398485568736595a7b",
    b"386527892b7387377855579b4b",
    b"258628aa3a765843a856599a79",
    b"484335384a6686469743669b7a",
    b"654476696a644254b34446589a",
    b"387637864b7378349354598a6b",
    b"3546466857874799445718986b",
    b"375526693a6656379544678a5b",
    b"5847277439767754974248796b",
    b"385727942ba67746a345587959",
    b"545645695b934264b34389a9aa",
    b"2768178938a867579768687989",
    b"387636643aa694378346886787",
    b"463534764ba57963a662888669",
    b"553646684ba54452b633775877",
    b"3677199639b6674b7757896877",
    b"45344456487545547434565788",
];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Lower,
    Upper,
    Digit,
    Joint,
    Symbol,
}

impl Class {
    fn of(byte: u8) -> Self {
        match byte {
            b'a'..=b'z' => Self::Lower,
            b'A'..=b'Z' => Self::Upper,
            b'0'..=b'9' => Self::Digit,
            b'_' | b'-' | b'.' | b'/' | b':' | b'@' | 0x80.. => Self::Joint,
            _ => Self::Symbol,
        }
    }
}

/// Whether a word without spaces looks generated, as a whole or in one long piece.
pub fn looks_random(word: &str) -> bool {
    if word.len() < SHORTEST || word.bytes().any(|byte| byte.is_ascii_whitespace()) {
        return false;
    }
    is_random_piece(word) || first_random_piece(word).is_some()
}

/// Where the generated part starts in a word such as `shop-production-Xk3…`.
pub(super) fn first_random_piece(word: &str) -> Option<usize> {
    let mut start = 0;
    for piece in word.as_bytes().split(|&byte| Class::of(byte) == Class::Joint) {
        if piece.len() >= TELLING && is_random_piece(&word[start..start + piece.len()]) {
            return Some(start);
        }
        start += piece.len() + 1;
    }
    None
}

/// Whether a word might be generated. Under a key that says secret, that is enough.
pub(crate) fn may_be_random(word: &str) -> bool {
    word.len() >= TELLING && !word.contains(' ') && is_varied(word) && surprise(word) > -60
}

fn is_random_piece(word: &str) -> bool {
    // A `+` joins words in `postgresql+psycopg2`, and is a digit in base64.
    let joins_with_plus = word.contains('+') && !word.bytes().any(|byte| byte.is_ascii_uppercase());
    let is_one_piece = !joins_with_plus && !word.bytes().any(|byte| Class::of(byte) == Class::Joint);
    let margin = if is_one_piece && word.len() >= TELLING { -10 } else { 40 };
    word.bytes().any(|byte| byte.is_ascii_alphabetic()) && is_varied(word) && surprise(word) > margin
}

/// Rules out `xxxxxxxxxxxx` and `abcdefghijkl`, which are unlike words but weren't drawn at random.
fn is_varied(word: &str) -> bool {
    let bytes = word.as_bytes();
    let in_order = bytes.windows(2).filter(|pair| pair[1].wrapping_sub(pair[0]) <= 1).count();
    in_order * 4 < bytes.len() * 3
}

/// The price of the word as an identifier, less its price as a random draw.
fn surprise(word: &str) -> i64 {
    let drawn = price_of_a_draw(word);
    let (mut before, mut last, mut last_letter) = (Class::Joint, Class::Joint, WORD_START);
    let mut total = 0;
    for byte in word.bytes() {
        let class = Class::of(byte);
        total += match class {
            Class::Lower | Class::Upper => {
                let letter = usize::from(byte.to_ascii_lowercase() - b'a');
                let (switch, continues) = price_of_case(before, last, class);
                let row = if continues { last_letter } else { WORD_START };
                last_letter = letter;
                switch + price_of_letter(row, letter) - drawn
            }
            Class::Digit if last == Class::Digit => 38 - drawn,
            Class::Digit if last == Class::Joint => 50 - drawn,
            Class::Digit => 80 - drawn,
            Class::Joint if byte.is_ascii() => -25,
            Class::Joint => -10,
            Class::Symbol => 25,
        };
        if total > CERTAIN {
            break;
        }
        (before, last) = (last, class);
    }
    total
}

fn price_of_a_draw(word: &str) -> i64 {
    if word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-') {
        return 36;
    }
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    let letters = if has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase) { 57 } else { 47 };
    letters + if has(u8::is_ascii_digit) { 4 } else { 0 }
}

/// The price of this letter's case after the last two characters, and whether it continues a word.
fn price_of_case(before: Class, last: Class, class: Class) -> (i64, bool) {
    match (before, last, class) {
        (_, Class::Lower, Class::Lower) | (Class::Upper, Class::Upper, Class::Upper) => (2, true),
        (_, Class::Lower, _) => (30, false),
        (_, Class::Upper, Class::Upper) => (25, true),
        (Class::Upper, Class::Upper, _) => (40, true),
        (_, Class::Upper, _) => (3, true),
        (_, Class::Digit, _) => (40, false),
        _ => (8, false),
    }
}

fn price_of_letter(row: usize, letter: usize) -> i64 {
    let digit = LETTER_BITS[row][letter];
    10 * i64::from(if digit.is_ascii_digit() { digit - b'0' } else { digit - b'a' + 10 })
}
