//! Colour, on a terminal only and never under `NO_COLOR`.

use std::env;
use std::io::{self, IsTerminal};

#[derive(Clone, Copy)]
pub enum Tone {
    Good = 32,
    Warning = 33,
    Bad = 31,
}

impl Tone {
    /// The text in this tone, for standard output. Pad it first: the codes count as characters.
    pub fn paint(self, text: &str) -> String {
        let is_wanted = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && env::var_os("TERM").is_none_or(|term| term != "dumb");
        match is_wanted && io::stdout().is_terminal() {
            true => format!("\x1b[{}m{text}\x1b[0m", self as u8),
            false => text.to_owned(),
        }
    }
}

/// Lines the rows' cells up. A column that is empty in all rows is left out.
pub fn columns<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> impl Iterator<Item = String> {
    let rows = Vec::from_iter(rows);
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.into_iter().map(move |row| {
        let cells = row.iter().zip(widths).filter(|(_, width)| *width > 0);
        String::from_iter(
            cells.map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.chars().count())),
        )
        .trim_end()
        .to_owned()
    })
}
