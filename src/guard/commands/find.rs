//! Works out which paths the expression of a `find` may pick. A test that isn't read here may go either way.

use std::cmp::Ordering;
use std::fs::{self, FileType};
use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::vec::IntoIter;

use super::pattern::Pattern;
use crate::app::shell::{Arg, fits};

/// A walk gives up after this many files and folders.
const MOST_ENTRIES: usize = 50_000;
const DEEPEST_NESTING: usize = 32;
/// These take no value. All others take one, but for those that run a command.
const BARE: &str = "-print|-print0|-ls|-delete|-prune|-quit|-empty|-true|-false|-depth|-d|-xdev|-mount|-daystart\
    |-noleaf|-readable|-writable|-executable|-nouser|-nogroup|-ignore_readdir_race";

enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    /// A glob, whether it is for the whole path, and whether letter case counts.
    Name(glob::Pattern, bool, bool),
    Regex(Pattern),
    Type(String),
    /// How the size must compare with a number of units, and the bytes in one.
    Size(Ordering, u64, u64),
    Prune,
    /// It prints, deletes or hands on the path.
    Action,
    Unread,
}

pub struct Expression {
    test: Test,
    depths: (usize, usize),
    /// Prune has no effect, since folders come after their content.
    goes_depth_first: bool,
}

/// What may come of the tests for one path.
#[derive(Default)]
struct Visit<'a> {
    /// The path as `find` prints it, its type, and where it is. None stands for a path that no glob fits.
    found: Option<(&'a Path, FileType, &'a Path)>,
    is_picked: bool,
    is_pruned: bool,
}

type Words<'a> = Peekable<IntoIter<&'a str>>;

impl Expression {
    /// None if it can't be read, follows links, or prints something other than paths.
    pub fn read(args: &[Arg]) -> Option<Self> {
        let words = Vec::from_iter(args.iter().map(Arg::as_str));
        let has = |names| words.iter().any(|word| fits(names, word));
        let depth = |name, default| match words.iter().position(|word| *word == name) {
            Some(at) => words.get(at + 1)?.parse().ok(),
            None => Some(default),
        };
        let mut rest = words.clone().into_iter().peekable();
        let test =
            alternatives(&mut rest, 0).filter(|_| rest.next().is_none() && !has("-follow|-printf|-fp*"))?;
        let acts = has("-print|-print0|-ls|-delete|-exec*|-ok*");
        Some(Self {
            test: if acts { test } else { Test::All(vec![test, Test::Action]) },
            depths: (depth("-mindepth", 0)?, depth("-maxdepth", usize::MAX)?),
            goes_depth_first: has("-delete|-depth|-d"),
        })
    }

    /// Whether it picks only what one of its globs fits.
    pub fn goes_by_name(&self) -> bool {
        let mut visit = Visit::default();
        self.test.apply(&mut visit, true);
        !visit.is_picked
    }

    /// The paths that it may pick from `root`, each as it prints it. It skips the folders that `skips` names.
    /// None if there are too many to look at, or some can't be read.
    pub fn picked(
        &self,
        root: &Path,
        spelled: &Path,
        skips: fn(&str) -> bool,
    ) -> Option<Vec<(PathBuf, PathBuf)>> {
        let mut pending = vec![(root.to_owned(), spelled.to_owned(), root.metadata().ok()?.file_type(), 0)];
        let (mut picked, mut seen) = (Vec::new(), 0);
        while let Some((path, spelled, kind, depth)) = pending.pop() {
            let mut visit = Visit { found: Some((&spelled, kind, &path)), ..Visit::default() };
            if depth >= self.depths.0 {
                self.test.apply(&mut visit, true);
            }
            let is_skipped = depth > 0 && skips(&path.file_name()?.to_string_lossy());
            if kind.is_dir()
                && depth < self.depths.1
                && !is_skipped
                && (self.goes_depth_first || !visit.is_pruned)
            {
                for entry in fs::read_dir(&path).ok()? {
                    seen += 1;
                    let entry = entry.ok().filter(|_| seen <= MOST_ENTRIES)?;
                    pending.push((
                        entry.path(),
                        spelled.join(entry.file_name()),
                        entry.file_type().ok()?,
                        depth + 1,
                    ));
                }
            }
            if visit.is_picked {
                picked.push((path, spelled));
            }
        }
        Some(picked)
    }
}

fn alternatives(words: &mut Words, nesting: usize) -> Option<Test> {
    let mut any = vec![Vec::new()];
    while let Some(word) = words.peek().filter(|word| **word != ")") {
        match *word {
            "-o" | "-or" => any.extend(words.next().map(|_| Vec::new())),
            "-a" | "-and" => drop(words.next()),
            _ => any.last_mut()?.push(single(words, nesting)?),
        }
    }
    Some(Test::Any(any.into_iter().map(Test::All).collect()))
}

