//! Values that stand below their label or in brackets after it, and the data of a Kubernetes Secret.

use std::ops::Range;

use super::judge::Proof;
use super::label::{self, Label, Says};
use super::literal::{LONGEST, Literal, after_quote};
use super::text::{
    after, after_blanks, before, byte_at, ends_line, indent, is_base64, is_blank, line_after, line_before,
    run, run_back,
};
use super::{Scanner, Sureness, context};
use crate::secretlike::words::{has_word, is_any, is_name_byte};

/// How far a Secret's data may lie from its `kind`. A stream keeps this much in view.
const MANIFEST: usize = 16 << 10;

/// One value of a block.
struct Item {
    /// Its own key, or that of the list in which it stands.
    key: Option<Range<usize>>,
    /// `None` where a further block opens.
    value: Option<Literal>,
}

impl Scanner<'_> {
    /// Whether a block opens here and holds a secret.
    pub(super) fn block(&mut self, label: &Label, start: usize) -> bool {
        const MOST_ITEMS: usize = 64;
        let (text, name) = (self.text, &self.text[label.span.clone()]);
        let Some(items) = items(text, label.span.start, start) else { return false };
        let is_group = label.says != Says::Vague && name.last().is_some_and(|last| b"sS".contains(last));
        let mut is_found = false;
        for Item { key, value } in items.take(MOST_ITEMS) {
            let key = key.map(|key| &text[key]);
            let Some(value) = value else {
                // That block is read from its own label.
                if key.is_some_and(|key| label::says(key).is_some()) {
                    break;
                }
                continue;
            };
            let is_member = |key: &[u8]| label::says(&[b"secret_", key].concat()).is_some();
            // As in `"maxTokens": {"maximum": 9007199254740991}`.
            let is_count = label.says != Says::Password
                && !value.is_quoted
                && text[value.span.clone()].iter().all(u8::is_ascii_digit);
            let proof = match key {
                Some(key) if is_any(key, "value default plaintext current") => {
                    context::proof_of_setting(text, label)
                }
                Some(key) if !is_group || !is_member(key) || is_count => continue,
                _ => Proof::Beside,
            };
            is_found |= self.judge(label, &value, proof);
        }
        is_found || self.next_lines(label, start)
    }

    /// The values that stand alone on the next lines, but for a margin or PHP's `string(16)`.
    pub(super) fn next_lines(&mut self, label: &Label, start: usize) -> bool {
        const MOST_LINES: usize = 64;
        const MOST_EMPTY: usize = 3;
        let text = self.text;
        if !ends_line(text, start) {
            return false;
        }
        let letters =
            |line: &'_ [u8]| line.iter().copied().filter(u8::is_ascii_alphabetic).collect::<Vec<_>>();
        let own = line_before(text, label.span.start);
        let (mut at, mut count) = (start + line_after(text, start).len(), 0);
        for index in 0..MOST_LINES {
            at = run(text, at, 1, |byte| byte == b'\r');
            let line = match text[at..] {
                [b'\n', ..] => at + 1..run(text, at + 1, LONGEST, |byte| byte != b'\n' && byte != b'\r'),
                _ => break,
            };
            at = line.end;
            let end = run_back(text, line.end, line.len(), is_blank);
            let word = run_back(text, end, end - line.start, |byte| !is_blank(byte));
            if !text[word..end].iter().any(u8::is_ascii_alphanumeric) && count == 0 && index < MOST_EMPTY {
                continue;
            }
            // A log repeats its margin on each line.
            let margin = letters(&text[line.start..word]);
            let is_alone = margin.is_empty()
                || margin == b"string"
                || (letters(own).starts_with(&margin)
                    && text[line.start..word].iter().any(|byte| b"|]".contains(byte)));
            let literal = Literal::quoted(text, word).unwrap_or_else(|| Literal::bare(text, word, b":"));
            let is_pair =
                text[literal.span.clone()].split(|&byte| byte == b'=').skip(1).any(|rest| !rest.is_empty());
            let proof = if literal.is_quoted && count == 0 { Proof::Assigned } else { Proof::Beside };
            if !(is_alone
                && literal.end == end
                && (literal.is_quoted || !is_pair)
                && self.judge(label, &literal, proof))
            {
                break;
            }
            count += 1;
        }
        count > 0
    }

    /// All of `data`, and what looks secret in `stringData`, in the manifest whose `kind` stands here.
    pub(super) fn kubernetes_secret(&mut self, kind: usize) {
        let text = self.text;
        if kind < self.read_to.manifest {
            return;
        }
        let manifest = manifest_around(text, kind, self.read_to.manifest);
        self.read_to.manifest = manifest.end;
        let mut read_to = manifest.start;
        for at in memchr::memmem::find_iter(&text[manifest.clone()], "ata").map(|at| manifest.start + at) {
            let name = label::name_around(text, at);
            let colon = after_quote(text, name.end).unwrap_or(name.end);
            if at < read_to || !is_any(&text[name.clone()], "data stringData") || byte_at(text, colon) != b':'
            {
                continue;
            }
            for Item { key, value } in
                items(text, name.start, after_blanks(text, colon + 1)).into_iter().flatten()
            {
                let (Some(key), Some(value)) = (key, value) else { continue };
                let written = &text[value.span.clone()];
                read_to = value.end;
                if name.len() == "data".len() && !written.is_empty() && written.iter().copied().all(is_base64)
                {
                    self.add(value.span, &text[key], Sureness::Place);
                } else {
                    self.judge(&Label { span: key, says: Says::Password }, &value, Proof::Beside);
                }
            }
        }
    }
}

