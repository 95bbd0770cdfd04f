//! Options whose names don't say that they take a password. A long one such as `--password` is a label.

use super::Scanner;
use super::judge::Proof;
use super::label::{Label, Says};
use super::literal::Literal;
use super::text::{after_blanks, before, byte_at, run};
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

impl Scanner<'_> {
    pub(super) fn password_option(&mut self, at: usize) {
        let text = self.text;
        let end = if text[at + 1] == b'-' { run(text, at, 16, is_name_byte) } else { at + 2 };
        let has_option = |options: &str| options.split(' ').any(|option| option.as_bytes() == &text[at..end]);
        // The nearest program counts, so that `sshpass -p … ssh -p 2222` has one password.
        let takes = words_of_command(text, at).take_while(|word| *word != b"ssh").find_map(|word| {
            OPTIONS.iter().find(|(options, _, programs)| has_option(options) && is_any(word, programs))
        });
        let Some(&(_, takes, _)) = takes else { return };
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
            Takes::Cookies => self.cookies(&Label { span: at..at, says: Says::Cookies }, start),
        }
    }
}

/// The words of the command before an option, from the last to the first.
fn words_of_command(text: &[u8], option: usize) -> impl Iterator<Item = &[u8]> {
    let near = before(text, option, 300);
    let ends_command = |at: &usize| match near[..=*at] {
        [.., b'\\', b'\n'] | [.., b'\\', b'\r', b'\n'] => false,
        [.., b'\n'] | [.., b'&', b'&'] | [.., b' ', b'|'] => true,
        _ => false,
    };
    let start = (0..near.len()).rev().find(ends_command).map_or(0, |end| end + 1);
    near[start..].rsplit(|&byte| !is_name_byte(byte)).filter(|word| word.len() > 1)
}
