//! Whether a call saves a mask or a view where a secret belongs.

use std::path::{Path, PathBuf};

use super::case::Case;
use super::effects::Action;
use super::rule::Harm;
use super::{content, patches};
use crate::app::guard::overwrite;
use crate::app::outcome::Objection;
use crate::app::secrets::mask::marks;
use crate::app::shell::{Fact, Output};

pub fn saved(case: &Case) -> Vec<Harm> {
    if !case.call.is_local() {
        return Vec::new();
    }
    let judge = |(path, text, appends): (PathBuf, String, bool)| {
        let Some(found) = overwrite::saved_mask(case.line.scope, &path, &text, appends) else {
            return (has_mask(&text) && case.line.is_secret_file(&path)).then(|| case.harm_to(&path));
        };
        let Objection { grounds, path, key, detail, .. } = found;
        Some(Harm { detail, path, key, grounds: Some(grounds) })
    };
    let patched = patches::of(case).into_iter().map(|patched| (patched.file, patched.added, true));
    let written = written_texts(case).into_iter().chain(patched).filter_map(judge);
    written.chain(passed_on(case).map(|path| case.harm_to(&path))).collect()
}

fn has_mask(text: &str) -> bool {
    marks::find(text).next().is_some()
}

fn spells_mask(case: &Case) -> bool {
    case.call.args.iter().chain(case.call.stdin()).any(|arg| has_mask(&arg.text))
}

/// Each file that the call writes itself, the text, and whether that comes on top of what is there.
fn written_texts(case: &Case) -> Vec<(PathBuf, String, bool)> {
    let call = case.call;
    if call.wraps || !spells_mask(case) {
        return Vec::new();
    }
    let mut texts = Vec::new();
    if let (Output::File(file), Some(text)) = (&call.output, call.printed()) {
        texts.push((file.path.to_path_buf(), text, file.append));
    }
    for effect in case.effects() {
        let text = match effect.action {
            Action::Overwrite | Action::Append if call.program == "tee" => call.printed(),
            Action::Edit => Some(call.args.iter().map(|script| added_by(&script.text)).collect()),
            _ => None,
        };
        texts.extend(text.map(|text| (call.path(&effect.file), text, effect.action != Action::Overwrite)));
    }
    texts
}

/// What a script such as `s/old/new/` or `/old/a new` puts into a file.
fn added_by(script: &str) -> &str {
    script.rsplit(['/', '|', '#']).nth(usize::from(script.starts_with('s'))).unwrap_or_default()
}

/// The secret file that masks reach through pipes, variables, other files or a one-liner.
fn passed_on(case: &Case) -> Option<PathBuf> {
    if case.facts.has(Fact::Code) && spells_mask(case) {
        let later = (case.id + 1..case.line.calls.len()).map(|id| Case::new(case.line, id));
        let appended = |later: Case| {
            let effect = later.effects().find(|effect| effect.action == Action::Append)?;
            Some(later.call.path(&effect.file))
        };
        return later
            .filter(|later| later.call.program.is_empty())
            .filter_map(appended)
            .find(|path| case.line.is_secret_file(path));
    }
    if matches!(case.call.output, Output::Terminal | Output::Discarded) {
        return None;
    }
    let stored = || case.destination().stored.as_deref();
    if case.is("cc-redact view|mask").is_some() || (spells_mask(case) && case.call.printed().is_some()) {
        return stored().map(Path::to_owned);
    }
    // A new file may well start as a template with placeholders.
    let prints = case.effects().any(|effect| effect.action == Action::Print);
    let target = prints.then(stored)?.filter(|target| target.exists())?;
    let holds_mask = |file: &PathBuf| content::text(case, file).is_some_and(|text| has_mask(&text));
    case.printed_files().iter().any(holds_mask).then(|| target.to_owned())
}