/// The object in which a key stands: between its braces in JSON, and by its indentation in YAML.
fn manifest_around(text: &[u8], key: usize, floor: usize) -> Range<usize> {
    let (above, below) = (before(text, key, MANIFEST.min(key - floor)), after(text, key, MANIFEST));
    if above.ends_with(b"\"") {
        return key - to_bracket(above.iter().rev(), b'}', b'{')..key + to_bracket(below.iter(), b'{', b'}');
    }
    let own = line_before(text, key);
    let depth = indent(own);
    let starts_item = |line: &[u8]| depth >= 2 && line.get(depth - 2..depth) == Some(b"- ");
    let is_outside =
        |line: &[u8]| line.starts_with(b"---") || (indent(line) < depth && !line.trim_ascii().is_empty());
    let mut start = key;
    for line in above.rsplit(|&byte| byte == b'\n').take_while(|line| !is_outside(line)) {
        start = start.saturating_sub(line.len() + 1).max(floor);
        if starts_item(line) {
            break;
        }
    }
    let lines = below.split_inclusive(|&byte| byte == b'\n').enumerate();
    let inside = lines.take_while(|(index, line)| {
        *index == 0
            || !(is_outside(line)
                || starts_item(line)
                || line[indent(line)..].starts_with(b"kind:") && indent(line) == depth)
    });
    start..key + inside.map(|(_, line)| line.len()).sum::<usize>()
}

/// How many bytes lie before the bracket that ends the current level.
pub(super) fn to_bracket<'a>(bytes: impl Iterator<Item = &'a u8>, deeper: u8, out: u8) -> usize {
    let mut depth = 1;
    bytes
        .take_while(|&&byte| {
            depth += i32::from(byte == deeper) - i32::from(byte == out);
            depth > 0
        })
        .count()
}

/// The items of the block that opens at `start`, for the key at `key`. `None` if a plain value stands there.
fn items(text: &[u8], key: usize, start: usize) -> Option<impl Iterator<Item = Item>> {
    let is_bracketed =
        matches!(text[start..], [b'{' | b'[', next, ..] if next <= b' ' || b"\"'\\".contains(&next));
    let opened = run(text, start, 2, |byte| b"|>-\\".contains(&byte));
    if !is_bracketed && !ends_line(text, opened) {
        return None;
    }
    let own = line_before(text, key);
    let (margin, is_statement) = (indent(own), has_word(own, "if for while class def case else elif with"));
    let (mut at, mut depth, mut heading) = (if is_bracketed { start } else { opened }, 0_usize, None);
    Some(std::iter::from_fn(move || {
        while at < text.len().min(start + MANIFEST) && !is_statement {
            match text[at] {
                b'\n' if !is_bracketed => {
                    let line = line_after(text, at + 1);
                    if indent(line) <= margin {
                        return None;
                    }
                    at += indent(line);
                }
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth <= 1 && is_bracketed => return None,
                b'}' | b']' => depth = depth.saturating_sub(1),
                ..=b' ' | b',' => {}
                b'\\' if byte_at(text, at + 1) == b'n' => at += 1,
                _ => {
                    let item;
                    (item, at) = item_at(text, at, &mut heading);
                    return Some(item);
                }
            }
            at += 1;
        }
        None
    }))
}

/// The item that starts here, and where the next may start.
fn item_at(text: &[u8], at: usize, heading: &mut Option<Range<usize>>) -> (Item, usize) {
    let name = after_quote(text, at).unwrap_or(at);
    let name = name..run(text, name, 96, |byte| is_name_byte(byte) || byte == b'/');
    let sign = after_blanks(text, after_quote(text, name.end).unwrap_or(name.end));
    let is_key = byte_at(text, sign) == b':' || (byte_at(text, sign) == b'=' && sign > name.end);
    let start = if is_key { after_blanks(text, run(text, sign + 1, 1, |byte| byte == b'>')) } else { at };
    let opened = run(text, start, 2, |byte| b"|>-".contains(&byte));
    if is_key && (ends_line(text, opened) || b"{[".contains(&text[start])) {
        *heading = Some(name.clone());
        return (Item { key: Some(name), value: None }, opened);
    }
    let value = Literal::at(text, start);
    let is_whole =
        ends_line(text, value.end) || b",]}".contains(&byte_at(text, after_blanks(text, value.end)));
    // The rest of a line of prose or code holds no item.
    let next = if is_whole { value.end } else { value.end + line_after(text, value.end).len() };
    (
        Item { key: if is_key { Some(name) } else { heading.clone() }, value: is_whole.then_some(value) },
        next.max(at + 1),
    )
}
