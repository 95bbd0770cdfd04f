//! Masks a stream of any length in a fixed amount of memory.

use std::io::{self, ErrorKind, Read, Write};

use super::key_blocks::LONGEST_BLOCK;
use super::{Masker, pieces};

/// Small enough to stay in the processor's cache while each finder passes over it.
const WINDOW: usize = 512 << 10;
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
                written = self.write_masked(&window[..filled], written, ready, &mut output)?;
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

    /// Writes `text[from..to]`, and on to the end of a secret that starts in it. Returns where it stopped.
    fn write_masked(
        &self,
        text: &[u8],
        from: usize,
        to: usize,
        output: &mut impl Write,
    ) -> io::Result<usize> {
        let mut hits = self.find(text);
        hits.retain(|hit| hit.span.end > from && hit.span.start < to);
        hits.iter_mut().for_each(|hit| hit.span.start = hit.span.start.max(from));
        let end = hits.last().map_or(to, |last| last.span.end.max(to));
        pieces(text, from..end, &hits).try_for_each(|piece| output.write_all(piece))?;
        Ok(end)
    }
}
