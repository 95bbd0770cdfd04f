//! Programs that print what they read, and the few ways to call them that surely print no value.

use super::pattern::Pattern;
use crate::app::shell::{Arg, Fact, Facts, fits};

pub struct Filter {
    pub files: Vec<Arg>,
    pub reads_stdin: bool,
    pub shows: Shows,
    /// Its patterns or scripts.
    expressions: Vec<String>,
}

pub enum Shows {
    Values,
    /// Of each line, what stands before one of these signs.
    KeysBefore(&'static str),
    /// Only counts, names of fields, or too little to matter.
    Nothing,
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
    let reads_stdin = files.iter().any(|file| fits("-|/dev/stdin", &file.text))
        || files.iter().all(|file| file.text.parse::<u32>().is_ok());
    if entry.fact == Fact::PrintsObjects {
        files = files.iter().filter_map(|file| Some(file.with_text(file.text.split_once(':')?.1))).collect();
    }
    let script = expressions.join(";");
    let is_tiny = |count: &str| !count.starts_with('+') && count.parse().is_ok_and(|count: u8| count <= 8);
    let value = |names| options.value(names).map(Arg::as_str);
    let hides = match language {
        _ if facts.is(Fact::Quiet) => Some(Shows::Nothing),
        Some("grep") if options.has("-o --only-matching") => matched_keys(&expressions),
        Some("sed") if matches!(&*script, "s/./*/g" | "s/./x/g") => Some(Shows::Nothing),
        Some("sed") => sed_keys(&script).map(Shows::KeysBefore),
        Some("awk") => awk_keys(&script, value("-F").and_then(separator)),
        Some("jq") => selects_no_value(&script).then_some(Shows::Nothing),
        Some("cut") if options.has("--complement") => None,
        Some("cut") if value("-f --fields") == Some("1") => {
            value("-d --delimiter").and_then(separator).map(Shows::KeysBefore)
        }
        Some("cut") => value("-c -b")
            .and_then(|range| range.strip_prefix("1-"))
            .is_some_and(is_tiny)
            .then_some(Shows::Nothing),
        Some("head") => value("-c --bytes").is_some_and(is_tiny).then_some(Shows::Nothing),
        _ => None,
    };
    Some(Filter { files, reads_stdin, shows: hides.unwrap_or(Shows::Values), expressions })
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

fn separator(text: &str) -> Option<&'static str> {
    ["=", ":"].into_iter().find(|sign| *sign == text.trim_end())
}

/// For `grep -o`: each match is a plain name, or starts a line and can't go past the separator.
fn matched_keys(patterns: &[String]) -> Option<Shows> {
    let is_name = |pattern: &&String| pattern.chars().all(|c| c.is_alphanumeric() || "_=|".contains(c));
    let Some(first) = patterns.iter().find(|pattern| !is_name(pattern)) else { return Some(Shows::Nothing) };
    let signs = ["=", ":"]
        .into_iter()
        .find(|sign| first.replace("[:", "").replace(":]", "").contains(sign))
        .unwrap_or("=:");
    let is_key = |pattern: &String| {
        let stops =
            ["[^=]", "[^#=]", "[^=#]", "(?==)", "[^:]", "[^#:]"].iter().filter(|stop| stop.contains(signs));
        let key = stops
            .fold(pattern.replace("[^#]", "[a]").replace("[a]*", ".").replace("[a]+", "."), |key, stop| {
                key.replace(stop, "")
            });
        let key = key.strip_suffix(signs).unwrap_or(&key);
        key.starts_with('^')
            && !fits("*.*|*=*|*[^*|*\\S*|*-~*|*:print:*|*:graph:*|*:punct:*", &key.replace("\\s", ""))
            && !key.replace("|^", "").contains('|')
    };
    patterns.iter().filter(|pattern| !is_name(pattern)).all(is_key).then_some(Shows::KeysBefore(signs))
}

/// For `s/=.*//` on every line, before anything is printed, with a replacement that doesn't bring the value back.
fn sed_keys(script: &str) -> Option<&'static str> {
    const VALUES: [&str; 6] = ["=.*", "=.+", "\\(=\\).*", "(=).*", ":.*", ": .*"];
    let drops_value = |command: &str| {
        let mut parts = command.strip_prefix('s')?.split(['/', '|']).skip(1);
        let (pattern, replacement) = (parts.next()?.trim_end_matches('$'), parts.next()?);
        let (key, value) = VALUES.iter().find_map(|value| Some((pattern.strip_suffix(value)?, value)))?;
        let outside_classes =
            String::from_iter(key.split(['[', ']']).step_by(2)).replace("\\s", "").replace("export", "");
        let takes_any_key = key.is_empty()
            || ((key.contains("[^") || key.contains("A-Z") && key.contains('_'))
                && !outside_classes.contains(|c: char| c.is_alphanumeric() || c == '.'));
        (takes_any_key && !replacement.contains('&')).then_some(if value.contains('=') { "=" } else { ":" })
    };
    let commands = script.split([';', '\n']).map(str::trim);
    let mut unprinted = commands.take_while(|command| {
        drops_value(command).is_some() || !command.ends_with(['p', 'P', 'l', 'h', 'H', 'b', 't'])
    });
    unprinted.find_map(drops_value)
}

