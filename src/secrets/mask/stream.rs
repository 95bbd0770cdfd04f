//! Masks a stream of any length in a fixed amount of memory.

use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::thread;

use super::key_blocks::LONGEST_BLOCK;
use super::{Hit, Masker, pieces};

/// Each half stays in a core's cache while the finders pass over it.
const WINDOW: usize = 1 << 20;
/// Less than this isn't worth a second thread.
const SMALLEST_SHARE: usize = 128 << 10;
const THREAD_STACK: usize = 256 << 10;
/// Kept in view on both sides of what is written, so that no secret is cut by the window's edge.
const CONTEXT: usize = LONGEST_BLOCK;

impl Masker {
    /// `has_more` waits a moment for input. When none comes, the whole lines so far are written.
    pub fn stream(
        &self,
        mut input: impl Read,
        mut output: impl Write,
        mut has_more: impl FnMut() -> bool,
    ) -> io::Result<()> {
        let mut window = vec![0; WINDOW];
        let (mut written, mut filled) = (0, 0);
        loop {
            let count = match input.read(&mut window[filled..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            filled += count;
            let ready = match count {
                0 => filled,
                _ if filled == WINDOW => WINDOW - CONTEXT,
                _ if has_more() => continue,
                _ => memchr::memrchr(b'\n', &window[..filled]).map_or(0, |newline| newline + 1),
            };
            if ready > written {
                for (end, hits) in self.find_in_halves(&window[..filled], written..ready) {
                    written = write_masked(&window, written..end.max(written), hits, &mut output)?;
                }
                output.flush()?;
            }
            if count == 0 {
                return Ok(());
            }
            let dropped = written.saturating_sub(CONTEXT);
            window.copy_within(dropped..filled, 0);
            (written, filled) = (written - dropped, filled - dropped);
        }
    }

    /// The end of each half of the range, with the hits in and around it.
    fn find_in_halves(&self, text: &[u8], range: Range<usize>) -> Vec<(usize, Vec<Hit<'_>>)> {
        let find_around = |part: Range<usize>| {
            let start = part.start.saturating_sub(CONTEXT);
            let mut hits = self.find(&text[start..text.len().min(part.end + CONTEXT)]);
            hits.iter_mut().for_each(|Hit { span, .. }| *span = span.start + start..span.end + start);
            (part.end, hits)
        };
        if range.len() < 2 * SMALLEST_SHARE {
            return vec![find_around(range)];
        }
        let middle = range.start.midpoint(range.end);
        thread::scope(|scope| {
            let second = || find_around(middle..range.end);
            let helper = thread::Builder::new().stack_size(THREAD_STACK).spawn_scoped(scope, second);
            let first = find_around(range.start..middle);
            vec![first, helper.ok().and_then(|helper| helper.join().ok()).unwrap_or_else(second)]
        })
    }
}

/// Writes a range of the text, and on to the end of a secret that starts in it. Returns where it stopped.
fn write_masked(
    text: &[u8],
    range: Range<usize>,
    mut hits: Vec<Hit>,
    output: &mut impl Write,
) -> io::Result<usize> {
    hits.retain(|hit| hit.span.end > range.start && hit.span.start < range.end);
    hits.iter_mut().for_each(|hit| hit.span.start = hit.span.start.max(range.start));
    let end = hits.last().map_or(range.end, |last| last.span.end.max(range.end));
    pieces(text, range.start..end, &hits).try_for_each(|piece| output.write_all(piece))?;
    Ok(end)
}
