//! Whether the part that a command picks for printing can hold a secret.

use crate::app::guard::commands::case::Case;
use crate::app::guard::commands::filters;
use crate::app::guard::commands::form::{
    fits, {self},
};
use crate::app::shell::{Arg, Host};

/// Terraform shows a sensitive output when it is asked for by name, and all of them in JSON.
pub fn sensitive_outputs(case: &Case) -> Option<String> {
    const SENSITIVE: &str = "*password*|*secret*|*token*|*_key|*connection*|*database_url|*kubeconfig*";
    let command = case.is("terraform|tofu|terragrunt output")?;
    let options = case.call.options("-state");
    if let Some(name) = options.operands.iter().skip_while(|word| word.text != "output").nth(1) {
        return fits(SENSITIVE, &name.text).then_some(command);
    }
    let query = case.line.calls.get(case.id + 1).filter(|next| next.program == "jq");
    let is_plain_field = |path: &str| {
        path.trim().strip_prefix('.').is_some_and(|path| path.starts_with(char::is_alphabetic))
            && !path.split(['.', ' ', '[']).any(|name| fits(SENSITIVE, name))
    };
    let filter = query.and_then(|query| query.options("").operand(0));
    let is_narrowed = filter.is_some_and(|filter| filter.split(',').all(is_plain_field));
    (options.has("-json") && !is_narrowed).then_some(command)
}

/// These tools have their own way to pick fields, which may leave the secret out.
pub fn unless_narrowed(case: &Case, forms: &str) -> Option<String> {
    let command = case.is(forms)?;
    let options = case.call.options("--query -o --output --template");
    let template = options.value("-o --output").and_then(|format| Some(format.text.split_once('=')?.1));
    let selector = options.value("--query --template").map(Arg::as_str).or(template);
    // A Go template over `$key, $value` that prints only the first.
    let lists_keys = |text: &str| text.contains("range $k") && text.matches("$v").count() <= 1;
    let is_narrowed = selector.is_some_and(|text| filters::selects_no_value(text) || lists_keys(text));
    let is_silent = options.value("-o --output").is_some_and(|format| format.text == "none");
    (!is_narrowed && !is_silent && case.fate().is_seen()).then_some(command)
}

/// Masking covers this machine's environment, but not another's, nor what a secret manager adds.
pub fn remote_environment(case: &Case) -> Option<String> {
    const INJECTORS: &str = "
        doppler|infisical|railway|bws|heroku run
        aws-vault exec
        op run --no-masking";
    const SECRET: &str = "*secret*|*token*|*pass*|*key*|*database*|*db*|*dsn*|*credential*";
    let call = case.call;
    if case.is_inert || !fits("env|printenv", &call.program) {
        return None;
    }
    let mut wrappers = case.earlier().take_while(|earlier| earlier.call.wraps);
    if call.host != Host::Remote && !wrappers.any(|wrapper| form::find(INJECTORS, wrapper.call).is_some()) {
        return None;
    }
    let search = case.line.calls.get(case.id + 1).filter(|next| fits("grep|rg", &next.program));
    let wanted = search.unwrap_or(call).options("").operands;
    let is_secret = wanted.is_empty() || wanted.iter().any(|name| fits(SECRET, &name.text));
    (is_secret && case.fate().shown).then(|| format!("`{}` there", call.program))
}
