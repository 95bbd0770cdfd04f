//! Programs that print what they read, and the ways to call them that print no value.

use std::borrow::Cow;

use super::form::fits;
use super::pattern::Pattern;
use crate::app::shell::{Arg, Call, Git, Options};

pub struct Filter<'a> {
    pub files: Vec<Cow<'a, Arg>>,
    pub reads_stdin: bool,
    /// False if it prints only names, counts or nothing.
    pub shows_values: bool,
    pub edits_in_place: bool,
}

const GREP_VALUED: &str = "-e --regexp -f --file -A -B -C -m --max-count --include --exclude --exclude-dir \
    --context --after-context --before-context -d -D";
const RIPGREP_VALUED: &str = "-e --regexp -f --file -A -B -C -m --max-count -g --glob --iglob -t --type -T \
    -r --replace --context --max-depth -j -M --ignore --ignore-file";

/// None for a program that doesn't pass its input on.
pub fn read(call: &Call) -> Option<Filter<'_>> {
    Some(match call.program.as_str() {
        "cat" | "tac" | "nl" | "less" | "more" | "bat" | "batcat" | "view" | "strings" | "xxd" | "od"
        | "hexdump" | "hd" | "base64" | "base32" | "rev" | "fold" | "fmt" | "column" | "paste" | "pr"
        | "expand" | "uniq" | "iconv" | "zcat" | "gunzip" | "json_pp" | "json.tool" | "pygmentize"
        | "comm" | "join" => plain(call.options("")),
        "head" | "tail" => {
            let options = call.options("-n -c --lines --bytes");
            let is_tiny =
                options.value("-c --bytes").is_some_and(|count| count.text.parse().is_ok_and(|n: u8| n <= 8));
            Filter { shows_values: !is_tiny, ..plain(options) }
        }
        "sort" => {
            let options = call.options("-o --output -k -t");
            Filter { shows_values: !options.has("-o --output -c -C"), ..plain(options) }
        }
        "diff" | "sdiff" | "colordiff" => {
            let options = call.options("-x --exclude");
            Filter { shows_values: !options.has("-q --brief"), ..plain(options) }
        }
        "tr" | "tee" | "envsubst" => plain(Options::default()),
        "cut" => {
            let options = call.options("-d --delimiter -f --fields -c -b");
            let first_field = options.value("-f --fields").is_some_and(|fields| fields.text == "1");
            Filter {
                shows_values: !(first_field && splits_keys(&options, "-d --delimiter")),
                ..plain(options)
            }
        }
        "grep" | "egrep" | "fgrep" | "ggrep" => grep(call.options(GREP_VALUED)),
        "rg" | "ag" | "ack" => grep(call.options(RIPGREP_VALUED)),
        "sed" | "gsed" => sed(call.options("-e --expression -f --file")),
        "perl" | "ruby" if call.options("-e -E").has("-p -n") => sed(call.options("-e -E")),
        "awk" | "gawk" | "mawk" => awk(call.options("-F -v -f -i")),
        "jq" | "yq" | "gojq" | "jaq" => query(call.options("-f --indent -o -p")),
        "openssl" => openssl(call)?,
        "git" => git_show(&Git::read(call)?)?,
        _ => return None,
    })
}

