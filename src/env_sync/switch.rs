//! Changes the `[env-sync]` table of the user's config, and keeps the rest of the file.

use std::io::ErrorKind;

use anyhow::{Context, Result, anyhow};
use toml_edit::{DocumentMut, Item, Value};

use crate::app::places::Places;
use crate::app::store::files;

pub fn save(places: &Places, key: &str, value: impl Into<Value>) -> Result<()> {
    let path = places.user_config();
    let name = places.display(&path);
    let text = match files::read_text(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        other => other.with_context(|| format!("{name} can't be read"))?,
    };
    // The parser's error quotes the file.
    let mut document: DocumentMut = text
        .parse()
        .map_err(|_| anyhow!("{name} isn't valid TOML, so it is left as it is. Repair it first"))?;
    let table = document.entry("env-sync").or_insert(toml_edit::table()).as_table_like_mut();
    let table =
        table.with_context(|| format!("`env-sync` in {name} isn't a table, so the file is left as it is"))?;
    let mut value = value.into();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
    files::create_private_dir(&path.with_file_name(""))
        .and_then(|()| files::write_atomic(&path, document.to_string().as_bytes(), 0o600))
        .with_context(|| format!("{name} can't be written"))
}
