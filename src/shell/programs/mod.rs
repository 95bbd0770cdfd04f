//! What we know of each program. It all lies in `table.txt`, of which only a call's own rows are read.

mod fact;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub use fact::Fact;

use super::form::{self, Form, fits};
use super::{Arg, Options, UNKNOWN};

pub const TABLE: &str = include_str!("table.txt");

/// One row of the table, as it is written.
#[derive(Clone, Copy)]
pub struct Row {
    pub form: &'static str,
    facts: &'static str,
}

impl Row {
    /// The row at the start of `text`. Its facts end where its example starts.
    pub fn read(text: &'static str) -> Option<Self> {
        let colon = text.match_indices(':').map(|(at, _)| at).find(|at| text[at + 1..].starts_with(' '))?;
        let (facts, _) = text[colon + 2..].split_once('$')?;
        (!text.starts_with([' ', '#'])).then(|| Self { form: &text[..colon], facts })
    }

    /// Each fact with the words after it. None for a fact that doesn't exist.
    pub fn facts(self) -> impl Iterator<Item = Option<(Fact, &'static str)>> {
        self.facts.split(';').map(str::trim).map(|text| {
            let (name, words) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            Some((Fact::parse(name)?, words))
        })
    }

    fn get(self, wanted: Fact) -> Option<&'static str> {
        self.facts().flatten().find(|(fact, _)| *fact == wanted).map(|(_, words)| words)
    }
}

fn rows(program: &str) -> impl Iterator<Item = Row> {
    form::lines_for(TABLE, program).filter_map(Row::read)
}

/// The first of a program's names, if it has several, and the rows for both. Each is looked up once.
fn look_up(program: &str) -> (Option<&'static str>, Rc<[Row]>) {
    type Found = BTreeMap<String, (Option<&'static str>, Rc<[Row]>)>;
    thread_local!(static FOUND: RefCell<Found> = RefCell::default());
    if let Some(known) = FOUND.with_borrow(|found| found.get(program).cloned()) {
        return known;
    }
    let mut own = Vec::from_iter(rows(program));
    let same = own.iter().find(|row| row.facts.contains("Same") && row.get(Fact::Same).is_some());
    let name = same.and_then(|row| row.form.split('|').next());
    if let Some(name) = name.filter(|name| *name != program) {
        let shared = Vec::from_iter(rows(name));
        own.retain(|own| !shared.iter().any(|shared| std::ptr::eq(shared.form, own.form)));
        own.splice(..0, shared);
    }
    let known = (name, Rc::<[Row]>::from(own));
    FOUND.with_borrow_mut(|found| {
        found.extend((!known.1.is_empty()).then(|| (program.to_owned(), known.clone())))
    });
    known
}

/// The options before a program's subcommand that take a value. They stand in its first row.
pub fn global_options(program: &str) -> Option<&'static str> {
    look_up(program).1.first()?.get(Fact::Global)
}

/// `gh` for `bin/GH.exe`, `cat` for `gcat`, `prisma` for `prisma@latest`.
pub fn usual_name(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    // Where letter case doesn't count in file names, it doesn't in a program's either.
    let name = name.split('@').next().unwrap_or(name).to_ascii_lowercase();
    let name = [".exe", ".cmd", ".bat"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
    let is_gnu =
        |rest: &&str| look_up(name).1.is_empty() && rows(rest).any(|row| row.get(Fact::Gnu).is_some());
    name.strip_prefix('g').filter(is_gnu).unwrap_or(name).to_owned()
}

/// The name under which forms list a program: `python` for `python3.12`, `mkfs` for `mkfs.xfs`.
fn listed_name(program: &str) -> &str {
    let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_".contains(c));
    let shorter = match ["mkfs.", "newfs_"].iter().find(|start| program.starts_with(**start)) {
        Some(start) => &program[..start.len() - 1],
        None if program.ends_with(UNKNOWN) => "?",
        None => unversioned,
    };
    if shorter == program || rows(program).next().is_some() { program } else { shorter }
}

/// A fact that holds for a call.
pub struct Entry {
    pub fact: Fact,
    pub words: &'static str,
    pub form: Rc<Form>,
}

/// What the table says about one call.
pub struct Facts<'a> {
    /// The first of the tool's names.
    pub name: &'a str,
    /// The one of its names that the call uses.
    called: &'a str,
    /// Without the options that are [`Fact::Global`].
    pub args: &'a [Arg],
    /// The options that take a value.
    pub valued: String,
    pub entries: Vec<Entry>,
    pub options: Options<'a>,
}

