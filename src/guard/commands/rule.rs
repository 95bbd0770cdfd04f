//! What a rule is made of, and what it finds.

use std::path::{Path, PathBuf};

use super::case::Case;
use crate::app::outcome::Grounds;
use crate::app::policy::Level;
use crate::app::shell::{Call, Git, UNKNOWN};

pub struct Family {
    pub name: &'static str,
    pub rules: &'static [Rule],
}

pub struct Rule {
    pub id: &'static str,
    /// Unless the settings say otherwise.
    pub level: Level,
    /// It objects to what any of these finds.
    pub(super) tests: &'static [Test],
    /// What would be lost, and the safer way. `guard::wording` lists what may stand in braces.
    pub(super) says: &'static str,
    pub(super) way_out: &'static str,
    /// Commands that it must match, one a line, in the project that `tests/commands.rs` sets up.
    pub stops: &'static str,
    /// Near misses that no rule may match.
    pub passes: &'static str,
}

/// A text holds one form on each line: see [`crate::app::shell::form`].
pub(super) enum Test {
    /// The call has one of these forms.
    Is(&'static str),
    /// The same, for a harm to the folder that the call works in.
    InFolder(&'static str),
    /// The same, if the function agrees.
    When(&'static str, fn(&Case) -> bool),
    /// The call has one of the first forms, and an earlier call one of the second.
    After(&'static str, &'static str),
    /// Returns every harm, since a project's settings may allow some and not others.
    Code(fn(&Case) -> Vec<Harm>),
}

impl Test {
    pub fn harms(&self, case: &Case) -> Vec<Harm> {
        let command = match *self {
            Self::Is(forms) => case.is(forms),
            Self::InFolder(forms) => {
                return Vec::from_iter(
                    case.is(forms).map(|command| Harm::new(command).in_folder_of(case.call)),
                );
            }
            Self::When(forms, agrees) => case.is(forms).filter(|_| agrees(case)),
            Self::After(forms, earlier) => {
                case.is(forms).filter(|_| case.earlier().any(|case| case.is(earlier).is_some()))
            }
            Self::Code(test) => return test(case),
        };
        Vec::from_iter(command.map(Harm::new))
    }
}

/// One thing that a call would destroy or expose.
#[derive(Default)]
pub(super) struct Harm {
    /// Names it in the message.
    pub detail: String,
    /// May hold [`UNKNOWN`].
    pub path: Option<PathBuf>,
    pub key: Option<String>,
    /// A message to use in place of the rule's own.
    pub grounds: Option<Grounds>,
}

impl Harm {
    pub fn new(detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..Self::default() }
    }

    pub fn at(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// It is done where the call works, which for git may be another folder than the shell's.
    pub fn in_folder_of(self, call: &Call) -> Self {
        match Git::read(call).as_ref().map_or(call.folder(), Git::folder) {
            Some(folder) => self.at(folder),
            None => self.anywhere(),
        }
    }

    /// It is done to a path that isn't known, or that is on another machine.
    pub fn anywhere(self) -> Self {
        self.at(UNKNOWN.to_string().as_ref())
    }
}
