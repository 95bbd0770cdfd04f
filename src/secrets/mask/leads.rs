//! Finds each `=` and `:` that may follow a known key. A log has several others on every line.

const BLOCK: usize = 64;

/// The bytes that a separator must follow to be worth a look.
pub(super) struct Leads {
    is_lead: [bool; 256],
    has_digit: bool,
    has_small_letter: bool,
}

impl Leads {
    pub fn new(bytes: impl Iterator<Item = u8>) -> Self {
        let mut leads = Self { is_lead: [false; _], has_digit: false, has_small_letter: false };
        for byte in bytes {
            leads.is_lead[usize::from(byte)] = true;
            leads.has_digit |= byte.is_ascii_digit();
            leads.has_small_letter |= byte.is_ascii_lowercase();
        }
        leads
    }

    pub fn separators(&self, text: &[u8]) -> impl Iterator<Item = usize> {
        let is_worth_it =
            |&start: &usize| text[start - 1..].first_chunk().is_none_or(|block| self.may_hold_one(block));
        let in_block = |start: usize| {
            let block = &text[start..text.len().min(start + BLOCK)];
            memchr::memchr2_iter(b'=', b':', block).map(move |offset| start + offset)
        };
        let all = (1..text.len()).step_by(BLOCK).filter(is_worth_it).flat_map(in_block);
        all.filter(|&at| self.is_lead[usize::from(text[at - 1])])
    }

    /// With no branch and no table, so that the compiler tests many bytes at once.
    fn may_hold_one(&self, block: &[u8; BLOCK + 1]) -> bool {
        // The width of each range of bytes that can't lead.
        let (digits, letters) =
            (if self.has_digit { 0 } else { 10 }, if self.has_small_letter { 0 } else { 26 });
        block.iter().zip(&block[1..]).fold(false, |any, (&lead, &byte)| {
            let may_lead = (lead.wrapping_sub(b'0') >= digits) & (lead.wrapping_sub(b'a') >= letters);
            any | (may_lead & ((byte == b'=') | (byte == b':')))
        })
    }
}

#[test]
fn each_separator_after_a_lead_is_found_at_any_offset() {
    for (lead, offset) in "N7d\"".chars().flat_map(|lead| (0..3 * BLOCK).map(move |offset| (lead, offset))) {
        let text = format!("{}{lead}= 1: x= {lead}:{}", "~".repeat(offset), "~".repeat(3 * BLOCK - offset));
        let leads = Leads::new([lead as u8].into_iter());
        assert_eq!(Vec::from_iter(leads.separators(text.as_bytes())), [offset + 1, offset + 10]);
    }
}
