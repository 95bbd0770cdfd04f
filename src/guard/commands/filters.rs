//! Programs that print what they read, and the ways to call them that print no value.

use super::pattern::Pattern;
use crate::app::shell::{Arg, Fact, Facts, Options, fits};

pub struct Filter {
    pub files: Vec<Arg>,
    pub reads_stdin: bool,
    /// False if it prints only names, counts or nothing.
    pub shows_values: bool,
    /// Its patterns or scripts.
    expressions: Vec<String>,
}

/// None for a program that doesn't pass its input on.
pub fn read(facts: &Facts) -> Option<Filter> {
    let entry = [Fact::Prints, Fact::PrintsInput, Fact::PrintsObjects]
        .iter()
        .find_map(|fact| facts.all(*fact).next())?;
    let (options, language) = (&facts.options, facts.get(Fact::Language));
    let mut files = if entry.fact == Fact::PrintsInput { Vec::new() } else { facts.files(entry) };
    match language {
        // BSD's `-i ''`.
        Some("sed") => files.retain(|file| !file.text.is_empty()),
        Some("jq") => {
            files.retain(|file| !fits("e|eval", &file.text));
            // `--arg name value` comes before the expression.
            files.drain(..if options.has("--arg --argjson") { files.len().min(2) } else { 0 });
        }
        _ => {}
    }
    let mut expressions = Vec::from_iter(facts.values(Fact::Expression).map(|text| text.text.clone()));
    if facts.has(Fact::Expression) && expressions.is_empty() && !files.is_empty() {
        expressions.push(files.remove(0).text);
    }
    let reads_stdin = files.iter().all(|file| file.text == "-" || file.text.parse::<u32>().is_ok());
    if entry.fact == Fact::PrintsObjects {
        files = files.iter().filter_map(|file| Some(file.with_text(file.text.split_once(':')?.1))).collect();
    }
    let drops_values = match language {
        Some("grep") => options.has("-o --only-matching") && expressions.iter().all(|text| matches_key(text)),
        Some("sed") => expressions.iter().flat_map(|script| script.split(';')).any(replaces_value),
        Some("awk") => prints_keys(&expressions.concat(), splits_keys(options, "-F")),
        Some("jq") => selects_no_value(&expressions.concat()),
        Some("cut") => {
            splits_keys(options, "-d --delimiter")
                && options.value("-f --fields").is_some_and(|fields| fields.text == "1")
        }
        Some("head") => {
            options.value("-c --bytes").is_some_and(|count| count.text.parse().is_ok_and(|n: u8| n <= 8))
        }
        _ => false,
    };
    Some(Filter { files, reads_stdin, shows_values: !drops_values && !facts.is(Fact::Quiet), expressions })
}

/// What a call of grep or its like looks for, and where.
pub fn search(facts: &Facts) -> Option<(Pattern, Vec<Arg>)> {
    let Filter { files, mut expressions, .. } =
        read(facts).filter(|_| facts.get(Fact::Language) == Some("grep"))?;
    // The patterns in a file could be any.
    expressions.extend(facts.options.has("-f --file").then(String::new));
    Some((Pattern::new(expressions.iter().map(String::as_str), facts.options.has("-i --ignore-case")), files))
}

/// The text that an edit replaces, if all its commands are `s/old/new/`.
pub fn replaced(facts: &Facts) -> Option<Pattern> {
    let scripts = read(facts).filter(|_| facts.get(Fact::Language) == Some("sed"))?.expressions;
    let (mut olds, mut ignores_case) = (Vec::new(), false);
    for script in &scripts {
        // An escaped slash is no separator.
        let script = script.replace("\\/", ".");
        let mut rest = script.trim();
        while !rest.is_empty() {
            let mut chars = rest.strip_prefix('s')?.chars();
            let separator = chars.next()?;
            let mut parts = chars.as_str().splitn(3, separator);
            olds.push(parts.next()?.to_owned());
            let end = parts.nth(1)?;
            let (flags, next) = end.split_once([';', '\n']).unwrap_or((end, ""));
            ignores_case |= flags.contains(['i', 'I']);
            rest = next.trim();
        }
    }
    Some(Pattern::new(olds.iter().map(String::as_str), ignores_case))
}

fn splits_keys(options: &Options, names: &str) -> bool {
    options.value(names).is_some_and(|separator| fits("=|:", &separator.text))
}

/// Whether a match is a plain name, or starts a line and ends at the first `=`.
fn matches_key(pattern: &str) -> bool {
    let key = pattern.replace("[^=]", "").replace("[^#=]", "").replace("[^=#]", "").replace("(?==)", "");
    let key = key.strip_suffix('=').unwrap_or(&key);
    let is_key = key.starts_with('^')
        && !key.contains(['.', '='])
        && !key.replace("[^#]", "").contains("[^")
        && !key.contains("\\S");
    is_key || pattern.chars().all(|c| c.is_alphanumeric() || "_=|".contains(c))
}

/// Whether a command of sed is `s/=.*//`, with any replacement that doesn't bring the value back.
fn replaces_value(command: &str) -> bool {
    const VALUES: [&str; 6] = ["=.*", "=.+", "\\(=\\).*", "(=).*", ":.*", ": .*"];
    let mut parts = command.trim().strip_prefix('s').unwrap_or_default().split(['/', '|']).skip(1);
    let (Some(pattern), Some(replacement)) = (parts.next(), parts.next()) else { return false };
    let key = VALUES.iter().find_map(|value| pattern.trim_end_matches('$').strip_suffix(value));
    key.is_some_and(|key| key.is_empty() || key.contains("[^=]") || key.contains("A-Z"))
        && !replacement.contains('&')
}

/// Whether a script of awk prints only keys, lengths and line numbers.
fn prints_keys(script: &str, first_field_is_key: bool) -> bool {
    let mut printed = script.split("print").skip(1).map(|rest| rest.split(['}', ';']).next().unwrap_or(rest));
    let hides = |printed: &str| {
        let rest = printed.replace("length($2)", "");
        let rest = if first_field_is_key { rest.replace("$1", "") } else { rest };
        !rest.contains('$') && (rest != printed || printed.contains("NR"))
    };
    script.contains("print") && printed.all(hides)
}

/// Whether a jq, JMESPath or JSONPath expression picks only names, counts and dates.
pub fn selects_no_value(filter: &str) -> bool {
    const SUMMARIES: &str = "keys*|length*|has(*|type|empty|map_values(length)|paths*|del(.data*";
    const HARMLESS: &str = "name|names|id|arn|type|kind|namespace|labels|version*|*date|*time|*timestamp|expir*\
        |created*|updated*|tenant|subscription|enabled|keyname|metadata";
    let last_step = filter.rsplit('|').next().unwrap_or(filter).trim();
    let ends_well = |path: &str| {
        let mut words = path.rsplit(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 1);
        words.next().is_some_and(|field| fits(HARMLESS, field)) && !path.contains("data.")
            || path.contains(".metadata.name")
    };
    let picks_keys =
        filter.contains("to_entries") && fits("*.key|*.key)", last_step) && !last_step.contains("value");
    fits(SUMMARIES, last_step)
        || picks_keys
        || last_step.split([',', '+']).all(ends_well) && !last_step.contains("value")
}
