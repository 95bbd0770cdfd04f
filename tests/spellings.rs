//! A known secret is masked under the escapes and layouts that programs put round it.

mod support;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use support::{BINARY, SECRET, Sandbox};

const MASK: &str = "{{REDACTED:API_KEY}}";
const SECRETS: [&str; 12] = [
    SECRET,
    "Tiger2020!",
    "it's2024x",
    "a\\!b\\nc9Q",
    "Sale%41&amp;$$9",
    "Say\"when\"<7>&go",
    "orbit velvet canyon pickle thunder",
    "Größe#Walrus123",
    "парольCactus42!",
    "key🔑Marble77",
    "q8+Zk/3Tm+Wv7/Lp2Q==",
    "x|7(Kq)*9:[Tz]_{4}~w<R>?",
];

type Layer = fn(&str) -> String;

fn each(text: &str, escape: impl Fn(char) -> String) -> String {
    let letter = |letter: char| if letter.is_ascii_alphanumeric() { letter.into() } else { escape(letter) };
    text.chars().map(letter).collect()
}

fn each_byte(text: &str, escape: fn(u8) -> String) -> String {
    each(text, |letter| letter.to_string().bytes().map(escape).collect())
}

fn json(text: &str) -> String {
    let quoted = serde_json::to_string(text).unwrap();
    quoted[1..quoted.len() - 1].to_owned()
}

