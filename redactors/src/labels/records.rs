//! Records in which one field names the secret, or marks it as one, and another field holds it.

use std::ops::Range;

use super::Scanner;
use super::blocks::to_bracket;
use super::joint::{self, Joint};
use super::judge::Proof;
use super::label::{self, Label, Says};
use super::literal::{LONGEST, Literal};
use super::text::{
    after, after_blanks, before, byte_at, byte_before, contains, indent, line_after, line_before, run,
    run_back,
};
use crate::secretlike::words::{ends_in_any, is_any, is_name_byte};

/// How far a record reaches on either side of the field that names it.
const REACH: usize = 400;

impl Scanner<'_> {
    /// `name: API_KEY` with `value: …`, in YAML, JSON, XML, HCL or a command's options.
    pub(super) fn record(&mut self, label: &Label) {
        let (text, name) = (self.text, &self.text[label.span.clone()]);
        if is_any(name, "secret issecret is_secret") && is_true(text, &label.span) {
            return self.marked_value(label.span.start);
        }
        // Azure's vault gives a secret's address, and its value some fields further on.
        if before(text, label.span.start, 24).ends_with(b".vault.azure.net/") {
            let value = fields(text, label.span.end..text.len().min(label.span.end + REACH), "value").next();
            return value.into_iter().for_each(|(_, start)| {
                _ = self.literal(&Label { says: Says::Password, ..label.clone() }, start, Proof::Place)
            });
        }
        let Some(field) = field_before(text, label.span.start) else { return };
        let own = &text[field.clone()];
        if is_any(own, "kind") && name == b"Secret" {
            self.kubernetes_secret(field.start);
        } else if is_any(own, "type") && name == b"random_password" {
            // Terraform's state has the attributes some lines further on.
            let result =
                fields(text, label.span.end..text.len().min(label.span.end + 3 * REACH), "result").next();
            result.into_iter().for_each(|(_, start)| _ = self.literal(label, start, Proof::Place));
        } else if is_any(own, "type") && is_any(name, "secret password") {
            self.marked_value(field.start);
        } else if ends_in_any(own, "name key variable").is_some() || is_any(own, "id set") {
            let tag = line_after(text, label.span.end);
            let in_element = || {
                let end =
                    tag.iter().position(|&byte| byte == b'>').filter(|&end| !tag[..end].ends_with(b"/"));
                end.filter(|_| is_attribute(text, &field))
                    .map(|end| (Joint::Element, label.span.end + end + 1))
            };
            let Some((joint, start)) = value_field(text, &field, label.span.end).or_else(in_element) else {
                return;
            };
            self.value(label, if joint == Joint::Blank { Joint::Sentence } else { joint }, start);
        }
    }

    /// Terraform's `"sensitive": true`, and AWS's `SecureString`.
    pub(super) fn marked_sensitive(&mut self, at: usize) {
        if at < self.read_to.label {
            return;
        }
        let word = label::name_around(self.text, at);
        self.read_to.label = word.end;
        let is_type = || field_before(self.text, at).is_some_and(|field| is_any(&self.text[field], "type"));
        if is_true(self.text, &word) || (self.text[word.clone()] == *b"SecureString" && is_type()) {
            self.marked_value(word.start);
        } else if self.text[word.clone()] == *b"ConvertTo-SecureString" {
            let start = after_blanks(self.text, word.end);
            let start = after_blanks(
                self.text,
                start + if self.text[start..].starts_with(b"-String") { 7 } else { 0 },
            );
            self.password(Literal::at(self.text, start).span, Proof::Place);
        } else {
            self.read_to.label = at;
            self.label(at);
            self.read_to.label = word.end;
        }
    }

    /// The private fields of a JSON Web Key.
    pub(super) fn web_key(&mut self, at: usize) {
        let text = self.text;
        if at < self.read_to.manifest || byte_before(text, at) != b'"' {
            return;
        }
        let start = at
            - to_bracket(before(text, at, LONGEST.min(at - self.read_to.manifest)).iter().rev(), b'}', b'{');
        self.read_to.manifest = at + to_bracket(after(text, at, LONGEST).iter(), b'{', b'}');
        for quote in
            memchr::memchr_iter(b'"', &text[start..self.read_to.manifest]).map(|offset| start + offset)
        {
            let name = quote + 1..run(text, quote + 1, 3, |byte| byte.is_ascii_lowercase());
            if is_any(&text[name.clone()], "d k p q dp dq qi")
                && let Some((Joint::Sign, start)) = joint::after_label(text, &name)
            {
                self.literal(&Label { span: at..at, says: Says::Secret }, start, Proof::Place);
            }
        }
    }

    fn marked_value(&mut self, mark: usize) {
        let text = self.text;
        let word = mark..run(text, mark, 16, is_name_byte);
        if let Some((Joint::Sign, start)) = value_field(text, &word, word.end) {
            let (label, value) = (Label { span: mark..mark, says: Says::Password }, Literal::at(text, start));
            self.judge(&label, &value, Proof::Place);
        }
    }
}

