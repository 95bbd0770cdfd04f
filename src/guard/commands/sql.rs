//! Finds the statement in SQL that destroys data.

use crate::app::shell::fits;

/// Names of databases that are made to be thrown away.
pub const TEST_DATABASE: &str = "*_test|test_*";

/// The kind of the first statement that would, for a message.
pub fn destructive(sql: &str) -> Option<&'static str> {
    let words = words(sql);
    let mut created = std::collections::BTreeSet::new();
    let (mut committed, mut pending, mut in_transaction) = (None, None, false);
    for statement in words.split(|word| *word == ";") {
        match statement.first().map(|verb| verb.to_ascii_lowercase()).as_deref() {
            Some("begin" | "start") => in_transaction = true,
            Some("rollback") if in_transaction => (pending, in_transaction) = (None, false),
            Some("commit" | "end") => (committed, in_transaction) = (committed.or(pending), false),
            Some("create") if !statement.iter().any(|word| fits("exists", word)) => {
                created.extend(subject(statement))
            }
            _ if subject(statement).is_some_and(|name| created.contains(name)) => {}
            _ if in_transaction => pending = pending.or(kind(statement)),
            _ => committed = committed.or(kind(statement)),
        }
    }
    committed.or(pending)
}

fn kind(mut statement: &[&str]) -> Option<&'static str> {
    if fits("with", statement.first()?) {
        statement = &statement[statement.iter().position(|word| fits("delete|update", word))?..];
    }
    let has = |keyword| statement.iter().any(|word| fits(keyword, word));
    let condition = statement.split(|word| fits("where", word)).nth(1);
    let takes_every_row = condition.is_none_or(|words| words.iter().all(|word| fits("1|true", word)))
        && !has("limit|using|join");
    let dropped = statement.windows(2).find(|pair| fits("drop", pair[0])).map(|pair| pair[1]);
    let is_for_tests = || subject(statement).is_some_and(|name| fits(TEST_DATABASE, name.trim_matches('"')));
    match statement.first()?.to_ascii_lowercase().as_str() {
        "drop" if fits("database", dropped?) && is_for_tests() => None,
        "drop" => dropped.filter(|what| !fits("temp|temporary", what)).map(|_| "DROP"),
        "truncate" if statement.len() > 1 => Some("TRUNCATE"),
        "delete" if statement.len() > 1 && takes_every_row => Some("DELETE without WHERE"),
        "update" if has("set") && takes_every_row => Some("UPDATE without WHERE"),
        "alter" => dropped
            .filter(|what| !fits("constraint|default|not|index|key|foreign|primary|check|identity", what))
            .map(|_| "DROP COLUMN"),
        _ => None,
    }
}

/// The table or database that a statement is about.
fn subject<'a>(statement: &[&'a str]) -> Option<&'a str> {
    statement
        .iter()
        .skip(1)
        .find(|word| !fits("temp|temporary|table|database|schema|if|exists|from", word))
        .copied()
}

/// Words and semicolons, without strings and comments.
fn words(mut sql: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] = [("'", "'"), ("--", "\n"), ("/*", "*/"), ("$$", "$$"), ("\\", "\n")];
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == crate::app::shell::UNKNOWN;
    let mut words = Vec::new();
    while let Some(first) = sql.chars().next() {
        if let Some((rest, end)) =
            SKIPPED.iter().find_map(|(start, end)| Some((sql.strip_prefix(start)?, end)))
        {
            sql = rest.split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        if let Some((name, rest)) = sql.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
            words.push(&sql[..name.len() + 2]);
            sql = rest;
            continue;
        }
        let length = if is_in_word(first) {
            sql.find(|c| !is_in_word(c)).unwrap_or(sql.len())
        } else {
            first.len_utf8()
        };
        words.extend((is_in_word(first) || first == ';').then_some(&sql[..length]));
        sql = &sql[length..];
    }
    words
}