fn html(text: &str) -> String {
    let named =
        [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#039;"), ("ö", "&ouml;")];
    named.iter().fold(text.to_owned(), |text, (sign, name)| text.replace(sign, name))
}

/// Any of these can lie round any other.
const ESCAPES: [Layer; 8] = [
    json,
    html,
    |text| each_byte(text, |byte| format!("%{byte:02X}")).replace("%20", "+"),
    |text| each_byte(text, |byte| format!("\\x{byte:02x}")),
    |text| each_byte(text, |byte| format!("\\{byte:03o}")),
    |text| {
        each(text, |it| it.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04X}")).collect())
    },
    |text| each(text, |letter| format!("&#x{:x};", u32::from(letter))),
    |text| text.replace('\'', r"'\''"),
];

const OTHERS: [Layer; 16] = [
    |text| text.replace('\'', r#"'"'"'"#),
    |text| text.replace('\'', "''"),
    |text| text.replace('"', "\"\""),
    |text| text.replace('$', "$$").replace('%', "%%"),
    |text| text.replace('$', "`$").replace('"', "`\""),
    |text| text.escape_default().to_string(),
    |text| each(text, |it| if it.is_ascii() { format!("\\{it}") } else { it.into() }),
    |text| {
        each(
            text,
            |it| if it < 'Ā' { format!("\\x{:02X}", it as u32) } else { format!("\\U{:08X}", it as u32) },
        )
    },
    |text| text.bytes().map(char::from).collect(),
    |text| format!("{:?}", text.as_bytes()),
    |text| format!("{:#04x?}", text.as_bytes()).replace(",\n    ", ", "),
    |text| format!("<Buffer{}>", text.bytes().map(|byte| format!(" {byte:02x}")).collect::<String>()),
    |text| pieces(text, 1).join("\0"),
    |text| pieces(text, 5).join("\u{1b}[0m\u{1b}(B\u{1b}[1;38;2;248;248;242;48;2;39;40;34m"),
    |text| json(&pieces(text, 5).join("\u{1b}]8;;https://example.com\u{1b}\\\u{1b}[38:5:208m")),
    |text| pieces(text, 5).iter().map(|it| html(it)).collect::<Vec<_>>().join("</span><span class=\"s\">"),
];

/// `@` is a piece of the secret, and `#` the number of its row.
const ROWS: [&str; 16] = [
    "@",
    "        @\r",
    "    @\\",
    "    '@'",
    "  \"@\" +",
    "    #\t@",
    "#-@",
    "+    @",
    "logs/app.txt:#:@",
    "2026-01-05T10:00:#.123Z INFO [main] @",
    "remote: @   ",
    "web-1  | @",
    "│ # │ @ │ note # │",
    "║ @  ║ other ║",
    "| # | @   | note |",
    "| C:\\new | @ | 50%25 |",
];

fn pieces(text: &str, width: usize) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(width).map(String::from_iter).collect()
}

fn laid_out(row: &str, pieces: &[String]) -> String {
    let numbered = pieces.iter().zip(10..);
    numbered.map(|(piece, number)| row.replace('#', &number.to_string()).replace('@', piece) + "\n").collect()
}

fn knowing(secret: &str) -> Sandbox {
    let mut sandbox = Sandbox::new(&[]);
    sandbox.set_env("API_KEY", secret);
    sandbox
}

/// Each text as the stream and the hook mask it, which search with different tables.
fn masked(sandbox: &Sandbox, texts: &[String]) -> Vec<String> {
    const BETWEEN: &str = "\n=====\n";
    let (text, mut all) = (texts.join(BETWEEN), Vec::new());
    all.extend(sandbox.mask(&text).split(BETWEEN).map(String::from));
    for (text, streamed) in texts.iter().zip(&all).step_by(7) {
        assert_eq!(&sandbox.output_of("sh run.sh", text), streamed);
    }
    all
}

#[test]
fn escapes_are_undone_alone_and_inside_each_other() {
    for secret in SECRETS {
        let mut texts: Vec<String> = ESCAPES.iter().chain(&OTHERS).map(|layer| layer(secret)).collect();
        for (inner, outer) in ESCAPES.iter().flat_map(|inner| ESCAPES.map(|outer| (inner, outer))) {
            texts.extend([outer(&inner(secret)), json(&json(&outer(&inner(secret))))]);
        }
        let encoded = STANDARD.encode(secret);
        let encoded = &encoded[..secret.len() * 4 / 3];
        texts.extend(ESCAPES.map(|layer| layer(encoded)));
        texts.iter_mut().for_each(|text| *text = format!("got {text} there"));
        for (text, masked) in texts.iter().zip(masked(&knowing(secret), &texts)) {
            let rest =
                masked.replace(MASK, "").replace("<Buffer", "").replace(['[', ']', '>', ',', ' ', '\n'], "");
            assert_eq!(rest, "gotthere", "{secret}: {text} -> {masked}");
        }
    }
}

#[test]
fn wraps_and_tables_lose_the_secret_and_keep_the_rest() {
    let words = |text: &str| text.replace(MASK, "").replace(|letter: char| !letter.is_alphanumeric(), "");
    for secret in SECRETS {
        let (mut texts, mut frames) = (Vec::new(), Vec::new());
        for (row, width) in ROWS.iter().flat_map(|row| [5, 6, 7].map(|width| (row, width))) {
            for pieces in [pieces(secret, width), pieces(&ESCAPES[2](secret), width)] {
                let (text, frame) =
                    (laid_out(row, &pieces), laid_out(row, &vec![String::new(); pieces.len()]));
                if pieces.concat() == secret {
                    texts.push(json(&text));
                    frames.push(json(&frame));
                }
                texts.push(text);
                frames.push(frame);
            }
        }
        for ((text, frame), masked) in texts.iter().zip(frames).zip(masked(&knowing(secret), &texts)) {
            assert_eq!(words(&masked), words(&frame), "{secret}: {text} -> {masked}");
            assert_eq!(masked.lines().count(), text.lines().count());
        }
    }
}

#[test]
fn the_wraps_of_psql_mail_and_aligned_columns_are_joined() {
    let (start, end) = SECRET.split_at(10);
    let filler = "-".repeat(65);
    let texts = |start: &str, end: &str| {
        [
            format!("Zoë   {start}   app.py:12\n      {end}   more\n"),
            format!("  1 | {start}.| x\n    |.{end} | y\n"),
            format!("{filler}{start}=\r\n{end}\r\n"),
        ]
    };
    assert_eq!(masked(&knowing(SECRET), &texts(start, end)), texts(MASK, MASK));
}

#[test]
fn a_file_in_utf16_loses_its_secrets() {
    for secret in [SECRET, "парольCactus42!"] {
        let sandbox = knowing(secret);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let text = format!("A={secret}\r\n");
            let reply = sandbox.run_with(&["mask"], text.encode_utf16().flat_map(order).collect::<Vec<_>>());
            assert_eq!(reply.stdout.replace('\0', ""), format!("A={MASK}\r\n"));
        }
    }
}