fn is_attribute(text: &[u8], field: &Range<usize>) -> bool {
    byte_at(text, field.end) == b'=' && contains(before(text, field.start, 120), "<")
}

fn is_true(text: &[u8], word: &Range<usize>) -> bool {
    joint::after_label(text, word)
        .is_some_and(|(joint, start)| joint == Joint::Sign && text[start..].starts_with(b"true"))
}

/// The field whose value the label is, or ends: `name` in `"name": "/prod/db/password"`.
fn field_before(text: &[u8], label: usize) -> Option<Range<usize>> {
    let mut start = label;
    while label - start < 96 && matches!(text[..start], [.., b'/'] | [.., b'a'..=b'z', b':']) {
        start = run_back(text, start - 1, 96, is_name_byte);
    }
    let end = run_back(text, start, 40, |byte| b" \t\"'\\:=>".contains(&byte));
    let field = run_back(text, end, 40, |byte| is_name_byte(byte) && byte != b'-')..end;
    let is_joined = text[end..start].iter().any(|byte| b":=>".contains(byte));
    (!field.is_empty()
        && (is_joined || byte_before(text, field.start) == b'-' || text[field.clone()] == *b"set"))
        .then_some(field)
}

/// The field that holds the value of the record in which `field` stands.
fn value_field(text: &[u8], field: &Range<usize>, from: usize) -> Option<(Joint, usize)> {
    const NAMES: &str = "value default content body string";
    let ahead = after(text, from, REACH);
    // Most labels stand in no record, which this tells at little cost.
    let near = &text[field.start.saturating_sub(REACH)..from + ahead.len()];
    if !["lue", "LUE", "fault", "content", "body", "string"].iter().any(|piece| contains(near, piece)) {
        return None;
    }
    let depth = indent(line_before(text, field.start));
    let starts_record = |line: &[u8]| {
        line.trim_ascii().is_empty() || indent(line) < depth || line[..indent(line)].ends_with(b"- ")
    };
    let lines = ahead.split_inclusive(|&byte| byte == b'\n').enumerate();
    let by_lines: usize = lines
        .take_while(|(index, line)| *index == 0 || !starts_record(line))
        .map(|(_, line)| line.len())
        .sum();
    let is_attribute = is_attribute(text, field);
    let mut end = from + by_lines.min(to_bracket(ahead.iter(), b'{', b'}'));
    if is_attribute {
        end = run(text, from, REACH, |byte| byte != b'>');
    }
    // The same field again, other than in a closing tag, starts the next record.
    let again = |at: &usize| {
        text[*at..].starts_with(&text[field.clone()]) && !is_name_byte(text[at - 1]) && text[at - 1] != b'/'
    };
    let end = (from..end).find(again).unwrap_or(end);
    fields(text, from..end, NAMES).next().or_else(|| {
        let behind = before(text, field.start, REACH);
        let own = line_before(text, field.start);
        let start = match (
            is_attribute,
            behind.ends_with(b"\"") || text[field.end..].trim_ascii_start().starts_with(b"="),
        ) {
            (true, _) => to_bracket(behind.iter().rev(), b'>', b'<'),
            (_, true) => {
                Some(to_bracket(behind.iter().rev(), b'}', b'{')).filter(|&length| length < behind.len())?
            }
            _ => {
                let above = line_before(text, (field.start - own.len()).checked_sub(1)?);
                (above[..indent(above)].ends_with(b"- ") && !own.ends_with(b"- "))
                    .then_some(above.len() + 1 + own.len())?
            }
        };
        fields(text, field.start - start..field.start, "value default").last()
    })
}

/// The joints of the fields in a range whose names end in one of `names`.
fn fields(text: &[u8], range: Range<usize>, names: &str) -> impl Iterator<Item = (Joint, usize)> {
    let starts = range.filter(move |&at| {
        text[at].is_ascii_alphabetic() && !is_name_byte(byte_before(text, at))
            || text[at..].starts_with(b"--")
    });
    starts.filter_map(move |start| {
        let name = start..run(text, start, 40, is_name_byte);
        let ending = ends_in_any(&text[name.clone()], names).filter(|_| byte_before(text, start) != b'/')?;
        let (joint, value) = joint::after_label(text, &name)?;
        match joint {
            Joint::Element => Some((joint, value)),
            Joint::Sign if ending != "string" => Some((joint, value)),
            Joint::Blank if text[start] == b'-' => Some((joint, value)),
            _ => None,
        }
    })
}
