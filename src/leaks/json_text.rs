//! The strings of a JSON text and their places in it, so that one can change while all other bytes stay.

use std::ops::Range;

/// Calls `visit` with the keys that lead to each string, and with its span between the quotes. Keys are strings too.
pub fn each_string<'a>(json: &'a [u8], outer: &[&'a str], mut visit: impl FnMut(&[&str], Range<usize>)) {
    let (mut field, mut at) = (outer.to_vec(), 0);
    while let Some(step) = memchr::memchr3(b'{', b'}', b'"', &json[at..]) {
        at += step + 1;
        match json[at - 1] {
            b'{' => field.push(""),
            b'}' => drop(field.pop()),
            _ => {
                let span = at..end_of_string(json, at);
                at = json.len().min(span.end + 1);
                if let (Some(key), [b':', ..]) = (field.last_mut(), json[at..].trim_ascii_start()) {
                    *key = str::from_utf8(&json[span.clone()]).unwrap_or_default();
                }
                visit(&field, span);
            }
        }
    }
}

fn end_of_string(json: &[u8], mut at: usize) -> usize {
    while let Some(step) = json.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if json[at + step] == b'"' {
            return at + step;
        }
        at += step + 2;
    }
    json.len()
}

/// Fills `plain` with the text as it reads without its escapes.
pub fn unescape(written: &[u8], plain: &mut Vec<u8>) {
    plain.clear();
    let mut done = 0;
    for backslash in memchr::memchr_iter(b'\\', written) {
        if backslash >= done {
            let (letter, length) = escape(&written[backslash..]);
            plain.extend_from_slice(&written[done..backslash]);
            match u8::try_from(letter) {
                Ok(byte @ ..128) => plain.push(byte),
                _ => plain.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
            }
            done = backslash + length;
        }
    }
    plain.extend_from_slice(&written[done..]);
}

/// Turns rising positions in the unescaped text into those in the written one.
pub fn positions_in(written: &[u8]) -> impl FnMut(usize) -> usize {
    let (mut in_written, mut in_plain) = (0, 0);
    move |position| {
        while in_plain < position {
            let escaped = (written[in_written] == b'\\').then(|| escape(&written[in_written..]));
            let (plain, length) = escaped.map_or((1, 1), |(letter, length)| (letter.len_utf8(), length));
            (in_written, in_plain) = (in_written + length, in_plain + plain);
        }
        in_written
    }
}

/// The letter that the escape at the start stands for, and the escape's length.
fn escape(written: &[u8]) -> (char, usize) {
    match written.get(1) {
        Some(b'n') => ('\n', 2),
        Some(b't') => ('\t', 2),
        Some(b'r') => ('\r', 2),
        Some(b'b') => ('\x08', 2),
        Some(b'f') => ('\x0c', 2),
        Some(&byte @ (b'"' | b'\\' | b'/')) => (byte.into(), 2),
        _ => {
            let unit = |at: usize| {
                let digits = written.get(at..at + 6)?.strip_prefix(b"\\u")?;
                u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
            };
            match char::decode_utf16([0, 6].into_iter().map_while(unit)).next() {
                Some(Ok(letter)) => (letter, 6 * letter.len_utf16()),
                // JavaScript can cut a string in the middle of an emoji.
                Some(Err(_)) => (char::REPLACEMENT_CHARACTER, 6),
                None => ('\\', 1),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_string_comes_with_its_keys() {
        let json = br#"{"a": [{"b" : "x\"}:"}, "y\\"], "c": 1}"#;
        let mut seen = Vec::new();
        each_string(json, &["t"], |field, span| {
            seen.push(format!("{}={}", field.join("."), str::from_utf8(&json[span]).unwrap()))
        });
        assert_eq!(seen, ["t.a=a", "t.a.b=b", r#"t.a.b=x\"}:"#, r"t.a=y\\", "t.c=c"]);
    }

    #[test]
    fn each_position_leads_back_to_the_same_text() {
        let pieces =
            ["a", "é", r"\n", r"\\", r#"\""#, r"\/", r"\u00e9", r"\u001b", r"\ud83d\ude00", "n", "u0041"];
        let (mut rng, mut plain) = (fastrand::Rng::with_seed(1), Vec::new());
        let read = |written: &str| serde_json::from_str::<String>(&format!("\"{written}\"")).unwrap();
        for _ in 0..300 {
            let written: String = (0..8).map(|_| rng.choice(pieces).unwrap()).collect();
            let (text, mut position) = (read(&written), positions_in(written.as_bytes()));
            unescape(written.as_bytes(), &mut plain);
            assert_eq!(plain, text.as_bytes());
            text.char_indices().for_each(|(at, _)| assert_eq!(read(&written[position(at)..]), text[at..]));
        }
    }

    #[test]
    fn a_broken_escape_loses_nothing_around_it() {
        let mut plain = Vec::new();
        unescape(br"a\ud83db\qc\u12", &mut plain);
        assert_eq!(str::from_utf8(&plain), Ok("a\u{fffd}b\\qc\\u12"));
    }
}
