//! The upload rule, for a tool that sends or publishes files.

use std::path::Path;

use super::commands;
use crate::app::outcome::{Objection, grounds};
use crate::app::policy::walk;
use crate::app::secrets::Scope;
use crate::app::store::files;

/// The settings loosen it as they do the shell's.
pub fn judge(scope: &Scope, path: &Path) -> Option<Objection> {
    let mut objection = secret_in(scope, path)?;
    objection.grounds.level =
        objection.grounds.level.min(commands::level_of(scope.policy, "send-upload", path)?);
    Some(objection)
}

fn secret_in(scope: &Scope, path: &Path) -> Option<Objection> {
    let protected = match path.is_dir() {
        true => walk::survey(scope.policy, path).protected.into_iter().next(),
        false => (path.exists() && scope.policy.protection(path).is_some()).then(|| path.to_owned()),
    };
    if let Some(file) = protected {
        return Some(grounds::SEND_PROTECTED.at(&file));
    }
    let bytes = files::read(path).ok()?;
    if let Some(key) = scope.keys_in(&bytes).into_iter().next() {
        return Some(grounds::SEND_SECRET.at(path).with_key(key));
    }
    Some(grounds::SEND_TOKEN.at(path).with_key(scope.shapes_in(&bytes).into_iter().next()?))
}