fn single(words: &mut Words, nesting: usize) -> Option<Test> {
    let word = words.next().filter(|_| nesting < DEEPEST_NESTING)?;
    Some(match word {
        "(" => alternatives(words, nesting + 1).filter(|_| words.next().is_some())?,
        "!" | "-not" => Test::Not(Box::new(single(words, nesting + 1)?)),
        "-exec" | "-execdir" | "-ok" | "-okdir" => {
            words.find(|word| *word == ";" || *word == "+");
            Test::Action
        }
        "-print" | "-print0" | "-ls" | "-delete" => Test::Action,
        "-prune" => Test::Prune,
        "-type" => Test::Type(words.next()?.to_owned()),
        "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
            // This kind of glob has no escapes and no classes, and negates with `!` alone.
            let text = words.next()?.replace("[^", "[!").replace("**", "*");
            let glob = glob::Pattern::new(&text).ok().filter(|_| Arg::literal(&text).known().is_some());
            match glob.filter(|_| !text.contains('\\') && !text.contains("[:")) {
                Some(glob) => Test::Name(glob, !matches!(word, "-name" | "-iname"), !word.starts_with("-i")),
                None => Test::Unread,
            }
        }
        "-regex" | "-iregex" => Test::Regex(Pattern::new([words.next()?], word == "-iregex")),
        "-size" => size(words.next()?).unwrap_or(Test::Unread),
        "-mindepth" | "-maxdepth" => words.next().map(|_| Test::All(Vec::new()))?,
        _ if fits(BARE, word) => Test::Unread,
        _ => words.next().filter(|_| word.starts_with('-')).map(|_| Test::Unread)?,
    })
}

/// Reads a size such as `+10M`.
fn size(text: &str) -> Option<Test> {
    let order = [('+', Ordering::Greater), ('-', Ordering::Less)]
        .into_iter()
        .find(|(sign, _)| text.starts_with(*sign));
    let units = [('c', 1), ('k', 1 << 10), ('M', 1 << 20), ('G', 1 << 30)];
    let (count, unit) = units
        .iter()
        .find_map(|(letter, unit)| Some((text.strip_suffix(*letter)?, *unit)))
        .unwrap_or((text, 512));
    Some(Test::Size(
        order.map_or(Ordering::Equal, |(_, order)| order),
        count.trim_start_matches('-').parse().ok()?,
        unit,
    ))
}

impl Test {
    /// Its result, or none if either may come. `surely` tells whether `find` is certain to get this far.
    fn apply(&self, visit: &mut Visit, surely: bool) -> Option<bool> {
        match (self, visit.found) {
            (Self::All(tests) | Self::Any(tests), _) => {
                let ends_it = matches!(self, Self::Any(_));
                let mut is_certain = true;
                for test in tests {
                    match test.apply(visit, surely && is_certain) {
                        Some(result) if result == ends_it => return Some(ends_it),
                        result => is_certain &= result.is_some(),
                    }
                }
                is_certain.then_some(!ends_it)
            }
            (Self::Not(test), _) => test.apply(visit, surely).map(|result| !result),
            (Self::Name(glob, is_whole, case_sensitive), Some((path, ..))) => {
                let text =
                    if *is_whole { path.as_os_str() } else { path.components().next_back()?.as_os_str() };
                let options =
                    glob::MatchOptions { case_sensitive: *case_sensitive, ..glob::MatchOptions::new() };
                Some(glob.matches_with(&text.to_string_lossy(), options))
            }
            (Self::Name(..), None) => Some(false),
            (Self::Type(letters), Some((_, kind, _))) => {
                let known = [(kind.is_dir(), 'd'), (kind.is_file(), 'f'), (kind.is_symlink(), 'l')];
                known
                    .iter()
                    .find(|(is, _)| *is && letters.is_ascii())
                    .map(|(_, letter)| letters.contains(*letter))
            }
            (Self::Regex(pattern), Some((path, ..))) => {
                (!pattern.may_match(&path.to_string_lossy())).then_some(false)
            }
            // Systems differ in how they round, which only matters for what must be smaller.
            (Self::Size(order, count, unit), Some((.., path))) if order.is_ge() => {
                Some(path.symlink_metadata().ok()?.len().div_ceil(*unit).cmp(count) == *order)
            }
            (Self::Prune, _) => {
                visit.is_pruned |= surely;
                Some(true)
            }
            (Self::Action, _) => {
                visit.is_picked = true;
                None
            }
            (Self::Regex(_) | Self::Type(_) | Self::Size(..) | Self::Unread, _) => None,
        }
    }
}
