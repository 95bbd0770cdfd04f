//! Masks requests. Each one repeats the whole conversation, so what became of a text is remembered: that is
//! quick, and gives the same bytes every time, which the provider's prompt cache needs.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use foldhash::quality::RandomState;

use super::project::Project;
use super::refusal::Refusal;
use super::texts::{self, Text};
use crate::app::agents::json;
use crate::app::secrets::mask::threads;
use crate::app::secrets::{self, Scope};

/// Once this many bytes are remembered, texts that no request has repeated since the last time are forgotten.
const MOST_REMEMBERED: usize = 2 << 20;
/// Under these keys lie the commands and paths of tool calls. As for the hooks, they tell which files a result is from.
const NAMING_KEYS: [&str; 7] = ["command", "cmd", "arguments", "input", "file_path", "filePath", "path"];

/// A text's length and its hash, under a seed that only this process has.
type Digest = (usize, u64);

struct Seen {
    /// As a JSON string, where it differs from what came.
    masked: Option<String>,
    /// The `generation` whose secrets it was searched for.
    generation: u64,
}

pub struct History {
    pub project: Project,
    hasher: RandomState,
    recent: HashMap<Digest, Seen, RandomState>,
    older: HashMap<Digest, Seen, RandomState>,
    recent_bytes: usize,
    /// The secrets at the last request. Each time that one is added, a new generation starts.
    secrets: HashSet<Digest, RandomState>,
    generation: u64,
}

impl History {
    pub fn new(project: Project) -> Self {
        let (hasher, recent, older, secrets) = Default::default();
        Self { project, hasher, recent, older, recent_bytes: 0, secrets, generation: 0 }
    }

    /// The masked request, or `None` where it holds no secret.
    pub fn mask(&mut self, body: &[u8]) -> Result<Option<Vec<u8>>, Refusal> {
        let json = str::from_utf8(body).map_err(|_| Refusal::unreadable("isn't JSON in UTF-8"))?;
        let texts: Vec<_> = texts::find(json)?
            .into_iter()
            .map(|text| (self.digest(&json[text.span.clone()]), text))
            .collect();
        self.recall(&texts);
        self.search(json, &texts)?;

        let (mut masked, mut copied) = (Vec::new(), 0);
        for (digest, Text { span, .. }) in &texts {
            if let Some(text) = &self.recent[digest].masked {
                masked.reserve(body.len() - copied + text.len());
                masked.extend_from_slice(&body[copied..span.start]);
                masked.extend_from_slice(text.as_bytes());
                copied = span.end;
            }
        }
        Ok((copied > 0).then(|| {
            masked.extend_from_slice(&body[copied..]);
            masked
        }))
    }

    fn digest(&self, text: &str) -> Digest {
        (text.len(), self.hasher.hash_one(text))
    }

    /// Moves what is remembered of these texts into `recent`.
    fn recall(&mut self, texts: &[(Digest, Text)]) {
        if self.recent_bytes > MOST_REMEMBERED {
            (self.older, self.recent_bytes) = (std::mem::take(&mut self.recent), 0);
        }
        for (digest, _) in texts {
            if let Some(seen) = self.older.remove(digest) {
                self.remember(*digest, seen);
            }
        }
    }

    fn remember(&mut self, digest: Digest, seen: Seen) {
        self.recent_bytes += size_of::<(Digest, Seen)>() + seen.masked.as_ref().map_or(0, String::len);
        self.recent.insert(digest, seen);
    }

    /// Masks the texts that are new, and searches the old ones again if a secret is new.
    fn search(&mut self, json: &str, texts: &[(Digest, Text)]) -> Result<(), Refusal> {
        let mut listed = HashSet::<_, RandomState>::default();
        let distinct = texts.iter().filter(|(digest, _)| listed.insert(*digest));
        let (old, mut due): (Vec<_>, Vec<_>) =
            distinct.partition(|(digest, _)| self.recent.contains_key(digest));
        let string = |text: &Text| &json[text.span.clone()];
        // Only so many words of a command count, and the latest calls matter most.
        let calls = due.iter().rev().filter(|(_, text)| NAMING_KEYS.contains(&text.key));
        let calls = calls.map(|(_, call)| decoded(string(call))).collect::<Result<Vec<_>, _>>()?.join("\n");
        let look = || {
            let policy = self.project.look();
            let named = secrets::named_in_command(&policy, &calls);
            secrets::remember(&policy, &named);
            (policy, named)
        };
        let decode = || due.iter().map(|(_, text)| decoded(string(text))).collect::<Result<Vec<_>, _>>();
        let size = due.iter().map(|(_, text)| text.span.len()).sum();
        let ((policy, named), plain) = threads::both(look, decode, size);
        let mut plain = plain?;

        let scope = Scope::new(&policy, named).after(&calls).showing(&plain);
        let secrets: HashSet<_, _> =
            scope.known().secrets.iter().map(|secret| self.digest(secret.value.expose())).collect();
        self.generation += u64::from(!secrets.is_subset(&self.secrets));
        self.secrets = secrets;

        // Starting from the masked text keeps each mask as it is, also when its secret has gone since.
        for entry @ (digest, text) in old {
            let seen = &self.recent[digest];
            if seen.generation != self.generation {
                plain.push(decoded(seen.masked.as_deref().unwrap_or(string(text)))?);
                due.push(entry);
            }
        }
        let mut changed: HashMap<usize, String> = self.project.mask(&scope, &plain).into_iter().collect();
        for (index, (digest, _)) in due.into_iter().enumerate() {
            let masked = changed.remove(&index).map(|text| serde_json::Value::from(text).to_string());
            let masked = masked.or_else(|| self.recent.remove(digest)?.masked);
            self.remember(*digest, Seen { masked, generation: self.generation });
        }
        Ok(())
    }
}

fn decoded(string: &str) -> Result<String, Refusal> {
    let text = serde_json::from_str(string)
        .or_else(|_| serde_json::from_str(&json::without_lone_surrogates(string)));
    text.map_err(|_| Refusal::unreadable("has a string that isn't valid JSON"))
}
