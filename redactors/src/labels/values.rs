//! From a label to its value, in any syntax.

use super::joint::{self, Joint};
use super::judge::{self, Proof};
use super::label::{self, Label, Says};
use super::literal::{Literal, after_quote};
use super::text::{
    after_blanks, before, byte_at, byte_before, ends_line, line_after, line_before, run, run_back,
};
use super::{Scanner, Sureness, context};
use crate::secretlike::words::{ends_in_any, has_word, is_any, is_name_byte};

/// The words that stand before the credential in an `Authorization` header.
const SCHEMES: &str = "bearer basic token bot apikey api-key key oauth negotiate ntlm jwt ssws splunk dpop client-id \
    geniekey sharedkey zoho-oauthtoken deepl-auth-key";

/// Labels of a user and a password together.
const LOGINS: &str = "auth authentication credential credentials creds";

impl Scanner<'_> {
    pub(super) fn label(&mut self, at: usize) {
        let text = self.text;
        if at < self.read_to.label {
            return;
        }
        let span = label::name_around(text, at + usize::from(!is_name_byte(text[at])));
        self.read_to.label = span.end;
        let Some(mut label) = self.labels.at(text, span) else { return };
        let joint = joint::after_label(text, &label.span);
        let is_signed_header =
            || label.says == Says::InQuery && has_word(line_before(text, label.span.start), "authorization");
        let is_in_query = matches!(byte_at(text, label.span.end), b'=' | b'%')
            && (b"?&".contains(&byte_before(text, label.span.start))
                || ends_in_any(before(text, label.span.start, 6), r"&amp; \u0026 %26 %3f").is_some()
                || is_signed_header());
        match (label.says, joint) {
            (Says::Cookies, Some((_, start))) => return self.cookies(&label, start),
            (Says::Session, _) => return self.session_cookie(&label),
            (_, Some((_, start))) if is_in_query => {
                label.says = if label.says == Says::Password { label.says } else { Says::Secret };
                self.judge(&label, &Literal::bare(text, start, b"&#<>?"), Proof::Place);
                return;
            }
            (Says::InQuery | Says::Cookies, _) => return,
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
            Joint::Element => self.element(label, start),
            Joint::Code => self.strings_in_code(label, start),
            Joint::Sign | Joint::Sentence if self.block(label, start) => true,
            Joint::Sign => {
                let is_found = self.literal(label, start, context::proof_of_setting(text, label));
                // A plan shows the old value and the new.
                self.strings_in_code(label, start) || is_found
            }
            Joint::Sentence => self.literal(label, start, Proof::Assigned),
            Joint::Blank => {
                let is_option = byte_before(text, label.span.start) == b'-';
                let literal = Literal::quoted(text, start);
                let is_directive = literal.is_some() || context::is_directive(text, label, start);
                let proof = match (is_option, is_directive) {
                    (true, _) => Proof::Place,
                    (_, true) => Proof::Assigned,
                    _ => Proof::Beside,
                };
                let is_pair = !is_option
                    && matches!(text[run(text, start, 24, |byte| byte.is_ascii_alphabetic() || b"_.".contains(&byte))..], [b'=', next, ..] if next > b' ' && next != b'=');
                let is_verb =
                    proof == Proof::Beside && ends_in_any(&text[label.span.clone()], "pass").is_some();
                (text[start] == b'{' && self.block(label, start))
                    || (text[start] != b'-' && !is_verb && !is_pair && self.literal(label, start, proof))
                    || (text[start..].starts_with(b"or ") && self.strings_in_code(label, start))
                    || joint::in_sentence(text, &label.span, start)
                        .is_some_and(|start| self.value(label, Joint::Sentence, start))
            }
        }
    }

    pub(super) fn literal(&mut self, label: &Label, start: usize, proof: Proof) -> bool {
        let (text, start) = (self.text, after_mark(self.text, start));
        let in_braces = || {
            let end = run(text, start, 128, |byte| byte != b'}' && byte > b' ');
            let is_odbc = byte_before(text, label.span.start) == b';'
                && byte_at(text, start) == b'{'
                && byte_at(text, end) == b'}';
            is_odbc.then(|| Literal::enclosed(start + 1..end))
        };
        let literal =
            Literal::quoted(text, start).or_else(in_braces).unwrap_or_else(|| self.bare_value(start));
        let is_found = self.judge(label, &literal, proof);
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
    pub(super) fn judge(&mut self, label: &Label, literal: &Literal, mut proof: Proof) -> bool {
        let (text, name) = (self.text, &self.text[label.span.clone()]);
        let (mut literal, mut says) = (secret_part(text, literal), label.says);
        let scheme = literal.span.start..run(text, literal.span.start, 20, is_name_byte);
        let is_header = has_word(name, "authorization auth");
        if byte_at(text, scheme.end) == b' '
            && (is_header || literal.is_quoted)
            && is_any(&text[scheme.clone()], SCHEMES)
        {
            (literal, says, proof) = (Literal::bare(text, scheme.end + 1, b""), Says::Secret, Proof::Place);
        }
        // `user:password`.
        if has_word(name, LOGINS)
            && byte_at(text, scheme.end) == b':'
            && scheme.end < literal.span.end
            && scheme.len() > 2
            && byte_at(text, scheme.end + 1) != b'/'
        {
            (literal.span.start, says, proof) = (scheme.end + 1, Says::Password, Proof::Beside);
        } else if says == Says::Vague
            && context::is_key_of_a_service(text, label, &text[literal.span.clone()])
        {
            says = Says::Secret;
        }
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

    /// The strings of the expression that starts here: `getenv("K", "…")`, `: &str = "…"`, `("user", "…")`.
    fn strings_in_code(&mut self, label: &Label, start: usize) -> bool {
        const MOST_STRINGS: usize = 8;
        const WIDEST_GAP: usize = 80;
        let text = self.text;
        let is_login = has_word(&text[label.span.clone()], LOGINS);
        if (label.says == Says::Vague && !is_login) || start < self.read_to.expression {
            return false;
        }
        let is_option = byte_before(text, label.span.start) == b'-';
        let login = Label { says: Says::Password, ..label.clone() };
        let mut depth = usize::from(byte_before(text, run_back(text, start, 8, |byte| byte == b' ')) == b'(');
        let (mut at, mut gap, mut count, mut is_found) = (start, start, 0, false);
        while count < MOST_STRINGS && at < gap + WIDEST_GAP {
            if let Some(string) = Literal::quoted(text, at).filter(|string| string.is_quoted) {
                if let Some(proof) = context::proof_in_code(&text[gap..at], &text[string.end..], depth, count)
                {
                    is_found |=
                        self.judge(if is_login && count > 0 { &login } else { label }, &string, proof);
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

    /// `name=value; name=value` after a `Cookie` header or option.
    pub(super) fn cookies(&mut self, label: &Label, start: usize) {
        let text = self.text;
        let mut at = after_quote(text, start + usize::from(byte_at(text, start) == b'[')).unwrap_or(start);
        while at >= self.read_to.cookies {
            let name = at..run(text, at, 80, |byte| is_name_byte(byte) || byte == b'$');
            if byte_at(text, name.end) != b'=' || name.is_empty() {
                if at <= start + 2 && !line_after(text, at).contains(&b';') {
                    self.literal(&Label { says: Says::Vague, ..label.clone() }, start, Proof::Assigned);
                }
                return;
            }
            let value = Literal::quoted(text, name.end + 1)
                .unwrap_or_else(|| Literal::bare(text, name.end + 1, b";"));
            (at, self.read_to.cookies) = (after_blanks(text, (value.end + 1).min(text.len())), value.end);
            if opens_a_session(&text[name.clone()]) {
                self.judge(&Label { span: name, says: Says::Secret }, &value, Proof::Place);
            }
            if byte_at(text, value.end) != b';' || ends_line(text, at) {
                return;
            }
        }
    }

    /// A session cookie outside its header: in a cookie jar, a dump or a URL. A bare `session` is a log's id.
    fn session_cookie(&mut self, label: &Label) {
        let (text, name) = (self.text, &self.text[label.span.clone()]);
        let is_in_jar =
            byte_before(text, label.span.start) == b'\t' && byte_at(text, label.span.end) == b'\t';
        let is_typical = is_any(name, "phpsessid jsessionid connect.sid")
            || name == b"sessionid"
            || name.ends_with(b"_session");
        let label =
            Label { says: if is_in_jar || is_typical { Says::Secret } else { return }, ..label.clone() };
        match joint::after_label(text, &label.span) {
            Some((Joint::Sign | Joint::Blank, start)) => _ = self.literal(&label, start, Proof::Assigned),
            _ => self.record(&label),
        }
    }
}

/// Cookies for analytics, consent and forms open nothing.
fn opens_a_session(cookie: &[u8]) -> bool {
    let name = String::from_utf8_lossy(cookie).to_ascii_lowercase();
    let has = |pieces: &str| pieces.split(' ').any(|piece| name.contains(piece));
    has(
        "sess sid auth token jwt login logged remember identity access refresh secret secure- host- aspnetcore.cookies",
    ) && !has("csrf xsrf forgery _hj _ga")
}

/// Skips a word diff's mark, a string's prefix, a bracket around one word, and YAML's anchor or tag.
pub(super) fn after_mark(text: &[u8], start: usize) -> usize {
    match text[start..] {
        [b'[', b'-', ..] | [b'{', b'+', ..] => start + 2,
        [b'b' | b'r' | b'u' | b'N' | b'E' | b'L' | b'@', b'"' | b'\'', ..] => start + 1,
        [b'[', ..]
            if byte_at(
                text,
                run(text, start + 1, 512, |byte| is_name_byte(byte) || b"+/=:".contains(&byte)),
            ) == b']' =>
        {
            start + 1
        }
        [b'&', ..] | [b'!', b'!', ..] => match run(text, start + 2.min(text.len() - start), 40, is_name_byte)
        {
            end if byte_at(text, end) == b' ' && !ends_line(text, end) => end + 1,
            _ => start,
        },
        _ => start,
    }
}

/// The default in `${NAME:-default}` or `${name:default}`, and else the whole literal.
fn secret_part(text: &[u8], literal: &Literal) -> Literal {
    let Literal { span, .. } = literal;
    if literal.is_quoted && matches!(text[span.clone()], [b'[', b'-', ..] | [b'{', b'+', ..]) {
        return Literal::bare(text, span.start + 2, b"");
    }
    if let Some(inner) =
        Literal::quoted(text, span.start).filter(|inner| literal.is_quoted && inner.end == span.end)
    {
        return inner;
    }
    let is_inside = byte_at(text, literal.end) == b'}' && !literal.is_quoted;
    let start = match text[span.clone()] {
        [b'$', b'{', .., b'}'] => match run(text, span.start + 2, 96, is_name_byte) {
            colon if text[colon] == b':' && !b"?+".contains(&text[colon + 1]) => colon + 1,
            _ => return literal.clone(),
        },
        [b'-' | b'=', ..] if is_inside => span.start,
        _ => return literal.clone(),
    };
    let end = span.end - usize::from(text[span.start] == b'$');
    Literal::enclosed((start + usize::from(b"-=".contains(&text[start]))).min(end)..end)
}
