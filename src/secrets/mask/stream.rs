//! Masks a stream of any length in a fixed amount of memory.
//!
//! Two workers take turns: while one reads or writes its window, the other searches its own.

use std::io::{
    ErrorKind, Read, Write, {self},
};
use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use super::key_blocks::LONGEST_BLOCK;
use super::{Hit, Masker, pieces};

/// Small enough to stay in a core's cache while each finder passes over it.
const WINDOW: usize = 512 << 10;
/// Kept in view on both sides of what is written, so that no secret is cut by a window's edge.
const CONTEXT: usize = LONGEST_BLOCK;

struct Reader<R, F> {
    input: R,
    has_more: F,
    /// The end of the last window, with which the next one starts.
    carried: Vec<u8>,
    /// How much of that the last window's worker writes.
    done: usize,
    has_ended: bool,
}

struct Writer<W> {
    output: W,
    /// How far the last secret reached into the part of the next window.
    overrun: usize,
}

/// A worker's place in the ring in which the reader or the writer is handed on.
struct Turn<T>(Receiver<T>, Sender<T>);

impl Masker {
    /// `has_more` waits a moment for input. When none comes, the whole lines so far are written.
    pub fn stream(
        &self,
        input: impl Read + Send,
        output: impl Write + Send,
        has_more: impl FnMut() -> bool + Send,
    ) -> io::Result<()> {
        let [our_reader, their_reader] =
            ring(Reader { input, has_more, carried: Vec::new(), done: 0, has_ended: false });
        let [our_writer, their_writer] = ring(Writer { output, overrun: 0 });
        thread::scope(|scope| {
            let other =
                thread::Builder::new().spawn_scoped(scope, || self.work(their_reader, their_writer))?;
            let ours = self.work(our_reader, our_writer);
            ours.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// A worker that stops, for whatever reason, breaks the rings, and so the other stops too.
    fn work<R: Read, F: FnMut() -> bool, W: Write>(
        &self,
        readers: Turn<Reader<R, F>>,
        writers: Turn<Writer<W>>,
    ) -> io::Result<()> {
        let mut buffer = vec![0; WINDOW];
        while let Ok(mut reader) = readers.0.recv()
            && !reader.has_ended
        {
            let (window, part) = reader.fill(&mut buffer)?;
            readers.1.send(reader).ok();
            let hits = self.find(window);
            let Ok(mut writer) = writers.0.recv() else { break };
            writer.write(window, part, hits)?;
            writers.1.send(writer).ok();
        }
        Ok(())
    }
}

fn ring<T>(first: T) -> [Turn<T>; 2] {
    let [(to_us, ours), (to_them, theirs)] = [channel(), channel()];
    to_us.send(first).ok();
    [Turn(ours, to_them), Turn(theirs, to_us)]
}

impl<R: Read, F: FnMut() -> bool> Reader<R, F> {
    /// The next window, and the part of it that is to be written.
    fn fill<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<(&'a [u8], Range<usize>)> {
        let (start, mut filled) = (self.done, self.carried.len());
        buffer[..filled].copy_from_slice(&self.carried);
        let end = loop {
            let count = match self.input.read(&mut buffer[filled..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            (filled, self.has_ended) = (filled + count, count == 0);
            if self.has_ended {
                break filled;
            } else if filled == WINDOW {
                break WINDOW - CONTEXT;
            } else if !(self.has_more)()
                && let Some(newline) = memchr::memrchr(b'\n', &buffer[start..filled])
            {
                break start + newline + 1;
            }
        };
        self.done = end.min(CONTEXT);
        buffer[end - self.done..filled].clone_into(&mut self.carried);
        Ok((&buffer[..filled], start..end))
    }
}

impl<W: Write> Writer<W> {
    /// Writes a part of the window, and on to the end of a secret that starts in it.
    fn write(&mut self, window: &[u8], part: Range<usize>, mut hits: Vec<Hit>) -> io::Result<()> {
        let start = part.start + self.overrun;
        hits.retain(|hit| hit.span.end > start && hit.span.start < part.end);
        hits.iter_mut().for_each(|hit| hit.span.start = hit.span.start.max(start));
        let end = hits.last().map_or(start, |last| last.span.end).max(part.end);
        self.overrun = end - part.end;
        pieces(window, start..end, &hits).try_for_each(|piece| self.output.write_all(piece))?;
        self.output.flush()
    }
}
