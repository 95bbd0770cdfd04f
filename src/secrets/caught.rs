//! Names and keeps the secrets that a text gives away, so that each stays masked and usable.

use std::collections::{HashMap, HashSet};

use cc_redact_redactors::Secret;

use super::mask::{Basis, Finding, masked, threads};
use super::reveal::Reveal;
use super::{Known, Scope, samples};
use crate::app::policy::{Kept, Policy};
use crate::app::store::caught::{self, Caught, CaughtSecret};
use crate::app::store::session::Session;

/// The shortest text that can hold a secret: a weak one with its key.
pub const SHORTEST_TEXT: usize = 4;
/// A log full of tokens must not push out the one that the person pasted.
const MOST_KEPT_AT_ONCE: usize = 100;

const PRIVATE_KEY: &str = "private-key";

/// What masking made of an event's texts.
#[derive(Default)]
pub struct Masked {
    /// The texts that changed, by index.
    pub changed: Vec<(usize, String)>,
    /// The name of each mask.
    pub names: Vec<String>,
}

impl Scope<'_> {
    /// Masks texts on their way to the model. A secret that one of them gives away is masked in all, bare too.
    pub(crate) fn mask(&self, session: &Session, texts: &[impl AsRef<str>]) -> Masked {
        let texts = Vec::from_iter(texts.iter().map(AsRef::as_ref));
        let found = self.findings_in(session, &texts);
        let given_away = texts.iter().zip(&found).flat_map(|(text, findings)| {
            findings
                .iter()
                .filter(|finding| is_caught(finding))
                .map(|finding| (&text[finding.span.clone()], finding))
        });
        let new = self.name_all(Vec::from_iter(given_away));
        if new.is_empty() {
            return apply(&texts, found);
        }
        let names: HashMap<&str, &str> = new.iter().map(|secret| (&*secret.value, &*secret.name)).collect();
        let wider = self.with_caught(new.clone());
        let mut found = wider.findings_in(session, &texts);
        for (text, findings) in texts.iter().zip(&mut found) {
            // A plain word is masked only by its label, so the masker doesn't know its name.
            for finding in findings.iter_mut().filter(|finding| is_caught(finding)) {
                finding.name = names.get(&text[finding.span.clone()]).unwrap_or(&finding.name);
            }
        }
        apply(&texts, found)
    }

    /// What must be masked in each text on its way to the model.
    pub(crate) fn findings_in(&self, session: &Session, texts: &[&str]) -> Vec<Vec<Finding<'_>>> {
        if texts.iter().all(|text| text.len() < SHORTEST_TEXT) {
            return vec![Vec::new(); texts.len()];
        }
        let masker = self.masker(texts.iter().map(|text| text.len()).sum());
        let mut found = threads::map(texts, |text| {
            if text.len() < SHORTEST_TEXT { Vec::new() } else { masker.findings(text.as_bytes()) }
        });
        for (text, findings) in texts.iter().zip(&mut found) {
            samples::leave_alone(self, session, text, findings);
            findings
                .retain(|finding| !(matches!(finding.basis, Basis::Label(_)) && self.allows(finding.name)));
        }
        found
    }

    /// Whether the settings say that values with this label are no secrets. The project's count only inside it.
    pub(super) fn allows(&self, label: &str) -> bool {
        let outside = self.named.iter().find(|path| self.policy.relative(path).is_none());
        Reveal::for_file(self.policy, outside.unwrap_or(&self.policy.places.project)).names(&label)
    }

    /// Each different value, with the name that it has or now gets.
    fn name_all(&self, given_away: Vec<(&str, &Finding)>) -> Vec<CaughtSecret> {
        if given_away.is_empty() {
            return Vec::new();
        }
        let known: HashSet<&str> = self.known().secrets.iter().map(|secret| &*secret.name).collect();
        let name_all = |caught: &mut Caught| {
            let (mut named, mut seen, room) =
                (Vec::new(), HashSet::new(), caught.secrets.len() + MOST_KEPT_AT_ONCE);
            for (value, finding) in given_away.iter().filter(|(value, _)| seen.insert(*value)) {
                let stored = caught.secrets.iter().find(|secret| secret.value == *value).cloned();
                named.push(stored.unwrap_or_else(|| {
                    let secret = CaughtSecret {
                        name: caught.new_name(finding.name, |name| known.contains(name)),
                        label: finding.name.to_owned(),
                        value: (*value).to_owned(),
                        is_shaped: finding.basis == Basis::Shape,
                        caught_at: caught::now(),
                    };
                    caught.secrets.extend((caught.secrets.len() < room).then(|| secret.clone()));
                    secret
                }));
            }
            named
        };
        match self.policy.keeps(Kept::Caught) {
            true => Caught::update(&self.policy.places, name_all),
            false => name_all(&mut Caught::default()),
        }
    }
}

/// A private key is masked line by line, and no line is of use alone.
fn is_caught(finding: &Finding) -> bool {
    matches!(finding.basis, Basis::Label(_) | Basis::Shape) && finding.name != PRIVATE_KEY
}

fn apply(texts: &[&str], found: Vec<Vec<Finding>>) -> Masked {
    let mut result = Masked::default();
    for (index, findings) in found.iter().enumerate().filter(|(_, findings)| !findings.is_empty()) {
        result.changed.push((index, masked(texts[index], findings)));
        result.names.extend(findings.iter().map(|finding| finding.name.to_owned()));
    }
    result
}

/// The project's caught secrets. One whose name a key has taken since, for another value, gets a new name.
pub(super) fn beside(policy: &Policy, known: &Known) -> Vec<CaughtSecret> {
    let clashes = |caught: &CaughtSecret| {
        let namesakes = || known.secrets.iter().filter(|secret| secret.name == caught.name);
        namesakes().next().is_some() && !namesakes().any(|secret| secret.value.expose() == caught.value)
    };
    let stored = kept(policy);
    if !stored.iter().any(clashes) {
        return stored;
    }
    Caught::update(&policy.places, |caught| {
        let mut secrets = std::mem::take(&mut caught.secrets);
        for secret in secrets.iter_mut().filter(|secret| clashes(secret)) {
            secret.name =
                caught.new_name(&secret.label, |name| known.secrets.iter().any(|key| key.name == name));
        }
        caught.secrets.clone_from(&secrets);
        secrets
    })
}

pub fn kept(policy: &Policy) -> Vec<CaughtSecret> {
    if policy.keeps(Kept::Caught) { Caught::load(&policy.places).secrets } else { Vec::new() }
}

/// The value that the mask of a caught secret stands for.
pub fn value_of(policy: &Policy, name: &str) -> Option<Secret> {
    kept(policy).into_iter().find(|secret| secret.name == name).map(|secret| Secret::new(secret.value))
}
