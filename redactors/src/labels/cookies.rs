//! The cookies that open a session.

use super::Scanner;
use super::joint::{self, Joint};
use super::judge::Proof;
use super::label::{Label, Says};
use super::literal::{Literal, after_quote};
use super::text::{after_blanks, byte_at, byte_before, ends_line, run};
use crate::secretlike::words::{is_any, is_name_byte};

impl Scanner<'_> {
    /// `name=value; name=value` after a `Cookie` header or option. Whether such a list stands here.
    pub(super) fn cookies(&mut self, label: &Label, start: usize) -> bool {
        let text = self.text;
        let mut at = after_quote(text, start + usize::from(byte_at(text, start) == b'[')).unwrap_or(start);
        while at >= self.read_to.cookies {
            let name = at..run(text, at, 80, |byte| is_name_byte(byte) || byte == b'$');
            if byte_at(text, name.end) != b'=' || name.is_empty() {
                // Erlang's cookie is a secret by itself. The one that `dig` prints isn't.
                let is_bare = at <= start + 2 && text[label.span.clone()] != *b"COOKIE";
                return is_bare
                    && self.literal(&Label { says: Says::Secret, ..label.clone() }, start, Proof::Beside);
            }
            let value = Literal::quoted(text, name.end + 1)
                .unwrap_or_else(|| Literal::bare(text, name.end + 1, b";"));
            (at, self.read_to.cookies) = (after_blanks(text, (value.end + 1).min(text.len())), value.end);
            if opens_a_session(&text[name.clone()]) {
                self.judge(&Label { span: name, says: Says::Secret }, &value, Proof::Place);
            }
            if byte_at(text, value.end) != b';' || ends_line(text, at) {
                break;
            }
        }
        at > start + 2
    }

    /// A session cookie outside its header: in a cookie jar, a dump or a URL. A bare `session` is a log's id.
    pub(super) fn session_cookie(&mut self, label: &Label) {
        let (text, name) = (self.text, &self.text[label.span.clone()]);
        let is_in_jar =
            byte_before(text, label.span.start) == b'\t' && byte_at(text, label.span.end) == b'\t';
        let is_typical = is_any(name, "phpsessid jsessionid connect.sid")
            || name == b"sessionid"
            || name.ends_with(b"_session");
        let label = Label { says: Says::Secret, ..label.clone() };
        match joint::after_label(text, &label.span) {
            Some((Joint::Sign | Joint::Blank, start)) if is_in_jar || is_typical => {
                _ = self.literal(&label, start, Proof::Assigned)
            }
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
