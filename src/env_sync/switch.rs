//! Changes the `[env-sync]` table of the user's config, and keeps the rest of the file.

use anyhow::{Context, Result};
use toml_edit::{Item, Value};

use crate::app::places::Places;
use crate::app::policy::edit_settings;

pub fn save(places: &Places, key: &str, value: impl Into<Value>) -> Result<()> {
    edit_settings(places, &places.user_config(), 0o600, |settings| {
        let table = settings.entry("env-sync").or_insert(toml_edit::table()).as_table_like_mut();
        let (table, mut value) = (table.context("`env-sync` isn't a table")?, value.into());
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(key, Item::Value(value))),
        }
        Ok(())
    })
}