fn plain(options: Options<'_>) -> Filter<'_> {
    let reads_stdin =
        options.operands.iter().all(|file| file.text == "-" || file.text.parse::<u32>().is_ok());
    let files = options.operands.into_iter().map(Cow::Borrowed).collect();
    Filter { files, reads_stdin, shows_values: true, edits_in_place: false }
}

/// Takes out the script or pattern: the values of `names`, or else the first operand.
fn take_scripts(options: &mut Options, names: &str) -> Vec<String> {
    // BSD sed's `-i ''`.
    options.operands.retain(|operand| !operand.text.is_empty() || names.contains("regexp"));
    let scripts = Vec::from_iter(options.values(names).map(|script| script.text.clone()));
    if scripts.is_empty() && !options.operands.is_empty() {
        vec![options.operands.remove(0).text.clone()]
    } else {
        scripts
    }
}

/// What a call of grep or its like looks for, and its other arguments.
pub fn search(call: &Call) -> Option<(Pattern, Options<'_>)> {
    let valued = if call.program == "rg" { RIPGREP_VALUED } else { GREP_VALUED };
    let mut options = fits("grep|egrep|rg", &call.program).then(|| call.options(valued))?;
    let mut patterns = take_scripts(&mut options, "-e --regexp -f --file");
    // The patterns in a file could be any.
    patterns.extend(options.has("-f --file").then(String::new));
    Some((Pattern::new(patterns.iter().map(String::as_str), options.has("-i --ignore-case")), options))
}

/// The text that an edit replaces, if all its commands are `s/old/new/`.
pub fn replaced(call: &Call) -> Option<Pattern> {
    let mut options = fits("sed|gsed|perl", &call.program).then(|| call.options("-e --expression"))?;
    let scripts = take_scripts(&mut options, "-e --expression");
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

fn grep(mut options: Options<'_>) -> Filter<'_> {
    let patterns = take_scripts(&mut options, "-e --regexp -f --file");
    let is_quiet = options
        .has("-q --quiet --silent -c --count -l -L --files-with-matches --files-without-match --files");
    // Such a match starts a line and ends at the first `=`.
    let is_key = |pattern: &String| {
        let key = pattern.replace("[^=]", "").replace("[^#=]", "").replace("[^=#]", "").replace("(?==)", "");
        let key = key.strip_suffix('=').unwrap_or(&key);
        key.starts_with('^')
            && !key.contains(['.', '='])
            && !key.replace("[^#]", "").contains("[^")
            && !key.contains("\\S")
    };
    let is_name = |pattern: &String| pattern.chars().all(|c| c.is_alphanumeric() || "_=|".contains(c));
    let only_keys = options.has("-o --only-matching")
        && patterns.iter().all(|pattern| is_key(pattern) || is_name(pattern));
    Filter { shows_values: !is_quiet && !only_keys, ..plain(options) }
}

fn sed(mut options: Options<'_>) -> Filter<'_> {
    let scripts = take_scripts(&mut options, "-e -E --expression -f --file");
    // `s/=.*//`, with any replacement that doesn't bring the value back.
    let drops_values = |command: &str| {
        let mut parts =
            command.trim().strip_prefix('s').into_iter().flat_map(|rest| rest.split(['/', '|']).skip(1));
        let (Some(pattern), Some(replacement)) = (parts.next(), parts.next()) else { return false };
        let key = ["=.*", "=.+", "\\(=\\).*", "(=).*", ":.*", ": .*"]
            .iter()
            .find_map(|value| pattern.trim_end_matches('$').strip_suffix(value));
        key.is_some_and(|key| key.is_empty() || key.contains("[^=]") || key.contains("A-Z"))
            && !replacement.contains('&')
    };
    let only_keys = scripts.iter().flat_map(|script| script.split(';')).any(drops_values);
    Filter { shows_values: !only_keys, edits_in_place: options.has("-i --in-place"), ..plain(options) }
}

fn awk(mut options: Options<'_>) -> Filter<'_> {
    let script = take_scripts(&mut options, "-f").concat();
    let printed = script.split("print").skip(1).map(|rest| rest.split(['}', ';']).next().unwrap_or(rest));
    let hides = |printed: &str| {
        let rest = printed.replace("length($2)", "");
        let rest = if splits_keys(&options, "-F") { rest.replace("$1", "") } else { rest };
        !rest.contains('$') && (rest != printed || printed.contains("NR"))
    };
    let only_keys = script.contains("print") && printed.into_iter().all(hides);
    Filter { shows_values: !only_keys, edits_in_place: options.has("-i"), ..plain(options) }
}

fn query(mut options: Options<'_>) -> Filter<'_> {
    options.operands.retain(|operand| !fits("e|eval", &operand.text));
    // `--arg name value` comes before the filter.
    let named = if options.has("--arg --argjson") { 2 } else { 0 };
    options.operands.drain(..named.min(options.operands.len()));
    let filter = take_scripts(&mut options, "-f").concat();
    Filter {
        shows_values: !selects_no_value(&filter),
        edits_in_place: options.has("-i --inplace"),
        ..plain(options)
    }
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

/// `openssl base64 -in FILE`, and the commands that print a private key.
fn openssl(call: &Call) -> Option<Filter<'_>> {
    let options = call.options("-in -out");
    let prints = fits("base64|rsa|ec|pkey|pkcs8", options.operand(0)?);
    let is_quiet = options.has("-pubout -out") || (options.has("-noout") && !options.has("-text"));
    let files = Vec::from_iter(options.value("-in").cloned().map(Cow::Owned));
    Some(Filter {
        reads_stdin: files.is_empty(),
        files,
        shows_values: prints && !is_quiet,
        edits_in_place: false,
    })
}

/// `git show REVISION:FILE` prints old values, which masking doesn't know.
fn git_show<'a>(git: &Git<'a>) -> Option<Filter<'a>> {
    if !fits("show|cat-file", git.subcommand) || git.options().has("-e -s -t") {
        return None;
    }
    let file = |object: &&Arg| Some(Cow::Owned(object.with_text(object.text.split_once(':')?.1)));
    let files = git.options().operands.iter().filter_map(file).collect();
    Some(Filter { files, reads_stdin: false, shows_values: true, edits_in_place: false })
}
