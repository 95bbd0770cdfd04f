//! Codex runs a hook only once the person has trusted it. That review is theirs, so we only read its result.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::hooks::ARGUMENTS;
use super::{NAME, files};
use crate::app::agents::hook_file::document::Listed;
use crate::app::agents::setup::{Setup, Warning};
use crate::app::paths::resolve;
use crate::app::places::Places;

/// Keeps Codex from calling its makers when it starts.
pub const OFFLINE: [&str; 6] = ["-c", "analytics.enabled=false", "--disable", "plugins", "--disable", "apps"];
const PATIENCE: Duration = Duration::from_secs(20);

/// A hook as Codex lists it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reviewed {
    pub key: String,
    pub current_hash: String,
    trust_status: String,
    enabled: bool,
    command: Option<String>,
}

/// Asks the Codex that `codex` starts for the hooks of its folder. `None` if it is missing, or gives no such list in time.
pub fn ask(mut codex: Command, patience: Duration) -> Option<Vec<Reviewed>> {
    codex.args(OFFLINE).arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = codex.spawn().ok()?;
    let (mut input, output) = server.stdin.take().zip(server.stdout.take())?;
    let client = json!({ "name": "cc-redact", "version": env!("CARGO_PKG_VERSION") });
    let hello = json!({ "id": 1, "method": "initialize", "params": { "clientInfo": client } });
    let question = json!({ "id": 2, "method": "hooks/list", "params": { "cwds": [] } });
    // A program that isn't Codex may have ended already, and then gives no answer either.
    let _ = writeln!(input, "{hello}\n{}\n{question}", json!({ "method": "initialized" }));
    let (sender, receiver) = mpsc::channel();
    let replies = BufReader::new(output).lines().map_while(Result::ok);
    let mut replies = replies.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
    thread::spawn(move || sender.send(replies.find(|reply| reply["id"] == 2)).ok());
    let reply = receiver.recv_timeout(patience);
    // npm's launcher passes no kill on, but the server ends with its input.
    drop(input);
    server.kill().and_then(|()| server.wait()).ok();
    Vec::deserialize(&reply.ok()??["result"]["data"][0]["hooks"]).ok()
}

/// Adds to `setup` whether Codex will run these hooks.
pub(super) fn review(places: &Places, ours: &[Listed], setup: &mut Setup) {
    let is_ours = |hook: &Reviewed| hook.command.as_ref().is_some_and(|command| command.ends_with(ARGUMENTS));
    let runs = |hook: &Reviewed| hook.enabled && matches!(hook.trust_status.as_str(), "trusted" | "managed");
    // Only Codex knows how it makes a hash, but without a record there is nothing to ask.
    setup.trusted = match ours.iter().all(|listed| is_recorded(places, listed)) {
        true => ask(Command::new(NAME.id), PATIENCE)
            .map(|hooks| hooks.iter().filter(|hook| is_ours(hook) && runs(hook)).count() >= ours.len()),
        false => Some(false),
    };
    if setup.trusted == Some(false) {
        setup.hooks.state = "not trusted";
        let problem = "Codex isn't guarded until you trust the hooks, and `codex exec` won't tell you so";
        let remedy = "Start codex, and trust and enable them when it asks, or under /hooks";
        setup.warnings.push(Warning::new("not-trusted", problem, Vec::new(), remedy));
    }
}

/// A record's key is `FILE:event_name:GROUP:INDEX`.
fn is_recorded(places: &Places, listed: &Listed) -> bool {
    let Some(states) = files::hook_states(places) else { return false };
    let is_its_key = |key: &str| match key.rsplitn(4, ':').collect::<Vec<_>>()[..] {
        [index, group, event, file] => {
            (group.parse(), index.parse()) == (Ok(listed.position.0), Ok(listed.position.1))
                && event.replace('_', "").eq_ignore_ascii_case(listed.event)
                && resolve(file.as_ref()) == resolve(&files::hooks_file(places))
        }
        _ => false,
    };
    let mut states = states.as_table_like().into_iter().flat_map(|states| states.iter());
    states.any(|(key, state)| {
        let is_disabled = state.get("enabled").and_then(|enabled| enabled.as_bool()) == Some(false);
        is_its_key(key) && state.get("trusted_hash").is_some() && !is_disabled
    })
}
