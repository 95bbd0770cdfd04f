//! The one pass over all bytes. It finds the few places that are worth a closer look.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Anchor {
    /// Part of a word that may say secret.
    Label,
    Url,
    Login,
    Jwt,
    AwsKeyId,
    ShortOption,
    Identified,
    Sensitive,
}

/// Each has three bytes or more, and matches in any letter case.
const STEMS: [(Anchor, &str); 8] = [
    (
        Anchor::Label,
        "pass,pwd,_pw,.pw,-pw,tpw,dpw,psw,psk,secret,token,key,auth,cred,bearer,jwt,hmac,salt,pepper,sig,cookie,sess,\
         .sid,_pat,_pin,?code,&code,mnemonic,phrase,_seed,senha,kennwort,wachtwoord,contrase",
    ),
    (Anchor::Url, r"://,:\/\/"),
    (Anchor::Login, "@tcp(,@unix(,thin:"),
    (Anchor::Jwt, "eyj"),
    (Anchor::AwsKeyId, "akia,asia"),
    (Anchor::ShortOption, " -p, -u, -a, -w, -b, --user, --proxy-user"),
    (Anchor::Identified, "identified "),
    (Anchor::Sensitive, "sensitive,securestring"),
];

/// Drops the bit that tells capitals from small letters, in both bytes of a pair.
const FOLD: u16 = 0x5f5f;
const MOST_STEMS: usize = 64;

/// The text is read in pairs of bytes. Three bytes always lie in two pairs in a row, as `ke` `y?` or `?k` `ey`.
struct Filter {
    /// The low byte has a bit for each group of stems that this pair can open, the high byte for those it can close.
    pairs: [u16; FOLD as usize + 1],
    /// The stems that start with a byte, as bits for `stems`.
    by_first: [u64; 128],
    /// Each stem's row in `STEMS`, and its start and end there.
    stems: [[u8; 3]; MOST_STEMS],
}

/// Built by the compiler, so it costs nothing at start-up.
static FILTER: Filter = {
    let mut filter =
        Filter { pairs: [0; FOLD as usize + 1], by_first: [0; 128], stems: [[0; 3]; MOST_STEMS] };
    let (mut row, mut count) = (0, 0);
    while row < STEMS.len() {
        let (list, mut start, mut end) = (STEMS[row].1.as_bytes(), 0, 0);
        while end <= list.len() {
            if end == list.len() || list[end] == b',' {
                filter.add(count, [list[start], list[start + 1], list[start + 2]]);
                assert!(end <= u8::MAX as usize);
                filter.stems[count] = [row as u8, start as u8, end as u8];
                (start, count) = (end + 1, count + 1);
            }
            end += 1;
        }
        row += 1;
    }
    filter
};

impl Filter {
    const fn add(&mut self, index: usize, [first, second, third]: [u8; 3]) {
        let (even, odd) = (1 << (index % 4), 16 << (index % 4));
        self.by_first[first as usize] |= 1 << index;
        self.pairs[slot([first, second])] |= even;
        self.pairs[slot([second, third])] |= odd << 8;
        let mut any = 0;
        while any < 128 {
            self.pairs[slot([third, any])] |= even << 8;
            self.pairs[slot([any, first])] |= odd;
            any += 1;
        }
    }
}

const fn slot(pair: [u8; 2]) -> usize {
    (u16::from_le_bytes(pair) & FOLD) as usize
}

/// Calls `visit` with each anchor and its start, in order.
pub(super) fn for_each(text: &[u8], visit: &mut dyn FnMut(Anchor, usize)) {
    const PAIRS: usize = 8;
    let mut start = 0;
    while let Some(block) = text[start..].first_chunk::<{ 2 * PAIRS + 2 }>() {
        let bits: [u16; PAIRS + 1] =
            std::array::from_fn(|pair| FILTER.pairs[slot([block[2 * pair], block[2 * pair + 1]])]);
        let groups = |pair: usize| bits[pair] & (bits[pair + 1] >> 8);
        if (0..PAIRS).fold(0, |any, pair| any | groups(pair)) != 0 {
            for pair in (0..PAIRS).filter(|&pair| groups(pair) != 0) {
                confirm(text, start + 2 * pair, visit);
                confirm(text, start + 2 * pair + 1, visit);
            }
        }
        start += 2 * PAIRS;
    }
    (start..text.len()).for_each(|at| confirm(text, at, visit));
}

fn confirm(text: &[u8], at: usize, visit: &mut dyn FnMut(Anchor, usize)) {
    let mut candidates = FILTER.by_first[usize::from(text[at].to_ascii_lowercase() & 0x7f)];
    while candidates != 0 {
        let [row, start, end] = FILTER.stems[candidates.trailing_zeros() as usize].map(usize::from);
        let (anchor, list) = STEMS[row];
        if super::text::starts_with(&text[at..], &list.as_bytes()[start..end]) {
            return visit(anchor, at);
        }
        candidates &= candidates - 1;
    }
}

#[test]
fn each_stem_is_found_at_any_offset_and_in_capitals() {
    for (anchor, stem) in
        STEMS.iter().flat_map(|(anchor, list)| list.split(',').map(move |stem| (anchor, stem)))
    {
        for (offset, stem) in
            (0..40).flat_map(|offset| [(offset, stem.to_owned()), (offset, stem.to_uppercase())])
        {
            let (text, mut seen) =
                (format!("{}{stem}é{}", "~".repeat(offset), "~".repeat(40 - offset)), Vec::new());
            for_each(text.as_bytes(), &mut |anchor, at| seen.push((anchor, at)));
            assert!(seen.contains(&(*anchor, offset)), "{text}");
        }
    }
}
