//! The one pass over all bytes. It finds the few places that are worth a closer look.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Anchor {
    /// Part of a word that may say secret.
    Label,
    Url,
    Login,
    Account,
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
const STEMS: [(Anchor, &str); 12] = [
    (
        Anchor::Label,
        "pass,pwd,_pw,.pw,-pw,tpw,dpw,psw,psk,secret,token,key,auth,cred,bearer,jwt,hmac,salt,pepper,sig,cookie,sess,\
         .sid,_pat,_pin,?code,&code,appid,mnemonic,licen,encrypt,phrase,_seed,senha,kennwort,chtwoord,trase",
    ),
    (Anchor::Url, r"://,:\/\/"),
    (Anchor::Login, "@tcp(,@unix(,thin:"),
    (Anchor::Account, "superuser,_user,_login,_admin,_account"),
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

/// Which of its first two bytes a stem may have at a probe.
const FIRST: u8 = 1;
const SECOND: u8 = 2;

/// The text is probed at every second byte. So one probe starts at a stem's first byte, or at its second.
struct Filter {
    /// By a hash of three bytes: at which of these two places a stem may have them.
    probes: [u8; 1 << 16],
    /// For a stem's first three places: the stems that have a byte there, as bits for `stems`.
    by_byte: [[u128; FOLD as usize + 1]; 3],
    /// Each stem's first eight bytes, folded, and the bits of a text that they stand for.
    heads: [[u64; 2]; MOST_STEMS],
    /// Each stem's row in `STEMS`, and its start and end there.
    stems: [[u8; 3]; MOST_STEMS],
}

/// Built by the compiler, so it costs nothing at start-up.
static FILTER: Filter = {
    let mut filter = Filter { probes: [0; _], by_byte: [[0; _]; _], heads: [[0; _]; _], stems: [[0; _]; _] };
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
        place = 0;
        while place < stem.len() && place < 8 {
            self.heads[index][0] |= ((stem[place] & FOLD) as u64) << (8 * place);
            self.heads[index][1] |= (FOLD as u64) << (8 * place);
            place += 1;
        }
        self.probes[slot([stem[0], stem[1], stem[2], 0])] |= FIRST;
        // After a stem of three bytes, any byte may follow.
        let mut any = 0;
        while any <= FOLD {
            self.probes[slot([stem[1], stem[2], if stem.len() > 3 { stem[3] } else { any }, 0])] |= SECOND;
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
        let places;
        (at, places) = next_probe(text, at);
        if at > 0 && places & SECOND != 0 {
            confirm(text, at - 1, visit);
        }
        if places & FIRST != 0 {
            confirm(text, at, visit);
        }
        at += 2;
    }
}

/// Nearly all the time goes here. Near the text's end, each probe passes.
#[inline(never)]
fn next_probe(text: &[u8], mut at: usize) -> (usize, u8) {
    const STEP: usize = 32;
    while let Some(block) = text[at..].first_chunk::<{ STEP + 2 }>() {
        for offset in (0..STEP / 2).map(|probe| 2 * probe) {
            let places = FILTER.probes[slot(block[offset..offset + 4].try_into().unwrap_or_default())];
            if places != 0 {
                return (at + offset, places);
            }
        }
        at += STEP;
    }
    (at, FIRST | SECOND)
}

#[inline(always)]
fn confirm(text: &[u8], at: usize, visit: &mut dyn FnMut(Anchor, usize)) {
    let Some(bytes) = text[at..].first_chunk::<3>() else { return };
    let with = |place: usize| FILTER.by_byte[place][usize::from(bytes[place] & FOLD)];
    let mut candidates = with(0) & with(1) & with(2);
    while candidates != 0 {
        let index = candidates.trailing_zeros() as usize;
        let [head, bits] = FILTER.heads[index];
        if text[at..].first_chunk().is_none_or(|start| u64::from_le_bytes(*start) & bits == head) {
            let [row, start, end] = FILTER.stems[index].map(usize::from);
            let (anchor, list) = STEMS[row];
            if super::text::starts_with(&text[at..], &list.as_bytes()[start..end]) {
                return visit(anchor, at);
            }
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
