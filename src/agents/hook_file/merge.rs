//! Puts our hooks into the text of a settings file, and takes them out.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::document::{Document, Listed, elements, member};
use super::splice::{self, Layout, Splice};
use super::{Author, Group, Hooks};

/// The containers that were empty until we filled them, each with the blanks that it held.
/// Their names are `""` for the whole document, `"/hooks"` and `"/hooks/EVENT"`.
pub type Blanks = BTreeMap<String, String>;

/// Adds the hooks that are lacking, and drops those of an earlier install or of the npm package.
pub fn add(text: &str, hooks: &dyn Hooks, blanks: &mut Blanks) -> Result<String> {
    let groups = hooks.groups();
    let mut text = text.to_owned();
    for group in &groups {
        let document = Document::parse(&text, hooks.client())?;
        if !document.hooks().iter().any(|listed| group.is_listed_as(listed)) {
            text = splice::apply(&text, vec![append(&document, group, blanks)]);
        }
    }
    let document = Document::parse(&text, hooks.client())?;
    let listed = document.hooks();
    let current = groups.iter().filter_map(|group| listed.iter().find(|listed| group.is_listed_as(listed)));
    let current: Vec<usize> = current.map(|listed| listed.start).collect();
    let is_stale = |listed: &Listed| {
        matches!(hooks.author(listed.command), Author::Installed | Author::Npm)
            && !current.contains(&listed.start)
    };
    Ok(without(&document, is_stale, blanks).unwrap_or(text))
}

/// The text without the hooks that `install` wrote, or `None` if they were all there is to it.
pub fn remove(document: &Document, hooks: &dyn Hooks, blanks: &Blanks) -> Option<String> {
    without(document, |listed| hooks.author(listed.command) == Author::Installed, blanks)
}

impl Group {
    pub fn is_listed_as(&self, listed: &Listed) -> bool {
        let [hook] = &self.hooks;
        (listed.event, listed.matcher, listed.command) == (self.event, self.matcher, &hook.command)
            && (listed.blocks_on_failure || hook.on_failure.is_none())
            && (listed.has_args || hook.args.is_none())
    }
}

/// Adds a group to the innermost container that is there already.
fn append(document: &Document, group: &Group, blanks: &mut Blanks) -> Splice {
    let layout = Layout::of(document.text, &document.root);
    let hooks = member(&document.root, "hooks");
    let (name, container, splice) = match (hooks, hooks.and_then(|hooks| member(hooks, group.event))) {
        (_, Some(list)) => (format!("/hooks/{}", group.event), list, layout.append(list, None, group)),
        (Some(hooks), None) => {
            ("/hooks".to_owned(), hooks, layout.append(hooks, Some(group.event), &[group]))
        }
        (None, None) => {
            let events = BTreeMap::from([(group.event, [group])]);
            (String::new(), &document.root, layout.append(&document.root, Some("hooks"), &events))
        }
    };
    if splice::items(container).is_empty() {
        blanks.insert(name, document.text[splice::inside(container)].to_owned());
    }
    splice
}

fn without(document: &Document, is_doomed: impl Fn(&Listed) -> bool, blanks: &Blanks) -> Option<String> {
    let doomed =
        document.hooks().iter().filter(|listed| is_doomed(listed)).map(|listed| listed.start).collect();
    let mut pruner = Pruner { doomed, blanks, splices: Vec::new() };
    (!pruner.prune(&document.root, "")).then(|| splice::apply(document.text, pruner.splices))
}

/// Cuts out hooks, and with them the containers that were made to hold them.
struct Pruner<'a> {
    doomed: HashSet<usize>,
    blanks: &'a Blanks,
    splices: Vec<Splice>,
}

