//! Shares work between two threads, where there is enough text to pay for the second.

use std::iter::from_fn;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// With fewer bytes, starting a thread costs about as much as it saves.
const LEAST_SHARED: usize = 64 << 10;

/// Does two jobs, at the same time if `size`, the bytes that the second has to read, is large.
pub(crate) fn both<A, B: Send>(
    first: impl FnOnce() -> A,
    second: impl Fn() -> B + Sync,
    size: usize,
) -> (A, B) {
    if size < LEAST_SHARED {
        return (first(), second());
    }
    thread::scope(|scope| match thread::Builder::new().spawn_scoped(scope, &second) {
        Ok(other) => (first(), other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        Err(_) => (first(), second()),
    })
}

/// What `work` makes of each text, in their order.
pub(crate) fn map<T: Send>(texts: &[&str], work: impl Fn(&str) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < texts.len());
    let worker = || Vec::from_iter(from_fn(take).map(|index| (index, work(texts[index]))));
    // No text is split, so a single long one gains nothing.
    let lengths = || texts.iter().map(|text| text.len());
    let (ours, theirs) = both(worker, worker, lengths().sum::<usize>() - lengths().max().unwrap_or(0));
    let mut results = Vec::from_iter(texts.iter().map(|_| None));
    ours.into_iter().chain(theirs).for_each(|(index, result)| results[index] = Some(result));
    results.into_iter().map(|result| result.expect("each text is taken")).collect()
}

#[test]
fn results_keep_their_order_when_the_threads_take_turns() {
    let texts = Vec::from_iter((0..8).map(|number| number.to_string().repeat(LEAST_SHARED)));
    let meeting = std::sync::Barrier::new(2);
    let results = map(&Vec::from_iter(texts.iter().map(String::as_str)), |text| {
        meeting.wait();
        text[..1].to_owned()
    });
    assert_eq!(results.concat(), "01234567");
}
