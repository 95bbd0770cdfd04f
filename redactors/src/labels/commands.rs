//! Options whose names don't say that they take a password. A long one such as `--password` is a label.

use super::Scanner;
use super::judge::Proof;
use super::label::{Label, Says};
use super::literal::Literal;
use super::text::{after_blanks, before, byte_at, line_after, line_before, run};
use crate::secretlike::words::{is_any, is_name_byte};

#[derive(Clone, Copy)]
enum Takes {
    Password,
    /// Only with no blank after the option. A word after a blank is something else.
    JoinedPassword,
    /// `user:password`, with this sign between them.
    Login(u8),
    Cookies,
}

/// The options, what they take, and the programs or subcommands that have them.
const OPTIONS: [(&str, Takes, &str); 10] = [
    (
        "-p",
        Takes::JoinedPassword,
        "mysql mysqldump mysqladmin mysqlsh mysqlimport mariadb mariadb-dump 7z 7za rar unrar",
    ),
    (
        "-p",
        Takes::Password,
        "sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell rabbitmqadmin",
    ),
    ("-P", Takes::Password, "sqlcmd bcp osql isql mosquitto_pub mosquitto_sub ipmitool zip unzip"),
    ("-a", Takes::Password, "redis-cli valkey-cli keydb-cli redis-benchmark"),
    (
        "-w",
        Takes::Password,
        "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd add-generic-password",
    ),
    ("-u -U --user --proxy-user", Takes::Login(b':'), "curl etcdctl"),
    ("-a", Takes::Login(b':'), "http https xh"),
    ("-u", Takes::Login(b','), "lftp"),
    ("-U", Takes::Login(b'%'), "smbclient rpcclient"),
    ("-b", Takes::Cookies, "curl"),
];

const MOST_WORDS: usize = 40;

impl Scanner<'_> {
    pub(super) fn password_option(&mut self, at: usize) {
        let text = self.text;
        let end = if text[at + 1] == b'-' { run(text, at, 16, is_name_byte) } else { at + 2 };
        let has_option = |options: &str| options.split(' ').any(|option| option.as_bytes() == &text[at..end]);
        // The nearest program counts, so that `sshpass -p … ssh -p 2222` has one password.
        let rows: Vec<_> = OPTIONS.iter().filter(|(options, ..)| has_option(options)).collect();
        let words = words_of_command(text, at).take_while(|word| *word != b"ssh" && *word != &text[at..end]);
        let takes =
            words.take(MOST_WORDS).find_map(|word| rows.iter().find(|(.., programs)| is_any(word, programs)));
        let Some(&&(_, takes, _)) = takes else { return };
        let start = after_blanks(text, end + usize::from(byte_at(text, end) == b'='));
        let span = Literal::at(text, start).span;
        match takes {
            Takes::JoinedPassword if start > end => {}
            Takes::Password | Takes::JoinedPassword => _ = self.password(span, Proof::Place),
            Takes::Login(sign) => {
                let Some(sign) = text[span.clone()].iter().position(|&byte| byte == sign) else { return };
                // Some services take a key in the user's place.
                if !self.password(span.start + sign + 1..span.end, Proof::Place) && sign >= 20 {
                    self.password(span.start..span.start + sign, Proof::Beside);
                }
            }
            Takes::Cookies => _ = self.cookies(&Label { span: at..at, says: Says::Cookies }, start),
        }
    }

    /// Commands that take a password as one of their words.
    pub(super) fn login_command(&mut self, at: usize) {
        let line = line_after(self.text, at);
        let command = line.split(|byte| b"|;".contains(byte)).next().unwrap_or(line).trim_ascii_end();
        let starts_word = |index: &usize| command[index - 1] == b' ' && !b"- ".contains(&command[*index]);
        let words: Vec<_> = (1..command.len()).filter(starts_word).map(|index| at + index).collect();
        let name = command.split(|&byte| byte == b' ').next().unwrap_or(command);
        let password = match name {
            b"sqlplus" => return words.first().into_iter().for_each(|&login| self.oracle_login(login)),
            b"add_user" | b"vault" => words.get(1),
            b"mc" => words.get(5),
            // Without `-b` it asks for the password.
            b"htpasswd" => words.last().filter(|_| {
                command.split(|&byte| byte == b' ').any(|word| word.starts_with(b"-") && word.contains(&b'b'))
            }),
            _ => None,
        };
        if let Some(&start) = password {
            self.password(Literal::at(self.text, start).span, Proof::Assigned);
        }
    }

    /// `echo … | docker login --password-stdin`.
    pub(super) fn piped_password(&mut self, label: &Label) {
        let (name, line) = (&self.text[label.span.clone()], line_before(self.text, label.span.start));
        if is_any(name, "password-stdin with-token chpasswd")
            && let Some(echo) = memchr::memmem::rfind(line, b"echo ")
        {
            let start = label.span.start - line.len() + echo + "echo ".len();
            let mut span =
                Literal::at(self.text, start + if self.text[start..].starts_with(b"-n ") { 3 } else { 0 })
                    .span;
            if name == b"chpasswd" {
                span.start = (run(self.text, span.start, 64, is_name_byte) + 1).min(span.end);
            }
            self.password(span, Proof::Place);
        }
    }
}

/// The words of the command before an option, from the last to the first.
fn words_of_command(text: &[u8], option: usize) -> impl Iterator<Item = &[u8]> {
    let near = before(text, option, 300);
    let is_continued = |at: usize| matches!(near[..at], [.., b'\\'] | [.., b'\\', b'\r']);
    let ends_command = |&at: &usize| match near[at] {
        b'\n' => !is_continued(at),
        b'&' => near[..at].ends_with(b"&"),
        _ => near[..at].ends_with(b" "),
    };
    let start =
        memchr::memchr3_iter(b'\n', b'&', b'|', near).rev().find(ends_command).map_or(0, |end| end + 1);
    near[start..].rsplit(|&byte| !is_name_byte(byte)).filter(|word| word.len() > 1)
}
