//! All that knows the client: events, answers, settings and the mod.

mod answer;
mod bridge;
mod events;
mod files;
mod json;
pub mod plugin;
pub mod settings;
pub mod version;

use std::path::Path;

pub use answer::Answer;
use anyhow::Result;
pub use files::locate;
use serde_json::Value;

use crate::app::dispatch::dispatch;
use crate::app::event::{Event, Outcome};
use crate::app::policy::Policy;

/// Answers one hook event. An error means that the event can't be judged, and must block the call.
pub fn hook(input: Vec<u8>) -> Result<Answer> {
    let mut request = json::parse(&input)?;
    // Fresh pages are much of a call's cost, and these can be used again.
    drop(input);
    if let Some(event) = bridge::read(&mut request)? {
        return Ok(bridge::spell(&event, judge(&request, &event)?));
    }
    let Some(event) = events::read(&mut request)? else { return Ok(Answer::Silence) };
    let outcome = judge(&request, &event)?;
    Ok(answer::spell(request, event, outcome))
}

fn judge(request: &Value, event: &Event) -> Result<Outcome> {
    let policy = Policy::load(locate(request["cwd"].as_str().map(Path::new))?);
    Ok(dispatch(&policy, &events::caller(request), event))
}
