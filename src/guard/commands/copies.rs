//! Where the files that a call copies or moves end up.

use std::path::{Path, PathBuf};

use super::case::Case;
use super::effects::Action;
use crate::app::shell;

pub struct Copied {
    pub from: PathBuf,
    pub to: PathBuf,
    pub moves: bool,
    pub clobbers: bool,
}

pub fn of(case: &Case) -> Vec<Copied> {
    let mut copies = Vec::new();
    for effect in case.effects().filter(|_| case.call.is_local()) {
        let Action::Copy { to, moves, clobbers } = &effect.action else { continue };
        let target = case.call.path(to);
        let takes_content = effect.file.text.ends_with("/.")
            || (case.call.program == "rsync" && effect.file.text.ends_with('/'));
        let is_folder = to.text.ends_with('/')
            || target.ends_with(shell::UNKNOWN.to_string())
            || target.is_dir()
            || is_made_folder(case, &target);
        for from in case.paths(&effect.file) {
            let name = from.file_name().filter(|_| is_folder && !takes_content);
            let to = name.map_or(target.clone(), |name| target.join(name));
            copies.push(Copied { from, to, moves: *moves, clobbers: *clobbers });
        }
    }
    copies
}

fn is_made_folder(case: &Case, path: &Path) -> bool {
    case.line.calls[..case.id].iter().any(|call| match call.program.as_str() {
        "mkdir" => call.args.iter().any(|arg| call.path(arg).starts_with(path)),
        "mktemp" => call.options("").has("-d") && call.printed().is_some_and(|made| path == Path::new(&made)),
        _ => false,
    })
}
