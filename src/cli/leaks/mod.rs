//! `cc-redact leaks [--scrub [--yes]] [--json]`.

mod listing;
mod scrubbing;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

use super::{Exit, policy_here, print};
use crate::app::leaks::Search;
use crate::app::leaks::report::Exposure;
use crate::app::message::printable;
use crate::app::secrets::Scope;
use crate::app::store::scrubbed::Scrubbed;

/// Say which secrets your agents' stored conversations have already sent to a model
///
/// Searches the conversations of Claude Code, Codex, Gemini CLI, OpenCode and Copilot CLI for the secrets
/// that are known in this project, and for providers' tokens and private keys. It prints no value, and
/// exits 1 when something was sent or may have been.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cc-redact leaks\n  cc-redact leaks --scrub")]
pub struct Args {
    /// Replace the values by their masks in the stored conversations, after asking
    #[arg(long)]
    scrub: bool,
    /// Scrub without asking
    #[arg(long, requires = "scrub")]
    yes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let policy = policy_here()?;
    let scope = Scope::walked(&policy);
    scope.known().shortfalls.iter().for_each(|shortfall| eprintln!("cc-redact: {shortfall}"));
    let scrubbed = Scrubbed::load(&policy.places).unwrap_or_else(|error| {
        eprintln!("cc-redact: keys that were scrubbed earlier aren't named: {error:#}");
        Scrubbed::default()
    });
    let search = search(&scope);
    let (leaks, names) = (search.leaks(&scrubbed), Names(&scope));
    let mut json = listing::json(&names, &search, &leaks);
    if !args.json {
        print(&listing::text(&names, &search, &leaks, !args.scrub))?;
    }
    let scrub = args.scrub.then(|| scrubbing::run(&names, &search, &args, &mut json));
    if args.json {
        print(&format!("{json:#}\n"))?;
    }
    let is_sent = leaks.iter().any(|leak| leak.exposure != Exposure::OnDisk);
    Ok(scrub.transpose()?.filter(|_| !is_sent).unwrap_or(if is_sent { Exit::Finding } else { Exit::Success }))
}

fn search(scope: &Scope) -> Search {
    let (is_shown, shown) = (io::stderr().is_terminal(), AtomicU64::new(0));
    let search = Search::run(scope, |done, total| {
        let percent = done * 100 / total.max(1);
        if is_shown && shown.fetch_max(percent, Ordering::Relaxed) < percent {
            eprint!("\rSearching conversations: {percent}%");
        }
    });
    if is_shown {
        eprint!("\r\x1b[K");
    }
    search
}

/// Makes a path or a key fit to print. Either can hold a secret itself.
struct Names<'a>(&'a Scope<'a>);

impl Names<'_> {
    fn key(&self, key: &str) -> String {
        printable(&self.0.hide(key))
    }

    fn path(&self, path: &Path) -> String {
        self.0.hide(&self.0.policy.places.display(path))
    }
}