impl Pruner<'_> {
    /// Prunes the document, its `hooks` or an event's list. True if the container itself is to go.
    fn prune(&mut self, container: &Value, name: &str) -> bool {
        let doomed: Vec<bool> = match container {
            Value::Object(object) => (object.properties.iter())
                .map(|property| {
                    let key = property.name.as_str();
                    (name == "/hooks" || key == "hooks")
                        && self.prune(&property.value, &format!("{name}/{key}"))
                })
                .collect(),
            _ => elements(container).iter().map(|group| self.prune_group(group)).collect(),
        };
        if !self.cut_unless_all(container, &doomed) {
            return false;
        }
        let restored = self
            .blanks
            .get(name)
            .map(|blank| Splice { span: splice::inside(container), text: blank.clone() });
        let goes = restored.is_none();
        self.splices.extend(restored);
        goes
    }

    fn prune_group(&mut self, group: &Value) -> bool {
        member(group, "hooks").is_some_and(|hooks| {
            let doomed: Vec<bool> =
                elements(hooks).iter().map(|hook| self.doomed.contains(&hook.start())).collect();
            self.cut_unless_all(hooks, &doomed)
        })
    }

    /// Cuts out the doomed items, or returns true if that would leave none.
    fn cut_unless_all(&mut self, container: &Value, doomed: &[bool]) -> bool {
        let all = !doomed.is_empty() && !doomed.contains(&false);
        if !all {
            self.splices.extend(splice::cut(&splice::items(container), doomed));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use serde_json::{Value, json};

    use super::*;
    use crate::app::agents::claude::settings::hooks::Launcher;

    const LAUNCHER: &Launcher = &Launcher::At("/opt/bin/cc-redact");

    fn spell(value: &Value, rng: &mut Rng) -> String {
        let gap = |rng: &mut Rng| ["", "", " ", "\n", "\r\n\t", "\n\n    "][rng.usize(..6)];
        let (open, close, items): (_, _, Vec<_>) = match value {
            Value::Array(list) => ('[', ']', list.iter().map(|item| (String::new(), item)).collect()),
            Value::Object(map) => {
                ('{', '}', map.iter().map(|(key, item)| (format!("{key:?}:"), item)).collect())
            }
            scalar => return scalar.to_string(),
        };
        let items: Vec<String> = items
            .iter()
            .map(|(label, item)| format!("{}{label}{}{}", gap(rng), spell(item, rng), gap(rng)))
            .collect();
        format!("{open}{}{}{close}", items.join(","), gap(rng))
    }

    fn settings(rng: &mut Rng) -> Value {
        let hook = json!({"type": "command", "command": "./check é.sh"});
        let mut settings = json!({});
        for key in ["env", "hooks", "permissions"] {
            if rng.bool() {
                settings[key] = json!({});
            }
        }
        for event in ["Notification", "PreToolUse", "SessionEnd", "Stop"] {
            if rng.u8(..3) == 0 {
                let groups = (0..rng.usize(..3)).map(|_| json!({"hooks": vec![&hook; rng.usize(..3)]}));
                settings["hooks"][event] = groups.collect();
            }
        }
        settings
    }

    #[test]
    fn any_layout_comes_back_byte_for_byte() {
        let mut rng = Rng::with_seed(7);
        for _ in 0..300 {
            let original = spell(&settings(&mut rng), &mut rng);
            let mut blanks = Blanks::new();
            let installed = add(&original, LAUNCHER, &mut blanks).unwrap();
            let document = Document::parse(&installed, "").unwrap();
            let ours =
                document.hooks().iter().filter(|listed| listed.command == "/opt/bin/cc-redact").count();
            assert_eq!(ours, 7, "{installed}");
            assert_eq!(add(&installed, LAUNCHER, &mut blanks).unwrap(), installed);

            let moved = add(&installed, &Launcher::At("/new place/cc-redact"), &mut blanks).unwrap();
            assert!(!moved.contains("/opt/bin"), "{moved}");
            for text in [installed.as_str(), moved.as_str()] {
                assert_eq!(
                    remove(&Document::parse(text, "").unwrap(), LAUNCHER, &blanks).as_ref(),
                    Some(&original)
                );
            }
        }
    }
}
