//! What a rule is made of.

use super::case::Case;
use super::form;
use crate::app::message;
use crate::app::policy::Level;

pub struct Family {
    pub name: &'static str,
    pub rules: &'static [Rule],
}

pub struct Rule {
    pub id: &'static str,
    /// Unless the settings say otherwise.
    pub level: Level,
    pub(super) test: Test,
    /// What would be lost, then the safer way. `{}` is the subject, and `{cc}` how to call cc-redact.
    pub(super) says: &'static str,
    /// Commands that it must match, one a line, in the project that `tests/commands.rs` sets up.
    pub stops: &'static str,
    /// Near misses that no rule may match.
    pub passes: &'static str,
}

pub(super) enum Test {
    /// The call has one of these forms: see [`form`].
    Is(&'static str),
    /// It has one of these forms, and its output would be shown.
    Shows(&'static str),
    /// Returns the subject of the reason.
    Code(fn(&Case) -> Option<String>),
}

impl Rule {
    /// What the rule objects to in this call, if anything.
    pub(super) fn subject(&self, case: &Case) -> Option<String> {
        match self.test {
            Test::Is(forms) => case.is(forms),
            Test::Shows(forms) => {
                form::find(forms, case.call).filter(|_| !case.is_inert && case.fate().is_seen())
            }
            Test::Code(test) => test(case),
        }
    }

    pub(super) fn reason(&self, subject: &str) -> String {
        let subject = message::printable(&subject.replace(crate::app::shell::UNKNOWN, "…"));
        let says = self.says.replace("{cc}", &message::program()).replacen("{}", &subject, 1);
        format!("{says}\n(cc-redact rule {})", self.id)
    }
}