#[test]
fn what_only_resembles_a_secret_stays() {
    let far = format!("\\t{0}Tiger{1}2020!{0}\\t", " ".repeat(507), "-".repeat(3000));
    for (secret, text) in [
        ("open sesame 7", "opensesame7\nopen sesame\n"),
        ("Tiger2020!", "Tiger 2020! Tiger2020 tiger2020%21"),
        ("Tiger2020!", "| Tiger | 2020! |\n| a | b |"),
        ("Tiger2020!", "0010 half a dump's row |\n"),
        ("Tiger2020!", &far),
    ] {
        assert_eq!(knowing(secret).mask(text), text);
    }
}

#[test]
fn passwords_that_start_or_end_alike_are_all_masked() {
    let styles: [fn(usize) -> String; 4] = [
        |number| format!("Winter{number}!"),
        |number| format!("Acme-Staging-Password-{number}"),
        |number| format!("{number}!Acme-Staging-Password"),
        |number| format!("Acme Staging {number} Password!"),
    ];
    let passwords: Vec<String> = styles.iter().flat_map(|style| (10..610).map(style)).collect();
    let env: String = passwords.iter().map(|password| format!("API_KEY='{password}'\n")).collect();
    let sandbox = Sandbox::new(&[(".env", &env)]);
    let hex = |text: &str| text.bytes().map(|byte| format!("{byte:02X}")).collect();
    let layers: [Layer; 3] = [str::to_owned, ESCAPES[2], hex];
    let line = |(index, password): (usize, &String)| format!("[{}]\n", layers[index % 3](password));
    let text: String = passwords.iter().enumerate().map(line).collect();
    for masked in [sandbox.mask(&text), sandbox.output_of("sh run.sh", &text)] {
        assert_eq!(masked.lines().find(|line| *line != format!("[{MASK}]")), None);
    }
    assert_eq!(sandbox.mask("Acme-Staging-Password-x"), "Acme-Staging-Password-x");
}

/// Quadratic work would take hours here, and so pass the limit on processor time.
#[test]
fn a_secret_of_one_repeated_character_is_matched_in_linear_time() {
    for (secret, line) in [
        ("z".repeat(200_000), "z".repeat(1_000_000)),
        ("z".repeat(200_000), "z".repeat(199_999)),
        ("z7".repeat(50_000) + "!", "z7".repeat(500_000) + "!"),
    ] {
        let sandbox = Sandbox::new(&[(".env", &format!("API_KEY={secret}\n")), ("in", &line)]);
        let masked = sandbox.sh(&format!("ulimit -t 60; {BINARY} mask < in"));
        assert_eq!(masked.replace(MASK, "").len(), 0);
    }
}

#[test]
fn broken_escapes_and_layouts_keep_their_lines_and_hide_no_secret() {
    let scraps: Vec<&str> = concat!(
        "\\¦\\u¦\\ud83d¦\\x¦\\303¦%¦%c3¦%25¦&¦&#¦&amp¦;¦{¦}¦\0¦\u{1b}¦\u{1b}[¦\u{1b}]¦m¦<span¦<Buffer ¦>¦[¦0x¦88, ¦",
        "00¦00000000: ¦|¦ | ¦│¦.¦:¦'¦\"¦$¦+¦=¦é¦ ¦    ¦\n¦\n      ¦\r\n¦orbit ¦velvet 7¦Xk3vQ9mTz7¦LpW2rBn5Hd"
    )
    .split('¦')
    .collect();
    let rng = &mut fastrand::Rng::with_seed(1);
    let text: String = (0..60_000).map(|_| *rng.choice(&scraps).unwrap()).collect();
    let masked =
        Sandbox::new(&[(".env", &format!("API_KEY={SECRET}\nPASSWORD='orbit velvet 7'"))]).mask(&text);
    assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
    for secret in [SECRET, "orbit velvet 7"] {
        assert!(text.contains(secret) && !masked.contains(secret));
    }
}
