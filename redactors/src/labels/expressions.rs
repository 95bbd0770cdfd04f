//! The strings in a program's expressions and calls.

use super::Scanner;
use super::judge::Proof;
use super::label::{LOGINS, Label, Says};
use super::literal::Literal;
use super::text::{byte_at, byte_before, run, run_back};
use crate::secretlike::words::{ends_in_any, has_word, is_any, is_name_byte};

impl Scanner<'_> {
    /// The strings of the expression that starts here: `getenv("K", "…")`, `: &str = "…"`, `("user", "…")`.
    pub(super) fn strings_in_code(&mut self, label: &Label, start: usize) -> bool {
        const MOST_STRINGS: usize = 8;
        const WIDEST_GAP: usize = 80;
        let text = self.text;
        let is_login = has_word(&text[label.span.clone()], LOGINS);
        // Jenkins looks a secret up by its id.
        let is_lookup =
            text[start..].starts_with(b"credentials(") || text[..start].ends_with(b" credentials(");
        if is_lookup || (label.says == Says::Vague && !is_login) || start < self.read_to.expression {
            return false;
        }
        let is_option = label.is_option(text);
        let login = Label { says: Says::Password, ..label.clone() };
        let mut depth = usize::from(byte_before(text, run_back(text, start, 8, |byte| byte == b' ')) == b'(');
        let (mut at, mut gap, mut count, mut is_found) = (start, start, 0, false);
        while count < MOST_STRINGS && at < gap + WIDEST_GAP {
            if let Some(string) = Literal::quoted(text, at).filter(|string| string.is_quoted) {
                if let Some(proof) = proof_in_code(&text[gap..at], &text[string.end..], depth, count) {
                    let (label, proof) =
                        if is_login && count > 0 { (&login, Proof::Assigned) } else { (label, proof) };
                    is_found |= self.judge(label, &string, proof);
                }
                (at, gap, count) = (string.end, string.end, count + 1);
                continue;
            }
            match byte_at(text, at) {
                b'(' | b'[' => depth += 1,
                b')' | b']' if depth > 0 => depth -= 1,
                b',' if depth > 0 => {}
                b'\n' if (depth > 0 || (is_option && count == 0)) && at < text.len() => {}
                b'\n' | b',' | b';' | b')' | b']' | b'}' | b'#' | b'"' | b'\'' => break,
                _ => {}
            }
            at += 1;
        }
        self.read_to.expression = if is_found { gap } else { start };
        is_found
    }

    /// `login("user", "password")` and `connect(host, "user", "password")`.
    pub(super) fn login_call(&mut self, at: usize) {
        let (text, mut at) = (self.text, run(self.text, at, 16, |byte| byte != b'(') + 1);
        for index in 0..4 {
            let start = run(text, at, 40, |byte| byte.is_ascii_whitespace());
            let end = match Literal::quoted(text, start) {
                Some(string)
                    if index > 0 && string.is_quoted && self.password(string.span.clone(), Proof::Beside) =>
                {
                    return;
                }
                Some(string) => string.end,
                None => run(text, start, 40, |byte| is_name_byte(byte) || byte == b'$'),
            };
            if byte_at(text, end) != b',' {
                return;
            }
            at = end + 1;
        }
    }
}

/// What its place in an expression proves of a string. `gap` lies between it and the last string or the joint.
fn proof_in_code(gap: &[u8], rest: &[u8], depth: usize, strings_before: usize) -> Option<Proof> {
    // A prefix such as Python's `b"` belongs to the string.
    let prefix = gap.len() - run_back(gap, gap.len(), 3, |byte| byte.is_ascii_alphabetic() || byte == b'@');
    let gap = gap[..gap.len() - if prefix == 1 { 1 } else { 0 }].trim_ascii();
    let is_key = matches!(rest.trim_ascii_start(), [b'=', b'>', ..]) || rest.starts_with(b":");
    let last_word = |end: usize| {
        let gap = gap[..end].trim_ascii_end();
        &gap[run_back(gap, gap.len(), 40, is_name_byte)..]
    };
    match gap {
        _ if is_key => None,
        [] | [b'<', b'<'] => (strings_before == 0).then_some(
            if prefix == 1 || depth > 0 || !gap.is_empty() || matches!(rest, [b')' | b'}', ..]) {
                Proof::Assigned
            } else {
                Proof::Beside
            },
        ),
        [.., b'|', b'|'] | [.., b'?', b'?' | b':'] | [b'-' | b'=', b'>'] => Some(Proof::Assigned),
        // A type, or a named argument.
        [.., b'=' | b':'] => {
            let name = last_word(gap.len() - 1);
            let is_type =
                ends_in_any(name, "str string").is_some() || gap.ends_with(b"] =") || gap.ends_with(b"? =");
            (is_type || ends_in_any(name, "default value fallback").is_some()).then_some(Proof::Assigned)
        }
        [.., b','] => (depth > 0).then_some(Proof::Beside),
        [.., b'(' | b'[' | b')' | b'{' | b'?' | b'+'] => Some(Proof::Beside),
        _ => is_any(last_word(gap.len()), "or default else").then_some(Proof::Assigned),
    }
}
