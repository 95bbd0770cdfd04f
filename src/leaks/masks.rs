//! Copies stored bytes with a mask in place of each secret that may be replaced.

use std::io::{self, Read, Write};

use super::finder::{Finder, Spot};
use crate::app::agents::conversations::Rewrite;
use crate::app::secrets::mask::marks::{CLOSING, OPENING};

pub struct Masks<'a, R, W> {
    finder: &'a Finder,
    rewrite: Rewrite,
    original: R,
    output: W,
    /// How much of the original has been dealt with.
    done: usize,
}

impl<'a, R: Read, W: Write> Masks<'a, R, W> {
    pub fn new(finder: &'a Finder, rewrite: Rewrite, original: R, output: W) -> Self {
        Self { finder, rewrite, original, output, done: 0 }
    }

    /// Spots must come in their order.
    pub fn put(&mut self, Spot { span, sighting, .. }: &Spot) -> io::Result<()> {
        if sighting.must_stay().is_some() {
            return Ok(());
        }
        io::copy(&mut self.original.by_ref().take((span.start - self.done) as u64), &mut self.output)?;
        io::copy(&mut self.original.by_ref().take(span.len() as u64), &mut io::sink())?;
        self.done = span.end;
        let mask = format!("{OPENING}:{}{CLOSING}", self.finder.name(&sighting.secret));
        let mask = if self.rewrite == Rewrite::SameLength { fitted(mask, span.len()) } else { mask };
        self.output.write_all(mask.as_bytes())
    }

    pub fn finish(mut self) -> io::Result<W> {
        io::copy(&mut self.original, &mut self.output)?;
        Ok(self.output)
    }
}

/// The most telling mask that fits, filled up with spaces.
fn fitted(mask: String, length: usize) -> String {
    let fitting = [mask, [OPENING, CLOSING].concat()].into_iter().find(|mask| mask.len() <= length);
    fitting.map_or_else(|| "*".repeat(length), |mask| mask.clone() + &" ".repeat(length - mask.len()))
}
