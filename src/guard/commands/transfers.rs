//! Programs that copy, pack or upload files.

use super::effects::{Action, Effects, input_file};
use crate::app::shell::{Arg, Call, Fact, Facts, Host, fits};

pub fn add(call: &Call, facts: &Facts, effects: &mut Effects) {
    for entry in &facts.entries {
        let operands = facts.operands(entry);
        match (entry.fact, entry.words) {
            (Fact::Copies, _) => copy(call, facts, operands, effects),
            (Fact::Syncs, _) => sync(call, facts, operands, effects),
            (Fact::Packs, _) => {
                let to = facts.files(entry).pop().filter(|to| to.text != "-");
                effects.add(Action::Archive { to }, operands.iter().skip(1).copied());
            }
            (Fact::Uploads, _) => {
                // As in `-F name=@file`.
                let file = |value: &Arg| {
                    value.text.split_once("=@").map_or(value.clone(), |(_, file)| value.with_text(file))
                };
                effects.add(Action::Upload, &Vec::from_iter(facts.files(entry).iter().map(file)));
            }
            (Fact::Syntax, "tar") => tar(facts, effects),
            (Fact::Syntax, "unzip") => {
                let (from, here) = (operands.first().map(|&archive| archive.clone()), Arg::literal("."));
                effects.add(Action::Unpack { from }, [facts.options.value("-d").unwrap_or(&here)]);
            }
            (Fact::Syntax, "httpie") => {
                let file = |arg: &Arg| Some(arg.with_text(arg.text.split_once('@')?.1));
                effects.add(Action::Upload, &Vec::from_iter(facts.args.iter().filter_map(file)));
            }
            _ => {}
        }
    }
    effects.add(Action::Upload, &Vec::from_iter(facts.values(Fact::BodyOrFile).filter_map(file_in_body)));
    effects.add(Action::Upload, &input_file(call).filter(|_| sends_stdin(call, facts)));
}

/// Whether what comes on stdin leaves this machine.
pub fn sends_stdin(call: &Call, facts: &Facts) -> bool {
    let takes_stdin = |arg: &Arg| fits("-|*@-|*<-|*/dev/stdin", &arg.text);
    facts.has(Fact::SendsInput)
        || (facts.has(Fact::StoresInput) && call.host == Host::Remote)
        || (facts.has(Fact::BodyOrFile)
            && call.args.iter().any(takes_stdin)
            && !facts.options.has("-K --config"))
}

fn copy(call: &Call, facts: &Facts, operands: &[&Arg], effects: &mut Effects) {
    let (to, files) = match (facts.values(Fact::Copies).last(), operands.split_last()) {
        (Some(folder), _) => (folder.with_text(format!("{}/", folder.text)), operands),
        (None, Some((to, files))) => ((*to).clone(), files),
        (None, None) => return,
    };
    let action = Action::Copy {
        to,
        moves: facts.is(Fact::Moves),
        clobbers: !facts.is(Fact::Keeps) && !call.waits_for_answer(facts),
    };
    effects.add(action, files.iter().copied());
}

pub fn is_remote(place: &Arg) -> bool {
    place.text.split_once(':').is_some_and(|(host, _)| !host.contains('/') || !host.starts_with(['/', '.']))
}

fn sync(call: &Call, facts: &Facts, operands: &[&Arg], effects: &mut Effects) {
    let Some((to, files)) = operands.split_last() else { return };
    if facts.args.iter().any(|arg| fits("--delete*|--del", &arg.text)) && !files.is_empty() {
        // Without a final slash, rsync mirrors into a folder of the source's name.
        let name = |file: &&Arg| {
            file.text.rsplit(['/', ':']).next().filter(|_| facts.name == "rsync").map(str::to_owned)
        };
        let folders =
            files.iter().map(|file| to.with_text(format!("{}/{}", to.text, name(file).unwrap_or_default())));
        effects.add(Action::Mirror, &Vec::from_iter(folders));
    }
    if is_remote(to) {
        effects.add(Action::Upload, files.iter().copied().filter(|file| !is_remote(file)));
    } else {
        copy(call, facts, operands, effects);
    }
}

fn tar(facts: &Facts, effects: &mut Effects) {
    // In `tar czf`, the first word is options without their dash.
    let mut args = facts.args.to_vec();
    if let Some(first) = args.first_mut().filter(|first| !first.text.starts_with('-')) {
        first.text.insert(0, '-');
    }
    let options = facts.read(&args);
    let archive = options.value("-f --file").filter(|file| file.text != "-").cloned();
    if options.has("-x --extract") && !options.has("-k --keep-old-files --skip-old-files -O --to-stdout") {
        let here = Arg::literal(".");
        return effects
            .add(Action::Unpack { from: archive }, [options.value("-C --directory").unwrap_or(&here)]);
    }
    if !options.has("-c --create -r --append -u") {
        return;
    }
    let within = |file: &&Arg| match options.value("-C --directory") {
        Some(folder) if !file.text.starts_with('/') => {
            file.with_text(format!("{}/{}", folder.text, file.text))
        }
        _ => (*file).clone(),
    };
    effects.add(Action::Archive { to: archive }, &Vec::from_iter(options.operands.iter().map(within)));
}

/// The file in `@file`, `name@file`, `name=@file;type=text/plain` or `name=<file`.
fn file_in_body(body: &Arg) -> Option<Arg> {
    let (name, file) = body.text.split_once(['@', '<'])?;
    let file = file.split(';').next()?.trim_matches('"');
    (!name.trim_end_matches('=').contains(['=', '{', ' '])).then(|| body.with_text(file))
}

/// Whether the call's `--exclude` options leave out a file, given by its path inside the folder.
pub fn excludes(facts: &Facts, inside: &std::path::Path) -> bool {
    let leaves_out = |pattern: &Arg| {
        let pattern = pattern.text.trim_start_matches("- ").trim_start_matches("./").trim_matches('/');
        let Ok(pattern) = glob::Pattern::new(pattern.trim_start_matches("**/")) else { return false };
        inside.ancestors().any(|path| pattern.matches_path(path))
            || inside.iter().any(|name| pattern.matches_path(name.as_ref()))
    };
    // A list in a file, such as .gitignore, is trusted to cover them.
    facts.options.has("--exclude-from --files-from --exclude-vcs-ignores")
        || facts
            .values(Fact::Excludes)
            .any(|pattern| pattern.text.ends_with(".gitignore") || leaves_out(pattern))
}
