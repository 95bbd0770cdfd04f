//! The notation in which most rules are written: one form of a command on each line.
//!
//! | word | the call must have |
//! |---|---|
//! | the first | this program |
//! | `word` | this as its next operand. `*` is any text, and letter case doesn't count. |
//! | `..` | any operands |
//! | `$` | no further operand |
//! | `-f`, `-o=yaml` | this option anywhere, with this value |
//! | `!-f`, `!word` | no such option, no such operand |
//!
//! `|` separates alternatives. An operand right after an option may be that option's value, and is
//! skipped if need be, so no form has to list a program's options.

use crate::app::shell::{Arg, Call};

/// The program and its subcommands, for a message, if the call has one of the forms.
pub fn find(forms: &str, call: &Call) -> Option<String> {
    if call.program.is_empty() {
        return None;
    }
    memchr::memmem::find_iter(forms.as_bytes(), &call.program).find_map(|start| {
        let words = form_at(forms, start, call.program.len())?.split_ascii_whitespace();
        let (conditions, path): (Vec<&str>, Vec<&str>) = words.partition(|word| word.starts_with(['-', '!']));
        let mut spelled = follow(&path, &operands(&call.args))?;
        spelled.insert(0, &call.program);
        conditions.iter().all(|condition| holds(condition, call)).then(|| format!("`{}`", spelled.join(" ")))
    })
}

/// The rest of the form, if the text at `start` is one of its programs.
fn form_at(forms: &str, start: usize, length: usize) -> Option<&str> {
    let (before, after) = (&forms[..start], &forms[start + length..]);
    let is_whole = before.chars().next_back().is_none_or(|c| c == ' ' || c == '|')
        && after.chars().next().is_none_or(|c| c == ' ' || c == '|' || c == '\n');
    let is_program = is_whole && !before.rsplit('\n').next()?.trim_start().contains(' ');
    let line = after.split('\n').next().filter(|_| is_program)?;
    Some(line.trim_start_matches(|c| c != ' '))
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

struct Operand<'a> {
    text: &'a str,
    may_be_value: bool,
}

/// Subcommands come well before this many operands.
const MAX_OPERANDS: usize = 64;

fn operands(args: &[Arg]) -> Vec<Operand<'_>> {
    let is_open_option = |arg: &Arg| arg.text.starts_with('-') && !arg.text.contains('=');
    let operands = args.iter().enumerate().filter(|(_, arg)| !arg.text.starts_with('-')).take(MAX_OPERANDS);
    let operand = |(index, arg): (usize, _)| Operand {
        text: Arg::as_str(arg),
        may_be_value: args[..index].last().is_some_and(is_open_option),
    };
    operands.map(operand).collect()
}

/// The operands that spell out the path's words, or none if it doesn't fit.
fn follow<'a>(path: &[&str], operands: &[Operand<'a>]) -> Option<Vec<&'a str>> {
    match path {
        [] => Some(Vec::new()),
        ["$", ..] => operands.iter().all(|operand| operand.may_be_value).then(Vec::new),
        ["..", rest @ ..] => (0..=operands.len()).find_map(|skipped| follow(rest, &operands[skipped..])),
        [word, rest @ ..] => {
            let reach = operands.iter().take_while(|operand| operand.may_be_value).count() + 1;
            let mut candidates =
                operands.iter().enumerate().take(reach).filter(|(_, next)| fits(word, next.text));
            candidates.find_map(|(index, next)| {
                let mut spelled = follow(rest, &operands[index + 1..])?;
                // What fits a wildcard could be anything, also a secret.
                spelled.splice(..0, (!word.starts_with('*')).then_some(next.text));
                Some(spelled)
            })
        }
    }
}

fn holds(condition: &str, call: &Call) -> bool {
    if let Some(unwanted) = condition.strip_prefix('!') {
        return !holds(unwanted, call);
    }
    if !condition.starts_with('-') {
        return call.args.iter().any(|arg| fits(condition, &arg.text));
    }
    let (names, values) =
        condition.split_once('=').map_or((condition, None), |(names, values)| (names, Some(values)));
    let names = names.replace('|', " ");
    match values {
        Some(values) => call.options(&names).values(&names).any(|value| fits(values, &value.text)),
        None => call.options("").has(&names),
    }
}
