//! django-environ's `env.int("X")`, and the `config("X")` of python-decouple and Starlette.

use std::collections::HashSet;

use super::piece::{Piece, Source};
use super::{Read, declared};
use crate::app::names::is_in;

const METHODS: &str = "str unicode bytes bool int float json list tuple dict url path get_value";
/// Methods that have a variable of their own, for a call that names none.
const URL_METHODS: [(&str, &str); 5] = [
    ("db db_url", "DATABASE_URL"),
    ("cache cache_url", "CACHE_URL"),
    ("email email_url", "EMAIL_URL"),
    ("search_url", "SEARCH_URL"),
    ("channels channels_url", "CHANNELS_URL"),
];
/// In the place of a default, these are the type to convert to.
const CASTS: &str = "str bool int float list tuple dict";
/// Each name costs a search of the text.
const MOST_NAMES: usize = 8;

pub fn read(source: &Source, found: &mut Vec<Read>) {
    let file = source.whole();
    // `env` is often imported from another file of the settings.
    let mut names = vec!["env"];
    let mut with_default = HashSet::new();
    for line in file.split("\n") {
        let made = || line.skip(line.word().len()).strip("=");
        if let Some(scheme) =
            made().and_then(|made| made.calls("Env").chain(made.calls("FileAwareEnv")).next())
        {
            names.push(line.word());
            // As in `Env(DEBUG=(bool, False))`.
            with_default.extend(
                scheme.items("=").filter(|(_, kind)| kind.text.starts_with('(')).map(|(name, _)| name),
            );
        } else if matches!(line.word(), "from" | "import")
            && (line.has("decouple") || line.has("starlette.config"))
        {
            let renamed = line.after_each("config").find_map(|(_, after)| after.strip("as "));
            names.push(renamed.map_or("config", Piece::word));
        }
    }
    names.retain(|name| !name.is_empty());
    names.sort_unstable();
    names.dedup();
    for name in names.into_iter().take(MOST_NAMES) {
        let prefix = file.after_each(name).find_map(|(_, after)| after.strip(".prefix")?.strip("="));
        let Some(prefix) = prefix.map_or(Some(""), Piece::first_literal) else { continue };
        for (start, after) in file.after_each(name) {
            let is_method = start.before().ends_with('.') && !start.before().ends_with("decouple.");
            if let Some((variable, at, has_default)) = call(after).filter(|_| !is_method) {
                found.push(declared(
                    format!("{prefix}{variable}"),
                    at,
                    has_default || with_default.contains(variable),
                ));
            }
        }
    }
}

/// The variable of `("X", …)` or `.int("X", …)`, where it stands, and whether the call gives a default.
fn call(after: Piece<'_>) -> Option<(&str, usize, bool)> {
    let method = after.strip(".").unwrap_or(after);
    let own = URL_METHODS.iter().find(|(methods, _)| is_in(&[methods], method.word()));
    if !(method.word().is_empty() || own.is_some() || is_in(&[METHODS], method.word())) {
        return None;
    }
    let arguments = method.skip(method.word().len()).inside("(")?;
    let mut unnamed = arguments.items("=").filter(|(name, _)| name.is_empty()).map(|(_, value)| value);
    let (variable, at) = match unnamed.next().or_else(|| arguments.item("var", "=")) {
        Some(first) => (first.literal()?, first.at),
        None => (own?.1, after.at),
    };
    let has_default =
        arguments.item("default", "=").is_some() || unnamed.any(|value| !is_in(&[CASTS], value.text));
    Some((variable, at, has_default))
}
