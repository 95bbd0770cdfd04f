//! The one pass over all bytes. It finds the few places that are worth a closer look.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Anchor {
    /// Part of a word that may say secret.
    Label,
    Url,
    Login,
    LoginCall,
    LoginCommand,
    WebKey,
    Jwt,
    AwsKeyId,
    ShortOption,
    Identified,
    Sensitive,
}

/// Each has three bytes or more, and matches in any letter case.
const STEMS: [(Anchor, &str); 11] = [
    (
        Anchor::Label,
        "pass,pwd,_pw,.pw,-pw,tpw,dpw,psw,psk,secret,token,key,auth,cred,bearer,jwt,hmac,salt,pepper,sig,cookie,sess,\
         .sid,_pat,_pin,?code,&code,appid,mnemonic,licen,encrypt,phrase,_seed,senha,kennwort,wachtwoord,trase",
    ),
    (Anchor::Url, r"://,:\/\/"),
    (Anchor::Login, "@tcp(,@unix(,thin:"),
    (Anchor::LoginCall, "login(,nnect(,nection(,pdo(,mysqli("),
    (Anchor::LoginCommand, "sqlplus ,add_user ,htpasswd -,vault login ,mc alias set "),
    (Anchor::WebKey, "kty"),
    (Anchor::Jwt, "eyj"),
    (Anchor::AwsKeyId, "akia,asia"),
    (Anchor::ShortOption, " -p, -u, -a, -w, -b, --user, --proxy-user"),
    (Anchor::Identified, "identified "),
    (Anchor::Sensitive, "sensitive,securestring"),
];

const MOST_STEMS: usize = u128::BITS as usize;
/// Drops the bit that tells capitals from small letters.
const FOLD: u8 = 0x5f;

/// The text is probed at every second byte. So one probe starts at a stem's first byte, or at its second.
struct Filter {
    /// By a hash of three bytes: whether a stem may have them at one of these two places.
    probes: [bool; 1 << 16],
    /// For a stem's first three places: the stems that have a byte there, as bits for `stems`.
    by_byte: [[u128; FOLD as usize + 1]; 3],
    /// Each stem's row in `STEMS`, and its start and end there.
    stems: [[u8; 3]; MOST_STEMS],
}

/// Built by the compiler, so it costs nothing at start-up.
static FILTER: Filter = {
    let mut filter = Filter { probes: [false; _], by_byte: [[0; _]; _], stems: [[0; _]; _] };
    let (mut row, mut count) = (0, 0);
    while row < STEMS.len() {
        let (list, mut start, mut end) = (STEMS[row].1.as_bytes(), 0, 0);
        assert!(list.len() <= u8::MAX as usize);
        while end <= list.len() {
            if end == list.len() || list[end] == b',' {
                filter.add(count, list.split_at(end).0.split_at(start).1);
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
    const fn add(&mut self, index: usize, stem: &[u8]) {
        let mut place = 0;
        while place < 3 {
            self.by_byte[place][(stem[place] & FOLD) as usize] |= 1 << index;
            place += 1;
        }
        self.probes[slot([stem[0], stem[1], stem[2], 0])] = true;
        // After a stem of three bytes, any byte may follow.
        let mut any = 0;
        while any <= FOLD {
            self.probes[slot([stem[1], stem[2], if stem.len() > 3 { stem[3] } else { any }, 0])] = true;
            any += 1;
        }
    }
}

/// Any odd factor is right. This one lets few of the bytes of source code, prose and logs pass by chance.
const fn slot(bytes: [u8; 4]) -> usize {
    ((u32::from_le_bytes(bytes) & u32::from_le_bytes([FOLD, FOLD, FOLD, 0])).wrapping_mul(0x9f7a_7daf) >> 16)
        as usize
}

/// Calls `visit` with each anchor and its start, in order.
pub(super) fn for_each(text: &[u8], visit: &mut dyn FnMut(Anchor, usize)) {
    let mut at = 0;
    while at < text.len() {
        at = next_probe(text, at);
        if at > 0 {
            confirm(text, at - 1, visit);
        }
        confirm(text, at, visit);
        at += 2;
    }
}

/// Nearly all the time goes here. Near the text's end, each probe passes.
#[inline(never)]
fn next_probe(text: &[u8], mut at: usize) -> usize {
    const STEP: usize = 32;
    while let Some(block) = text[at..].first_chunk::<{ STEP + 2 }>() {
        for offset in (0..STEP / 2).map(|probe| 2 * probe) {
            if FILTER.probes[slot(block[offset..offset + 4].try_into().unwrap_or_default())] {
                return at + offset;
            }
        }
        at += STEP;
    }
    at
}

fn confirm(text: &[u8], at: usize, visit: &mut dyn FnMut(Anchor, usize)) {
    let Some(bytes) = text[at..].first_chunk::<3>() else { return };
    let with = |place: usize| FILTER.by_byte[place][usize::from(bytes[place] & FOLD)];
    let mut candidates = with(0) & with(1) & with(2);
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
