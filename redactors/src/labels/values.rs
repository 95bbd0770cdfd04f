//! From a label to its value, in any syntax.

use super::chosen::proof_after_user;
use super::joint::{self, Joint};
use super::judge::{self, Proof};
use super::label::{self, LOGINS, Label, Says};
use super::literal::{Literal, after_mark, after_user, secret_part};
use super::text::{after, before, byte_at, byte_before, is_base64, is_quote, line_before, run};
use super::{Scanner, Sureness, context};
use crate::secretlike::words::{ends_in_any, has_word, is_any, is_name_byte};

/// The words that stand before the credential in an `Authorization` header.
const SCHEMES: &str = "bearer basic token bot apikey api-key key oauth negotiate ntlm jwt ssws splunk dpop client-id \
    geniekey sharedkey zoho-oauthtoken deepl-auth-key";

impl Scanner<'_> {
    pub(super) fn label(&mut self, at: usize) {
        let text = self.text;
        if at < self.read_to.label {
            return;
        }
        let span = label::name_around(text, at + usize::from(!is_name_byte(text[at])));
        self.read_to.label = span.end;
        let Some(mut label) = Label::at(text, span) else { return };
        let joint = joint::after_label(text, &label.span);
        let is_signed_header =
            || label.says == Says::InQuery && has_word(line_before(text, label.span.start), "authorization");
        let is_in_query = matches!(byte_at(text, label.span.end), b'=' | b'%')
            && (b"?&".contains(&byte_before(text, label.span.start))
                || ends_in_any(before(text, label.span.start, 6), r"&amp; \u0026 %26 %3f").is_some()
                || is_signed_header());
        match (label.says, joint) {
            (Says::Session, _) => return self.session_cookie(&label),
            (_, Some((_, start))) if is_in_query => {
                label.says = if label.says == Says::Password { label.says } else { Says::Secret };
                self.judge(&label, &Literal::bare(text, start, b"&#<>?"), Proof::Place);
                return;
            }
            (Says::InQuery, _) => return,
            _ => {}
        }
        let is_found = match joint {
            Some((joint, start)) => self.value(&label, joint, start),
            // After a comma it is the heading of a table's last column.
            None => {
                !line_before(text, label.span.start).contains(&b',')
                    && self.next_lines(&label, joint::after_closers(text, label.span.end))
            }
        };
        if !is_found {
            self.piped_password(&label);
            self.record(&label);
            self.column(&label);
        }
    }

    /// Whether a secret was found.
    pub(super) fn value(&mut self, label: &Label, joint: Joint, start: usize) -> bool {
        let text = self.text;
        match joint {
            _ if label.says == Says::Cookies => self.cookies(label, start),
            Joint::Element => self.element(label, start),
            Joint::Code => self.strings_in_code(label, start),
            Joint::Sign | Joint::Sentence if self.block(label, start) => true,
            Joint::Sign => {
                let is_found = self.literal(label, start, context::proof_of_setting(text, label));
                // A plan shows the old value and the new.
                let has_strings = after(text, start, 160).iter().any(|&byte| is_quote(byte));
                (has_strings && self.strings_in_code(label, start)) || is_found
            }
            Joint::Sentence => self.literal(label, start, Proof::Assigned),
            Joint::Blank => self.after_blank(label, start),
        }
    }

    /// An option's value, a directive's, or one further on in a sentence.
    fn after_blank(&mut self, label: &Label, start: usize) -> bool {
        let text = self.text;
        let proof = if label.is_option(text) {
            Proof::Place
        } else if Literal::quoted(text, start).is_some() || context::is_directive(text, label, start) {
            Proof::Assigned
        } else {
            Proof::Beside
        };
        let after_name = run(text, start, 24, |byte| byte.is_ascii_alphabetic() || b"_.".contains(&byte));
        let is_pair = proof != Proof::Place
            && matches!(text[after_name..], [b'=', next, ..] if next > b' ' && next != b'=');
        let is_verb = proof == Proof::Beside && ends_in_any(&text[label.span.clone()], "pass").is_some();
        (text[start] == b'{' && self.block(label, start))
            || (text[start] != b'-' && !is_verb && !is_pair && self.literal(label, start, proof))
            || (text[start..].starts_with(b"or ") && self.strings_in_code(label, start))
            || joint::in_sentence(text, &label.span, start)
                .is_some_and(|start| self.value(label, Joint::Sentence, start))
    }

    pub(super) fn literal(&mut self, label: &Label, start: usize, proof: Proof) -> bool {
        let (text, start) = (self.text, after_mark(self.text, start));
        let in_braces = || {
            let end = run(text, start, 128, |byte| byte != b'}' && byte > b' ');
            // ODBC's quotes, and those of Perl and Ruby.
            let is_odbc = byte_before(text, label.span.start) == b';';
            let opening = ["{", "q{", "%q{"][usize::from(!is_odbc)..]
                .iter()
                .find(|sign| text[start..].starts_with(sign.as_bytes()))?;
            (byte_at(text, end) == b'}').then(|| Literal::enclosed(start + opening.len()..end))
        };
        let literal =
            Literal::quoted(text, start).or_else(in_braces).unwrap_or_else(|| self.bare_value(start));
        // A token can't hold the sign that ends it in a list.
        let token =
            start..run(text, start, literal.end - start, |byte| is_base64(byte) || is_name_byte(byte));
        let is_listed = token.len() >= 20 && token.end < literal.end && b",;&|".contains(&text[token.end]);
        let is_found = self.judge(label, &literal, proof)
            || (is_listed && self.judge(label, &Literal::enclosed(token), Proof::Beside));
        // A word diff shows the new value right after the old.
        let is_new_value = |new: &[u8]| !new.starts_with(&text[label.span.clone()]);
        (text[literal.end..].strip_prefix(b"-]{+").is_some_and(is_new_value)
            && self.judge(label, &Literal::at(text, literal.end + 4), proof))
            || is_found
    }

    /// Inside a value that was read already, the next one ends at the next sign.
    fn bare_value(&mut self, start: usize) -> Literal {
        let literal =
            Literal::bare(self.text, start, if start < self.read_to.bare_value { b"=:|>" } else { b"" });
        self.read_to.bare_value = self.read_to.bare_value.max(literal.end);
        literal
    }

    /// Adds the literal, or the part of it that is secret. Whether there is one.
    pub(super) fn judge(&mut self, label: &Label, literal: &Literal, proof: Proof) -> bool {
        let (text, name) = (self.text, &self.text[label.span.clone()]);
        let (literal, says, proof) = credential_in(text, label, secret_part(text, literal), proof);
        let Ok(value) = str::from_utf8(&text[literal.span.clone()]) else { return false };
        let is_known = says == Says::Password && (self.is_known)(value) && byte_at(text, literal.end) != b'(';
        let sureness = is_known.then_some(Sureness::Chosen).or_else(|| {
            judge::sureness(text, &literal, says, proof)
                .filter(|_| !context::is_in_harmless_list(text, label))
        });
        sureness.map(|sureness| self.add(literal.span, name, sureness)).is_some()
    }

    /// The text of an element, or of the element that follows a property list's `<key>`.
    pub(super) fn element(&mut self, label: &Label, start: usize) -> bool {
        let text = self.text;
        let mut start = run(text, start, 200, |byte| byte.is_ascii_whitespace());
        start += ["<![CDATA[", "<value>"]
            .iter()
            .find(|tag| text[start..].starts_with(tag.as_bytes()))
            .map_or(0, |tag| tag.len());
        let end = run(text, start, super::literal::LONGEST, |byte| !b"<>\r\n".contains(&byte));
        let value = text[start..end].strip_suffix(b"]]").unwrap_or(&text[start..end]).trim_ascii_end();
        let proof = context::proof_of_setting(text, label);
        self.judge(label, &Literal::enclosed(start..start + value.len()), proof)
    }
}

/// What follows the scheme in `Bearer …`, or the user in `user:…` and `user / …`. Else the literal itself.
fn credential_in(text: &[u8], label: &Label, literal: Literal, proof: Proof) -> (Literal, Says, Proof) {
    let (name, span) = (&text[label.span.clone()], literal.span.clone());
    let first = span.start..run(text, span.start, 20, is_name_byte);
    match text[first.end..] {
        [b' ', b'/', b' ', ..] if has_word(name, LOGINS) => {
            (Literal::at(text, first.end + 3), Says::Password, Proof::Beside)
        }
        [b' ', ..]
            if first.len() < 20
                && is_any(&text[first.clone()], SCHEMES)
                && (literal.is_quoted || has_word(name, "authorization auth")) =>
        {
            (Literal::bare(text, first.end + 1, b""), Says::Secret, Proof::Place)
        }
        _ if let Some(start) = after_user(text, span.start)
            && start <= span.end
            && has_word(name, LOGINS) =>
        {
            (
                Literal { span: start..span.end, ..literal },
                Says::Password,
                proof_after_user(&text[start..span.end]),
            )
        }
        _ if label.says == Says::Vague => (literal, context::says_here(text, label, &text[span]), proof),
        _ => (literal, label.says, proof),
    }
}