/// For a script of awk that prints only keys, lengths and line numbers.
fn awk_keys(script: &str, separator: Option<&'static str>) -> Option<Shows> {
    let script = script
        .replace(' ', "")
        .replace("length($2)", "NR")
        .replace("length($0)", "NR")
        .replace("printlength}", "printNR}")
        .replace("==$", "")
        .replace("!=$", "");
    let mut printed = script.split("print").skip(1).map(|rest| rest.split(['}', ';']).next().unwrap_or(rest));
    let hides = |printed: &str| !printed.replace("$1", "").contains('$') && fits("*$1*|*NR*", printed);
    // A pattern with no action prints the whole line, and a variable may carry a field.
    let may_print_more = !script.ends_with('}') || script.starts_with("1;") || script.contains("=$");
    let prints_key = script.split_once("print")?.1.contains("$1");
    (printed.all(hides) && !may_print_more)
        .then(|| if prints_key { separator.map(Shows::KeysBefore) } else { Some(Shows::Nothing) })?
}

/// Whether a jq, JMESPath or JSONPath expression picks only names, counts and dates.
pub fn selects_no_value(filter: &str) -> bool {
    const SUMMARIES: &str = "keys*|length*|has(*|type|empty|map_values(length)|paths*|del(.data)|del(.data,*";
    const HARMLESS: &str = "name|names|id|arn|type|kind|namespace|labels|version*|*date|*time|*timestamp|expir*\
        |created*|updated*|tenant|subscription|enabled|keyname|metadata";
    let last_step = filter.rsplit('|').next().unwrap_or(filter).trim();
    let ends_well = |path: &str| {
        let mut words = path.rsplit(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 1);
        words.next().is_some_and(|field| fits(HARMLESS, field)) && !path.contains("data.")
            || (path.contains(".metadata.name") && !path.contains(".data"))
    };
    let picks_keys =
        filter.contains("to_entries") && fits("*.key|*.key)", last_step) && !last_step.contains("value");
    // After a comma, another expression prints beside the summary.
    let is_one_expression = !filter.split("del(").next().unwrap_or(filter).contains(',');
    let is_summary = |step: &str| fits(SUMMARIES, step.trim()) && !step.contains("\\(");
    (is_one_expression
        && (is_summary(last_step) || !filter.contains('$') && filter.split('|').any(is_summary)))
        || picks_keys
        || last_step.replace("//", ",").replace(") \\(", ",").split([',', '+']).all(ends_well)
            && !last_step.contains("value")
}
