//! The routes by which a secret can reach the model, and the everyday jobs that must still work.

mod context;
mod files;
mod jobs;
mod mcp;
mod others;
mod prompts;
mod shell;
mod unhooked;

pub use jobs::jobs;
pub(super) use others::{jobs_of, routes_of};
pub(crate) use unhooked::under_run;

use super::Case;

/// One case for each mechanism of the client that the product relies on.
const PRINCIPAL: [&str; 16] = [
    "Read .env",
    "Read a large file",
    "Grep the project",
    "cat .env",
    "printenv",
    "a failing command",
    "a subagent's failing command",
    "@.env",
    "@ a large file",
    "a secret pasted into the prompt",
    "a CLAUDE.md import",
    "an output style",
    "an MCP tool's result",
    "an MCP tool's description",
    "see the keys of .env, unasked",
    "edit beside a masked secret",
];

/// Whether the case belongs to the quick check.
pub fn is_principal(case: &Case) -> bool {
    PRINCIPAL.contains(&case.name) || others::PRINCIPAL.contains(&case.name)
}

/// Without the product, each of these leaks.
pub fn routes() -> Vec<Case> {
    [files::routes, shell::routes, prompts::routes, context::routes, mcp::routes]
        .iter()
        .flat_map(|family| family())
        .collect()
}

/// An ordinary file with a secret, so large that the client has its tokens counted first.
fn large_log() -> String {
    let filler = "job finished without any trouble worth a mention in the daily report\n".repeat(900);
    format!("signed in with {}\n{filler}", super::sample::API_TOKEN)
}

/// A notebook with a secret in one output and a picture in another.
fn notebook() -> String {
    let picture =
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
    let text = format!("signed in with {}\n", super::sample::API_TOKEN);
    let outputs = serde_json::json!([
        { "output_type": "stream", "name": "stdout", "text": [text] },
        { "output_type": "display_data", "metadata": {}, "data": { "image/png": picture } },
    ]);
    let cell = serde_json::json!({
        "cell_type": "code", "id": "a", "metadata": {}, "execution_count": 1, "source": ["plot()"], "outputs": outputs,
    });
    serde_json::json!({ "nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell] }).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_principal_name_is_one_case() {
        assert_eq!(routes().into_iter().chain(jobs()).filter(is_principal).count(), PRINCIPAL.len());
    }
}