impl<'a> Facts<'a> {
    pub fn of(program: &'a str, args: &'a [Arg]) -> Self {
        let called = listed_name(program);
        let (name, found) = look_up(called);
        let name = name.unwrap_or(called);
        let global = found.first().and_then(|row| row.get(Fact::Global));
        let args = global.map_or(args, |valued| Options::leading(args, valued).1);
        let mut facts = Self {
            name,
            called,
            args,
            valued: String::new(),
            entries: Vec::new(),
            options: Options::read(args, ""),
        };
        for row in found.iter() {
            let Some((form, _)) = Form::find(row.form, &facts) else { continue };
            for (fact, words) in row.facts().flatten() {
                facts
                    .valued
                    .extend(fact.lists_valued_options().then_some([" ", words]).into_iter().flatten());
                facts.entries.push(Entry { fact, words, form: form.clone() });
            }
            if args.iter().any(|arg| arg.text.starts_with('-')) {
                facts.options = facts.read(args);
            }
        }
        facts
    }

    /// Reads other arguments as this program would.
    pub fn read<'b>(&self, args: &'b [Arg]) -> Options<'b> {
        self.reader().take_all(args, &self.valued)
    }

    /// Options with nothing read yet.
    pub(super) fn reader<'b>(&self) -> Options<'b> {
        let entries = if self.has(Fact::Shortens) { &self.entries[..] } else { &[] };
        let names = entries.iter().flat_map(|entry| entry.words.split_ascii_whitespace());
        Options::shortening(names.filter(|name| name.starts_with("--")).collect())
    }

    /// Whether an operand is one of the alternatives in `words`, or this program's short name for one.
    pub(super) fn spells(&self, words: &str, operand: &str) -> bool {
        let is_alias = |group: &str| {
            fits(group, operand) && group.split('|').next().is_some_and(|word| fits(words, word))
        };
        let is_start = |word: &str| {
            let parts = |text: &str| text.matches(':').count();
            parts(word) == parts(operand)
                && word
                    .split(':')
                    .zip(operand.split(':'))
                    .all(|(whole, part)| !part.is_empty() && whole.starts_with(part))
        };
        fits(words, operand)
            || self.all(Fact::Aliases).flat_map(|entry| entry.words.split_ascii_whitespace()).any(is_alias)
            || (self.has(Fact::ShortensCommands) && words.split('|').any(is_start))
    }

    pub fn all(&self, fact: Fact) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.fact == fact)
    }

    /// The words after a fact, if it holds.
    pub fn get(&self, fact: Fact) -> Option<&'static str> {
        self.all(fact).next().map(|entry| entry.words)
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.get(fact).is_some()
    }

    /// Whether the fact holds outright, or the call has an option that switches it on.
    pub fn is(&self, fact: Fact) -> bool {
        self.all(fact).any(|entry| entry.words.is_empty() || self.options.has(entry.words))
    }

    /// Whether it only prints help or what it would do.
    pub fn is_inert(&self) -> bool {
        let is_first = || self.args.first().is_some_and(|first| first.text == "--help");
        self.is(Fact::Inert) || (self.options.has("--help") && (!self.has(Fact::HelpOnlyFirst) || is_first()))
    }

    /// The values of the options that a fact lists.
    pub fn values(&self, fact: Fact) -> impl Iterator<Item = &Arg> {
        self.all(fact).flat_map(|entry| self.options.values(entry.words))
    }

    /// The operands after the words of the entry's form.
    pub fn operands(&self, entry: &Entry) -> &[&'a Arg] {
        self.options.operands.get(entry.form.steps.len()..).unwrap_or_default()
    }

    /// The files that an entry is about.
    pub fn files(&self, entry: &Entry) -> Vec<Arg> {
        let (which, default) = entry.words.split_once(" or ").unwrap_or((entry.words, ""));
        let operands = self.operands(entry).iter().copied();
        let files: Vec<Arg> = match which {
            "" => operands.cloned().collect(),
            "first" => operands.take(1).cloned().collect(),
            "second" => operands.skip(1).take(1).cloned().collect(),
            "last" => operands.rev().take(1).cloned().collect(),
            names => self.options.values(names).cloned().collect(),
        };
        if files.is_empty() && !default.is_empty() { vec![Arg::literal(default)] } else { files }
    }

    /// The subcommands that the call spells out, if it has one of the forms, of which each line holds one.
    pub fn find_form(&self, forms: &'static str) -> Option<Vec<&'a str>> {
        let names = [self.name, self.called].into_iter().take(1 + usize::from(self.name != self.called));
        let mut lines = names.flat_map(|name| form::lines_for(forms, name));
        lines.find_map(|rest| Form::find(rest.lines().next()?, self)).map(|(_, spelled)| spelled)
    }
}
