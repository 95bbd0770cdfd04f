//! Finds the secrets that a text gives away by a label, or by the place in which they stand.
//!
//! One quick pass finds the anchors: words such as `token`, and signs such as `://`. Only the text around
//! an anchor is read, by rules that hold across formats. Text without a label is never judged.

mod anchors;
mod blocks;
mod chosen;
mod code;
mod commands;
mod context;
mod cookies;
mod expressions;
mod joint;
mod judge;
mod label;
mod literal;
mod paths;
mod places;
mod quotations;
mod records;
mod tables;
mod text;
mod values;

use std::ops::Range;

use anchors::Anchor;
pub use paths::is_sample_path;

/// A secret in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Labelled {
    /// The value as it is written, without its quotes. It lies within one line.
    pub span: Range<usize>,
    /// What a mask calls it, such as `access_token`.
    pub name: String,
    pub sureness: Sureness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    /// A password that a person chose, under a password key.
    Chosen,
    /// A random-looking literal under a key that says secret.
    Random,
    /// It stands in a place that always holds a secret, such as a URL's password.
    Place,
}

/// The secrets in a text, in order and without overlaps. The time grows linearly with the text.
pub fn find_labelled(text: &[u8]) -> Vec<Labelled> {
    find_labelled_knowing(text, &|_| false)
}

/// Like [`find_labelled`]. A value that `is_known` counts under any password key, however weak it is.
pub fn find_labelled_knowing(text: &[u8], is_known: &dyn Fn(&str) -> bool) -> Vec<Labelled> {
    let mut scanner = Scanner { text, is_known, found: Vec::new(), read_to: ReadTo::default() };
    anchors::for_each(text, &mut |anchor, at| scanner.look_at(anchor, at));
    let mut found = scanner.found;
    found.sort_by_key(|find| (find.span.start, std::cmp::Reverse((find.span.end, find.sureness))));
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
    quotations::remove(text, &mut found);
    found
}

/// The literal that is assigned to the name in `label`, whatever that says, and where the reading ended.
/// There is none if a program's expression or a template stands there.
pub fn literal_after(text: &[u8], label: &Range<usize>) -> (Option<Range<usize>>, usize) {
    let Some((joint::Joint::Sign, start)) = joint::after_label(text, label) else { return (None, label.end) };
    let literal = literal::secret_part(text, &literal::Literal::at(text, literal::after_mark(text, start)));
    let value =
        str::from_utf8(&text[literal.span.clone()]).ok().filter(|value| value.len() >= judge::SHORTEST);
    let is_literal =
        value.is_some_and(|value| !code::is_code(value, literal.is_quoted, &text[literal.end..]));
    (is_literal.then_some(literal.span), literal.end)
}

struct Scanner<'a> {
    text: &'a [u8],
    is_known: &'a dyn Fn(&str) -> bool,
    found: Vec<Labelled>,
    read_to: ReadTo,
}

/// How far each kind of thing has been read. None is read twice, which keeps the time linear.
#[derive(Default)]
struct ReadTo {
    label: usize,
    bare_value: usize,
    expression: usize,
    cookies: usize,
    jwt: usize,
    account: usize,
    table: usize,
    manifest: usize,
}

impl Scanner<'_> {
    fn look_at(&mut self, anchor: Anchor, at: usize) {
        match anchor {
            Anchor::Label => self.label(at),
            Anchor::Url => self.url(at),
            Anchor::Login => self.login_without_scheme(at),
            Anchor::Account => self.account(at),
            Anchor::LoginCall => self.login_call(at),
            Anchor::LoginCommand => self.login_command(at),
            Anchor::WebKey => self.web_key(at),
            Anchor::Jwt => self.jwt(at),
            Anchor::AwsKeyId => self.beside_aws_key_id(at),
            Anchor::ShortOption => self.password_option(at + 1),
            Anchor::Identified => self.identified_by(at),
            Anchor::Sensitive => self.marked_sensitive(at),
        }
    }

    fn add(&mut self, span: Range<usize>, label: &[u8], sureness: Sureness) {
        self.found.push(Labelled { span, name: label::mask_name(label), sureness });
    }
}
