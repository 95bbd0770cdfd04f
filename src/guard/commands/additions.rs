//! The text that a commit, a push or an upload adds, and the secrets in it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::case::Case;
use super::rule::Harm;
use crate::app::outcome::Grounds;
use crate::app::policy::Level;

/// What makes git print a diff that [`Additions::add_diff`] can read, whatever its configuration says.
pub const PLAIN_DIFF: [&str; 7] = [
    "-U0",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-prefix",
    "--no-relative",
    "--submodule=short",
];

const TOKEN: Grounds = Grounds {
    rule: "",
    level: Level::Ask,
    says: "This would commit or send {detail}. {way_out}",
    way_out: "Approve it only if that is made up. Otherwise have it read from the environment.",
};

#[derive(Default)]
pub struct Additions {
    /// All pieces in one, so that finding nothing takes one search.
    text: Vec<u8>,
    pieces: Vec<Piece>,
}

struct Piece {
    file: PathBuf,
    commit: Option<String>,
    span: Range<usize>,
}

impl Additions {
    pub fn add_file(&mut self, file: &Path, content: &[u8]) {
        self.start(file.to_owned(), None);
        self.add_line(content);
    }

    /// Takes the added lines of a diff, or of a log in which a line `commit ID` starts each commit.
    pub fn add_diff(&mut self, top: &Path, diff: &[u8]) {
        let (mut commit, mut in_header, mut sign) = (None, false, "+");
        for line in String::from_utf8_lossy(diff).split('\n') {
            if let Some(id) = line.strip_prefix("commit ") {
                commit = Some(id);
            } else if line.starts_with("diff ") {
                // In a merge, a line that neither parent has bears two signs.
                (in_header, sign) = (true, if line.starts_with("diff --cc") { "++" } else { "+" });
            } else if let Some(name) = line.strip_prefix("+++ ").filter(|_| in_header) {
                in_header = false;
                self.start(top.join(name.trim_end().trim_matches('"')), commit.map(str::to_owned));
            } else if let Some(added) = line.strip_prefix(sign) {
                self.add_line(added.as_bytes());
            }
        }
    }

    fn start(&mut self, file: PathBuf, commit: Option<String>) {
        self.pieces.push(Piece { file, commit, span: self.text.len()..self.text.len() });
    }

    fn add_line(&mut self, line: &[u8]) {
        self.text.extend(line.iter().chain(b"\n"));
        if let Some(piece) = self.pieces.last_mut() {
            piece.span.end = self.text.len();
        }
    }

    /// Leaves out the secrets that one of the revisions holds already.
    pub fn less_those_in(mut self, case: &Case, folder: &Path, revisions: &[&str]) -> Self {
        if !self.text.is_empty() && !revisions.is_empty() {
            case.line.scope.blank_committed(folder, revisions, &mut self.text);
        }
        self
    }

    /// The first known secret, or else the first private key or provider's token.
    pub fn harm(&self, case: &Case) -> Option<Harm> {
        let scope = case.line.scope;
        if let Some((key, piece)) = self.first(|text| scope.keys_in(text)) {
            return Some(Harm { key: Some(key.clone()), ..piece.harm(case, format!("the secret {key}")) });
        }
        let (kind, piece) = self.first(|text| scope.shapes_in(text))?;
        Some(Harm { grounds: Some(TOKEN), ..piece.harm(case, format!("what looks like a secret ({kind})")) })
    }

    fn first(&self, names_in: impl Fn(&[u8]) -> Vec<String>) -> Option<(String, &Piece)> {
        if self.text.trim_ascii().is_empty() || names_in(&self.text).is_empty() {
            return None;
        }
        let first_name = |piece: &Piece| names_in(&self.text[piece.span.clone()]).into_iter().next();
        self.pieces.iter().find_map(|piece| Some((first_name(piece)?, piece)))
    }
}

impl Piece {
    fn harm(&self, case: &Case, secret: String) -> Harm {
        let commit = self.commit.as_ref().map(|id| format!(" (commit {id})")).unwrap_or_default();
        Harm::new(format!("{secret} in {}{commit}", case.name(&self.file))).at(&self.file)
    }
}
