//! Writes Java properties, in ASCII: loaders disagree on the encoding of anything else.

use super::splice::{self, Proposal};
use super::{Document, Key, Refusal};
use crate::Kind;

pub fn set(document: &Document, key: &Key, value: &str) -> Result<Vec<Proposal>, Refusal> {
    let (text, found, spelled) = (document.text, document.find(key), spell(value));
    let splices = if found.is_empty() {
        // A name may hold dots and brackets, so it is taken as it was typed.
        let name = &key.typed;
        if name.contains(['=', ':', ' ', '\\', '"']) || name.starts_with(['#', '!']) {
            return Err(Refusal::BadKey);
        }
        vec![splice::add_lines(text, text.len(), &[format!("{name}={spelled}")])]
    } else {
        found.iter().map(|(_, entry)| splice::replace(entry.span.clone(), &spelled)).collect()
    };
    Ok(vec![Proposal { splices, kind: Kind::Text, caveat: None }])
}

fn spell(value: &str) -> String {
    let mut spelled = String::with_capacity(value.len());
    for letter in value.chars() {
        match letter {
            '\\' => spelled.push_str(r"\\"),
            '\n' => spelled.push_str(r"\n"),
            // At the start, these would count as part of the sign.
            ' ' | '=' | ':' if spelled.is_empty() => spelled.extend(['\\', letter]),
            ' '..='~' => spelled.push(letter),
            _ => spelled.extend(letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
    }
    spelled
}
