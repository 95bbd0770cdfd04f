//! The notation for a kind of command, which the program table and most rules are written in.
//!
//! | word | the call must have |
//! |---|---|
//! | the first | this program, or another name for it |
//! | `word` | this as its next operand. `*` at either end is any text, and letter case doesn't count. |
//! | `..` | any operands |
//! | `$` | no further operand |
//! | `-f`, `-o=yaml` | this option anywhere, with this value |
//! | `!-f`, `!word` | no such option, no such operand |
//!
//! `|` separates alternatives. An operand right after an option may be that option's value, and is
//! skipped if need be, so a form works without a full list of the program's options.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Arg, Facts};

pub struct Form {
    pub steps: Vec<Step>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Word(&'static str),
    AnyWords,
    End,
}

pub enum Condition {
    /// The options' names, separated by spaces, and the values that count.
    Option(String, Option<&'static str>),
    Operand(&'static str),
    Not(Box<Condition>),
}

/// Subcommands come well before this many operands.
const MAX_OPERANDS: usize = 64;

impl Form {
    /// None if it is malformed. Each form is parsed once, when a call of its program first needs it.
    pub fn of(text: &'static str) -> Option<Rc<Self>> {
        thread_local!(static PARSED: RefCell<BTreeMap<&'static str, Option<Rc<Form>>>> = RefCell::default());
        PARSED
            .with_borrow_mut(|all| all.entry(text).or_insert_with(|| Self::parse(text).map(Rc::new)).clone())
    }

    fn parse(text: &'static str) -> Option<Self> {
        let mut words = text.split_ascii_whitespace();
        let (mut steps, mut conditions) = (Vec::new(), Vec::new());
        words.next().and_then(choices).filter(|programs| !programs.starts_with(['-', '!', '*']))?;
        for word in words {
            match word {
                _ if word.starts_with(['-', '!']) => conditions.push(Condition::parse(word)?),
                _ if steps.last() == Some(&Step::End) => return None,
                ".." => steps.push(Step::AnyWords),
                "$" => steps.push(Step::End),
                _ => steps.push(Step::Word(choices(word)?)),
            }
        }
        (steps.last() != Some(&Step::AnyWords)).then_some(Self { steps, conditions })
    }

    /// The form, and the operands that spell out its words, if the call has it.
    pub fn find<'a>(text: &'static str, facts: &Facts<'a>) -> Option<(Rc<Self>, Vec<&'a str>)> {
        // Most of a program's forms are for other subcommands, which shows without parsing them.
        let first = text.split_ascii_whitespace().nth(1).filter(|word| word.starts_with(char::is_alphabetic));
        if first.is_some_and(|word| !facts.args.iter().any(|arg| facts.spells(word, &arg.text))) {
            return None;
        }
        let form = Self::of(text)?;
        let spelled = follow(&form.steps, facts, 0)?;
        form.conditions.iter().all(|condition| condition.holds(facts)).then_some((form, spelled))
    }
}

impl Condition {
    fn parse(word: &'static str) -> Option<Self> {
        if let Some(unwanted) = word.strip_prefix('!') {
            return Some(Self::Not(Box::new(Self::parse(unwanted)?)));
        }
        if !word.starts_with('-') {
            return choices(word).map(Self::Operand);
        }
        let (names, values) = match word.split_once('=') {
            Some((names, values)) => (names, Some(choices(values)?)),
            None => (word, None),
        };
        let is_option = |name: &str| name.len() > 1 && name.starts_with('-') && !name.contains('*');
        names.split('|').all(is_option).then(|| Self::Option(names.replace('|', " "), values))
    }

    fn holds(&self, facts: &Facts) -> bool {
        match self {
            Self::Not(unwanted) => !unwanted.holds(facts),
            Self::Operand(words) => facts.args.iter().any(|arg| fits(words, &arg.text)),
            Self::Option(names, None) => facts.options.has(names),
            Self::Option(names, Some(values)) => facts
                .reader()
                .take_all(facts.args, names)
                .values(names)
                .any(|value| fits(values, &value.text)),
        }
    }
}

/// The word, if each of its alternatives is one that [`fits`] can match.
fn choices(word: &'static str) -> Option<&'static str> {
    let is_sound = |choice: &str| !choice.is_empty() && !choice.trim_matches('*').contains('*');
    word.split('|').all(is_sound).then_some(word)
}

/// The rest of `text` from the start of each line whose first word lists the program.
pub fn lines_for(text: &'static str, program: &str) -> impl Iterator<Item = &'static str> {
    let found = memchr::memmem::find_iter(text.as_bytes(), program).take_while(|_| !program.is_empty());
    found.filter_map(move |start| {
        let (before, after) = (&text[..start], &text[start + program.len()..]);
        let is_whole = (before.trim_end_matches(' ').is_empty()
            || before.ends_with('|')
            || before.trim_end_matches(' ').ends_with('\n'))
            && (after.is_empty() || after.starts_with([' ', '|', '\n']) || after.starts_with(": "));
        let line = is_whole.then(|| before.rfind('\n').map_or(0, |end| end + 1))?;
        (!text[line..start].trim_start().contains(' ') && !program.contains([' ', '|', '\n']))
            .then(|| &text[line..])
    })
}

/// Whether `text` is one of the alternatives in `pattern`, each with `*` at either end or none.
pub fn fits(pattern: &str, text: &str) -> bool {
    let (text, same) = (text.as_bytes(), <[u8]>::eq_ignore_ascii_case);
    pattern.split('|').any(|choice| {
        let core = choice.strip_prefix('*').unwrap_or(choice);
        let core = core.strip_suffix('*').unwrap_or(core).as_bytes();
        match (choice.starts_with('*'), choice.ends_with('*')) {
            _ if text.len() < core.len() => false,
            (true, true) => core.is_empty() || text.windows(core.len()).any(|part| same(part, core)),
            (true, false) => same(&text[text.len() - core.len()..], core),
            (false, true) => same(&text[..core.len()], core),
            (false, false) => same(text, core),
        }
    })
}

/// Matches the steps with the operands from the argument at `start` on.
fn follow<'a>(steps: &[Step], facts: &Facts<'a>, start: usize) -> Option<Vec<&'a str>> {
    let args = facts.args;
    let is_open_option = |arg: &Arg| arg.text.starts_with('-') && !arg.text.contains('=');
    let may_be_value = |index: &usize| args[..*index].last().is_some_and(is_open_option);
    let operands =
        || (start..args.len()).filter(|&index| !args[index].text.starts_with('-')).take(MAX_OPERANDS);
    let (word, rest, reach) = match steps {
        [Step::AnyWords, Step::Word(word), rest @ ..] => (word, rest, MAX_OPERANDS),
        [Step::Word(word), rest @ ..] => (word, rest, operands().take_while(may_be_value).count() + 1),
        [Step::End, ..] => return operands().all(|index| may_be_value(&index)).then(Vec::new),
        _ => return Some(Vec::new()),
    };
    operands().take(reach).filter(|&index| facts.spells(word, &args[index].text)).find_map(|index| {
        let mut spelled = follow(rest, facts, index + 1)?;
        // What fits a wildcard could be anything, also a secret.
        spelled.splice(..0, (!word.starts_with(['*', '/'])).then_some(args[index].as_str()));
        Some(spelled)
    })
}
