//! Searches and rewrites one SQLite database.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, Row};
use serde_json::Value;

use super::finder::{Finder, Spot};
use super::masks::Masks;
use crate::app::agents::conversations::{Rewrite, RoleOf};
use crate::app::agents::json;
use crate::app::store::files;

pub struct Database<'a> {
    pub finder: &'a Finder,
    pub path: &'a Path,
    pub tables: &'a [&'a str],
    pub role_of: RoleOf,
}

/// A text in a row, with its spots.
struct Cell<'a> {
    row: i64,
    column: &'a str,
    text: &'a [u8],
    spots: Vec<Spot>,
}

impl Database<'_> {
    pub fn search(&self, found: &mut dyn FnMut(Spot)) -> Result<()> {
        // Opening a FIFO would hang.
        drop(files::open(self.path)?);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(self.address_for_reading(), flags).map_err(plainly)?;
        let tables = self.tables_in(&connection).map_err(plainly)?;
        ensure!(
            !tables.is_empty(),
            "it has none of the tables that hold conversations, so it wasn't searched"
        );
        // Damage in one table must not hide the others.
        let search =
            |table| self.each_cell(&connection, table, |cell| cell.spots.into_iter().for_each(&mut *found));
        Vec::from_iter(tables.into_iter().map(search)).into_iter().collect::<Result<(), _>>().map_err(plainly)
    }

    /// Even a reader makes and changes files beside a database, unless it is told not to.
    fn address_for_reading(&self) -> String {
        let has = |suffix: &str| {
            let mut name = self.path.as_os_str().to_owned();
            name.push(suffix);
            Path::new(&name).exists()
        };
        let option = match (has("-wal") || has("-journal"), has("-shm")) {
            (false, _) => "immutable=1",
            (true, true) => "readonly_shm=1",
            (true, false) => "mode=ro",
        };
        format!(
            "file:{}?{option}",
            percent_encode(self.path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC)
        )
    }

    /// Changes all rows in one transaction. False, with no change, while another program has the database open.
    pub fn scrub(&self) -> Result<bool> {
        let modified = self.path.metadata()?.modified()?;
        match self.update() {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => return Ok(false),
            other => other.map_err(plainly)?,
        }
        File::open(self.path)?.set_modified(modified)?;
        Ok(true)
    }

    fn update(&self) -> rusqlite::Result<()> {
        let connection = Connection::open_with_flags(self.path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(Duration::ZERO)?;
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")?;
        for table in self.tables_in(&connection)? {
            let mut changes = Vec::new();
            self.each_cell(&connection, table, |cell| {
                changes.push((cell.row, quoted(cell.column), self.masked(&cell)))
            })?;
            for (row, column, text) in &changes {
                let update = format!("UPDATE {table} SET {column} = CAST(? AS TEXT) WHERE rowid = ?");
                connection.execute(&update, (text, row))?;
            }
            // A full-text index keeps the words of a row's earlier text.
            let is_index = "SELECT count(*) FROM sqlite_master WHERE name = ? AND sql LIKE '%USING fts%'";
            if !changes.is_empty() && connection.query_row(is_index, [table], |row| row.get(0))? {
                connection.execute_batch(&format!("INSERT INTO {table}({table}) VALUES('rebuild')"))?;
            }
        }
        // So do the file's unused pages.
        connection.execute_batch("COMMIT; VACUUM")?;
        connection.close().map_err(|(_, error)| error)
    }

    fn masked(&self, cell: &Cell) -> Vec<u8> {
        let mut masks = Masks::new(self.finder, Rewrite::Freely, cell.text, Vec::new());
        let masked = cell.spots.iter().try_for_each(|spot| masks.put(spot)).and_then(|()| masks.finish());
        masked.expect("memory can be read and written")
    }

    fn tables_in(&self, connection: &Connection) -> rusqlite::Result<Vec<&str>> {
        let mut statement = connection.prepare("SELECT name FROM sqlite_master WHERE type = 'table'")?;
        let present: Vec<String> = statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(self.tables.iter().copied().filter(|table| present.iter().any(|name| name == table)).collect())
    }

    /// Visits the cells that hold a secret.
    fn each_cell(
        &self,
        connection: &Connection,
        table: &str,
        mut visit: impl FnMut(Cell),
    ) -> rusqlite::Result<()> {
        let mut statement = connection.prepare(&format!("SELECT rowid, * FROM {table}"))?;
        let columns = Vec::from_iter(statement.column_names().map(String::from));
        let (mut rows, mut scratch) = (statement.query([])?, Vec::new());
        while let Some(row) = rows.next()? {
            for (index, column) in columns.iter().enumerate() {
                let ValueRef::Text(text) = row.get_ref(index)? else { continue };
                // A text that isn't JSON may mean its backslashes.
                let is_suspect = !text.starts_with(b"{") && text.contains(&b'\\');
                if is_suspect || self.finder.may_be_in(text, &mut scratch) {
                    let spots = self.spots_in(text, &as_record(row, &columns)?, [table, column]);
                    if !spots.is_empty() {
                        visit(Cell { row: row.get(0)?, column, text, spots });
                    }
                }
            }
        }
        Ok(())
    }

    fn spots_in(&self, text: &[u8], record: &Value, field: [&str; 2]) -> Vec<Spot> {
        let mut spots = Vec::new();
        if record[field[1]].is_string() {
            let found = &mut |spot: Spot| spots.push(spot.in_record(record));
            self.finder.in_text(text, (self.role_of)(record, &field), found).expect("memory can be read");
        } else {
            self.finder.in_json(text, record, &field, self.role_of, &mut |spot| spots.push(spot));
        }
        spots
    }
}

/// The row as an object, with the JSON in its cells parsed.
fn as_record(row: &Row, columns: &[String]) -> rusqlite::Result<Value> {
    let field = |(index, column): (usize, &String)| {
        let value = match row.get_ref(index)? {
            ValueRef::Integer(number) => number.into(),
            ValueRef::Text(text) => json::parse_value(text)
                .ok()
                .filter(|value| value.is_object() || value.is_array())
                .unwrap_or_else(|| String::from_utf8_lossy(text).into()),
            _ => Value::Null,
        };
        Ok((column.clone(), value))
    };
    columns.iter().enumerate().map(field).collect()
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// SQLite's own message can quote what the file holds.
fn plainly(error: rusqlite::Error) -> anyhow::Error {
    match error.sqlite_error() {
        Some(code) => anyhow!("SQLite can't use it ({code})"),
        None => anyhow!("SQLite can't use it"),
    }
}
