//! Works on files on a second core, while the walk is still listing them.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, mpsc};
use std::time::{Duration, Instant};
use std::{iter, mem, panic, thread};

/// Waking the other thread for each file would cost as much as the work.
const BATCH: usize = 32;

/// Each path that `list` gives with its result, in order, and whether that is all. The work stops `longest` after
/// the listing has ended.
pub(super) fn run<T: Send>(
    list: impl FnOnce(&mut dyn FnMut(PathBuf)),
    work: impl Fn(&PathBuf) -> T + Sync,
    longest: Duration,
) -> (Vec<(PathBuf, T)>, bool) {
    let (sender, receiver) = mpsc::channel::<Vec<(usize, PathBuf)>>();
    let (receiver, deadline, mut count) = (Mutex::new(receiver), OnceLock::new(), 0);
    let worker = || {
        let paths = iter::from_fn(|| receiver.lock().ok()?.recv().ok()).flatten();
        let in_time = paths.take_while(|_| deadline.get().is_none_or(|&end| Instant::now() < end));
        Vec::from_iter(in_time.map(|(index, path)| (index, work(&path), path)))
    };
    let mut results = thread::scope(|scope| {
        // If no thread can be started, this one does it all.
        let helper = thread::Builder::new().spawn_scoped(scope, worker);
        let mut batch = Vec::new();
        list(&mut |path| {
            batch.push((count, path));
            count += 1;
            if batch.len() == BATCH {
                sender.send(mem::take(&mut batch)).ok();
            }
        });
        sender.send(batch).ok();
        drop(sender);
        deadline.get_or_init(|| Instant::now() + longest);
        let mut results = worker();
        if let Ok(helper) = helper {
            results.extend(helper.join().unwrap_or_else(|fault| panic::resume_unwind(fault)));
        }
        results
    });
    results.sort_by_key(|(index, ..)| *index);
    let is_complete = results.len() == count;
    (results.into_iter().map(|(_, result, path)| (path, result)).collect(), is_complete)
}

#[test]
fn results_keep_the_order_of_the_listing() {
    let paths = Vec::from_iter((0..10 * BATCH + 1).map(|number| PathBuf::from(number.to_string())));
    let (results, is_complete) =
        run(|note| paths.iter().cloned().for_each(note), PathBuf::clone, Duration::from_secs(3600));
    assert!(is_complete);
    assert_eq!(results, Vec::from_iter(paths.iter().cloned().zip(paths.clone())));
}
