//! Whether appended text would run on from a protected file's last value. The agent can't see the missing newline.

use std::path::PathBuf;

use super::case::Case;
use super::content::text_on_disk;
use super::effects::Action;
use super::rule::Harm;
use crate::app::shell::Output;

pub fn joined_to_last_line(case: &Case) -> Vec<Harm> {
    let is_left_open = |path: &PathBuf| {
        let is_open = |text: String| !text.is_empty() && !text.ends_with(['\n', '\r']);
        text_on_disk(case, path).is_some_and(is_open)
            && !case.earlier().any(|earlier| appended_to(&earlier).contains(path))
    };
    let starts_a_line = |text: String| text.is_empty() || text.starts_with(['\n', '\r']);
    let joins = |path: &PathBuf| {
        case.is_protected(path) && is_left_open(path) && !case.call.printed().is_some_and(starts_a_line)
    };
    appended_to(case).into_iter().filter(joins).map(|path| case.harm_to(&path)).collect()
}

/// The files that get the call's output at their end.
fn appended_to(case: &Case) -> Vec<PathBuf> {
    let call = case.call;
    match &call.output {
        _ if !call.is_local() || call.wraps || call.program.is_empty() => Vec::new(),
        Output::File(file) if file.append => vec![file.path.to_path_buf()],
        _ if call.program == "tee" => {
            let appends = case.effects().filter(|effect| effect.action == Action::Append);
            appends.map(|effect| call.path(&effect.file)).collect()
        }
        _ => Vec::new(),
    }
}
