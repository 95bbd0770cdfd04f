//! Places that hold a secret whatever stands before them.

use std::ops::Range;

use super::chosen::proof_after_user;
use super::joint::{self, Joint};
use super::judge::Proof;
use super::label::{self, Label, Says};
use super::literal::{LONGEST, Literal, after_quote, after_user};
use super::text::{after, after_blanks, byte_at, byte_before, is_base64, line_before, run, run_back};
use super::{Scanner, Sureness, judge};
use crate::secretlike::words::{ends_in_any, has_word, is_any, is_name_byte};
use crate::secretlike::{Url, is_dummy, is_public, looks_random};

/// A URL with one of these has its secret in the path.
const SECRET_IN_PATH: &str = "webhook /hook hooks. hc-ping.com infura.io alchemy.com quiknode.pro /api/push/";

impl Scanner<'_> {
    /// The password, or the token in the user's place or in a webhook's path. A query has labels of its own.
    pub(super) fn url(&mut self, colon: usize) {
        const LONGEST_URL: usize = 2048;
        let text = self.text;
        let start = run(text, colon + 1, 4, |byte| b"/\\".contains(&byte));
        let goes_on = |at: &usize| match text[*at..] {
            [b':', b'/' | b'\\', b'/', ..] | [b'\\', b'n' | b'"', ..] | [b'<', b'/', ..] => false,
            [byte, ..] => byte > b' ' && !b"\"'`".contains(&byte),
            [] => false,
        };
        let end = start + (start..start + LONGEST_URL).take_while(goes_on).count();
        let Ok(rest) = str::from_utf8(&text[start..end]) else { return };
        let whole = format!("x://{}", rest.trim_end_matches([')', ',', '.', '>', ']', '}', ';']));
        let Some(url) = Url::split(&whole) else { return };
        let in_text = |part: &Range<usize>| start + part.start - 4..start + part.end - 4;
        let host = &whole[url.host.clone()];
        let is_local = ["localhost", "127.0.0.1"].iter().any(|local| host.starts_with(local));
        let proof = if is_local { Proof::Assigned } else { Proof::Place };
        let has_password =
            url.password.as_ref().is_some_and(|password| self.password(in_text(password), proof));
        if has_password && let Some((find, key)) = self.found.last_mut().zip(key_of_url(text, colon)) {
            find.name = label::mask_name(key);
        }
        // The key in Sentry's DSN is public.
        if let Some(user) = url.user.as_ref().filter(|_| !has_password && !host.contains("sentry")) {
            self.token(in_text(user), b"token");
        }
        let location = whole[url.host.start..].split(['?', '#']).next().unwrap_or_default();
        let is_hook = |sign: &str| location.contains(sign);
        if SECRET_IN_PATH.split(' ').any(is_hook)
            || has_word(super::text::before(text, colon, 32), "webhook rtmp rtmps")
        {
            let path = location.trim_end_matches('/');
            let last = path.rfind('/').map_or(path.len(), |slash| slash + 1);
            // `we_…` is a webhook's id in an API.
            if path.as_bytes().get(last + 2) != Some(&b'_') || path.len() - last > 32 {
                self.token(in_text(&(url.host.start + last..url.host.start + path.len())), b"webhook");
            }
        }
    }

    fn token(&mut self, span: Range<usize>, name: &[u8]) {
        let is_token = span.len() >= 20
            && self.text[span.clone()].iter().all(|&byte| is_name_byte(byte) || b"=%".contains(&byte));
        if is_token
            && judge::sureness(self.text, &Literal::enclosed(span.clone()), Says::Secret, Proof::Beside)
                .is_some()
        {
            self.add(span, name, Sureness::Place);
        }
    }

    /// Whether the span, which stands where only a password does, holds a real one.
    pub(super) fn password(&mut self, span: Range<usize>, proof: Proof) -> bool {
        let is_known = str::from_utf8(&self.text[span.clone()]).is_ok_and(self.is_known);
        let is_real = is_known
            || judge::sureness(self.text, &Literal::enclosed(span.clone()), Says::Password, proof).is_some();
        is_real
            .then(|| {
                self.add(
                    span,
                    b"password",
                    if proof == Proof::Beside { Sureness::Chosen } else { Sureness::Place },
                )
            })
            .is_some()
    }

    /// Go's `user:password@tcp(host)`, and Oracle's `thin:user/password@host`.
    pub(super) fn login_without_scheme(&mut self, at: usize) {
        let text = self.text;
        let is_inside = |byte: u8| byte > b' ' && !b"\"'`".contains(&byte);
        if text[at] == b'@' {
            let start = run_back(text, at, 200, is_inside);
            let colon = text[start..at].iter().position(|&byte| byte == b':');
            if let Some(colon) = colon.filter(|_| !super::text::contains(&text[start..at], "://")) {
                self.password(start + colon + 1..at, Proof::Place);
            }
        } else {
            self.oracle_login(at + "thin:".len());
        }
    }

    /// `CREATE_SUPERUSER=user:password`.
    pub(super) fn account(&mut self, at: usize) {
        if at < self.read_to.account {
            return;
        }
        let (text, key) = (self.text, label::name_around(self.text, at));
        let Some((Joint::Sign, start)) = joint::after_label(text, &key) else { return };
        let Some(password) = after_user(text, after_quote(text, start).unwrap_or(start)) else { return };
        let span = password..Literal::at(text, start).span.end.max(password);
        self.read_to.account = span.end;
        let proof = proof_after_user(&text[span.clone()]);
        self.judge(&Label { span: key, says: Says::Password }, &Literal::enclosed(span), proof);
    }

    /// `user/password@host`.
    pub(super) fn oracle_login(&mut self, start: usize) {
        let slash = run(self.text, start, 64, is_name_byte);
        if byte_at(self.text, slash) == b'/' {
            let end = run(self.text, slash + 1, 128, |byte| byte > b' ' && byte != b'@');
            if byte_at(self.text, end) == b'@' {
                self.password(slash + 1..end, Proof::Place);
            }
        }
    }

    /// Three sections of base64url, of which the first is JSON and the last a signature.
    pub(super) fn jwt(&mut self, start: usize) {
        const SHORTEST_SIGNATURE: usize = 20;
        let text = self.text;
        let is_inside_word = byte_before(text, start).is_ascii_alphanumeric()
            && !matches!(text[..start], [.., b'\\', _] | [.., b'%', _, _]);
        if start < self.read_to.jwt || is_inside_word || !text[start..].starts_with(b"eyJ") {
            return;
        }
        let end = run(text, start, LONGEST, |byte| byte.is_ascii() && is_name_byte(byte));
        self.read_to.jwt = end;
        let Ok(token) = str::from_utf8(&text[start..end]).map(|token| token.trim_end_matches('.')) else {
            return;
        };
        let is_signed = token
            .split('.')
            .skip(2)
            .last()
            .is_some_and(|last| last.len() >= SHORTEST_SIGNATURE && looks_random(last));
        let key = label::name_around(
            text,
            run_back(text, start, 8, |byte| b" \"':=".contains(&byte)).saturating_sub(1),
        );
        let is_labelled = self.found.last().is_some_and(|last| last.span.contains(&start));
        if is_signed
            && !is_labelled
            && !is_dummy(token)
            && !is_public(&String::from_utf8_lossy(&text[key]), token)
        {
            self.add(start..start + token.len(), b"jwt", Sureness::Place);
        }
    }

    /// AWS prints the secret key and the session token beside the key's id, often with no label.
    pub(super) fn beside_aws_key_id(&mut self, id: usize) {
        const NEAR: usize = 160;
        let text = self.text;
        let mut at = run(text, id, 21, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        if at - id != 20 || byte_before(text, id).is_ascii_alphanumeric() {
            return;
        }
        let mut limit = text.len().min(at + NEAR);
        while at < limit {
            let end = run(text, at, LONGEST, |byte| is_base64(byte) && byte != b'=');
            let word = String::from_utf8_lossy(&text[at..end]);
            let is_drawn = || {
                word.contains(char::is_uppercase)
                    && word.contains(char::is_lowercase)
                    && looks_random(&word)
                    && !is_dummy(&word)
            };
            if word.len() == 40 && is_drawn() {
                self.add(at..end, b"aws-secret-key", Sureness::Random);
                limit = text.len().min(id + 2 * NEAR);
            } else if word.len() >= 100 && text[id + 1] == b'S' && is_drawn() {
                self.add(at..run(text, end, 2, |byte| byte == b'='), b"aws-session-token", Sureness::Random);
            }
            at = end + 1 + usize::from(byte_at(text, end) == b'\\');
        }
    }

    /// SQL's `IDENTIFIED [WITH plugin] BY 'password'`.
    pub(super) fn identified_by(&mut self, at: usize) {
        let text = self.text;
        let words = after(text, at, 64);
        let Some(by) =
            words.windows(4).position(|word| is_any(&word[1..3], "by") && word[0] == b' ' && word[3] == b' ')
        else {
            return;
        };
        let value = Literal::at(text, after_blanks(text, at + by + 3));
        if has_word(line_before(text, at), "create alter grant") || (value.is_quoted && text[at] == b'I') {
            let name = Label { span: at..at, says: Says::Password };
            self.judge(&name, &Literal::enclosed(value.span), Proof::Place);
        }
    }
}

/// `DATABASE_URL` in `DATABASE_URL="postgres:`.
fn key_of_url(text: &[u8], colon: usize) -> Option<&[u8]> {
    let scheme = run_back(text, colon, 32, |byte| byte.is_ascii_alphanumeric() || byte == b'+');
    let end = run_back(text, scheme, 8, |byte| b" \"':=".contains(&byte));
    let key = &text[run_back(text, end, 64, is_name_byte)..end];
    (key.len() > 3 && ends_in_any(key, "url uri dsn").is_some()).then_some(key)
}
