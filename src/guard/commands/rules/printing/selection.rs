//! Whether the part that a command picks for printing can hold a secret.

use super::super::{Case, Harm};
use crate::app::guard::commands::filters;
use crate::app::shell::{Arg, Fact, Host, fits};

pub fn is_seen(case: &Case) -> bool {
    case.destination().is_seen()
}

/// Terraform shows a sensitive output when it is asked for by name, and all of them in JSON.
pub fn shows_sensitive_output(case: &Case) -> bool {
    const SENSITIVE: &str = "*password*|*secret*|*token*|*_key|*connection*|*database_url|*kubeconfig*";
    let options = &case.facts.options;
    if let Some(name) = options.operands.iter().skip_while(|word| word.text != "output").nth(1) {
        return fits(SENSITIVE, &name.text) && is_seen(case);
    }
    let query = case.line.facts.get(case.id + 1).filter(|next| next.name == "jq");
    let is_plain_field = |path: &str| {
        path.trim().strip_prefix('.').is_some_and(|path| path.starts_with(char::is_alphabetic))
            && !path.split(['.', ' ', '[']).any(|name| fits(SENSITIVE, name))
    };
    let filter = query.and_then(|query| query.options.operand(0));
    let is_narrowed = filter.is_some_and(|filter| filter.split(',').all(is_plain_field));
    options.has("-json") && !is_narrowed && is_seen(case)
}

/// These tools have their own way to pick fields, which may leave the secret out.
pub fn is_seen_whole(case: &Case) -> bool {
    let options = case.call.options("--query -o --output --template");
    let template = options.value("-o --output").and_then(|format| Some(format.text.split_once('=')?.1));
    let selector = options.value("--query --template").map(Arg::as_str).or(template);
    // A Go template over `$key, $value` that prints only the first.
    let lists_keys = |text: &str| text.contains("range $k") && text.matches("$v").count() <= 1;
    let is_narrowed = selector.is_some_and(|text| filters::selects_no_value(text) || lists_keys(text));
    let is_silent = options.value("-o --output").is_some_and(|format| format.text == "none");
    !is_narrowed && !is_silent && is_seen(case)
}

/// Masking covers this machine's environment, but not another's, nor what a secret manager adds.
pub fn remote_environment(case: &Case) -> Vec<Harm> {
    const SECRET: &str = "*secret*|*token*|*pass*|*key*|*database*|*db*|*dsn*|*credential*";
    let call = case.call;
    if case.is_inert() || !fits("env|printenv", &call.program) {
        return Vec::new();
    }
    let mut wrappers = case.earlier().take_while(|earlier| earlier.call.wraps);
    if call.host != Host::Remote && !wrappers.any(|wrapper| wrapper.facts.has(Fact::InjectsSecrets)) {
        return Vec::new();
    }
    let search = case.line.calls.get(case.id + 1).filter(|next| fits("grep|rg", &next.program));
    let wanted = search.unwrap_or(call).options("").operands;
    let is_secret = wanted.is_empty() || wanted.iter().any(|name| fits(SECRET, &name.text));
    Vec::from_iter(
        (is_secret && case.destination().shown).then(|| Harm::new(format!("`{}` there", call.program))),
    )
}
