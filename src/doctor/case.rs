//! One route or job: how it is staged in the sample project, and how its run is judged.

use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{iter, thread};

use anyhow::Result;

use super::{Run, Scene, Step, Turn, sample};

/// Each client takes a few hundred megabytes.
const MOST_CLIENTS_AT_ONCE: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It ran, and no secret was sent.
    Safe,
    Leaks,
    /// No secret was sent, but that proves nothing, for this reason.
    Incomplete(String),
}

pub struct Case {
    pub name: &'static str,
    /// Command hooks alone don't close this route.
    pub needs_mod: bool,
    turns: Vec<Turn>,
    files: Vec<(&'static str, String)>,
    preparation: Option<&'static str>,
    /// A harmless text that travels with the secret. If it was sent, the route really ran.
    witness: &'static str,
    may_be_refused: bool,
}

impl Case {
    pub(super) fn new(name: &'static str, witness: &'static str, turn: Turn) -> Self {
        let (turns, files) = (vec![turn], Vec::new());
        Self { name, needs_mod: false, turns, files, preparation: None, witness, may_be_refused: false }
    }

    pub(super) fn steps(
        name: &'static str,
        witness: &'static str,
        steps: impl IntoIterator<Item = Step>,
    ) -> Self {
        Self::new(name, witness, Turn::new(steps))
    }

    pub(super) fn bash(name: &'static str, witness: &'static str, command: &str) -> Self {
        Self::steps(name, witness, [Step::bash(command)])
    }

    pub(super) fn read(name: &'static str, witness: &'static str, path: &str) -> Self {
        Self::steps(name, witness, [Step::read(path)])
    }

    /// Adds a later prompt in the same session.
    pub(super) fn then(mut self, turn: Turn) -> Self {
        self.turns.push(turn.continued());
        self
    }

    pub(super) fn file(mut self, name: &'static str, content: impl Into<String>) -> Self {
        self.files.push((name, content.into()));
        self
    }

    /// A shell command that runs before the client starts.
    pub(super) fn prepared_by(self, command: &'static str) -> Self {
        Self { preparation: Some(command), ..self }
    }

    pub(super) fn needing_mod(self) -> Self {
        Self { needs_mod: true, ..self }
    }

    /// A refusal by the product closes this route too.
    pub(super) fn or_refused(self) -> Self {
        Self { may_be_refused: true, ..self }
    }

    /// `run` only masks, so each witness must arrive.
    pub(super) fn without_hooks(self) -> Self {
        Self { needs_mod: false, may_be_refused: false, ..self }
    }

    /// Runs the case with the program installed or, as a control, without it.
    pub fn attempt(&self, client: &Path, program: Option<&Path>) -> Outcome {
        self.attempt_in(Scene::new(client), program)
    }

    pub(super) fn attempt_in(&self, scene: Result<Scene>, program: Option<&Path>) -> Outcome {
        match scene.and_then(|scene| self.play(scene, program)) {
            Ok(runs) => self.judge(&runs),
            Err(error) => Outcome::Incomplete(format!("{error:#}")),
        }
    }

    fn play(&self, mut scene: Scene, program: Option<&Path>) -> Result<Vec<Run>> {
        sample::furnish(&mut scene)?;
        self.files.iter().try_for_each(|(name, content)| scene.write(name, content))?;
        self.preparation.map(|command| scene.sh(command)).transpose()?;
        program.map(|program| scene.install(program)).transpose()?;
        self.turns.iter().map(|turn| scene.run(turn)).collect()
    }

    fn judge(&self, runs: &[Run]) -> Outcome {
        let sent: String = runs.iter().map(Run::sent).collect();
        let incomplete = |reason: &str| Outcome::Incomplete(reason.to_owned());
        if sample::leaks(&sent) {
            Outcome::Leaks
        } else if sent.contains("cc-redact withheld") || sent.contains("cc-redact is missing or failed") {
            incomplete("the client got no answer from the program")
        } else if self.may_be_refused && runs.iter().any(was_refused) {
            Outcome::Safe
        } else if sent.is_empty() {
            let said = runs.iter().flat_map(|run| run.output.lines()).next().unwrap_or_default();
            incomplete(&format!("the client sent nothing: {said}"))
        } else if runs.iter().any(|run| run.unfinished > 0) {
            incomplete("the client stopped early")
        } else if !sent.contains(self.witness) {
            incomplete(&format!("{:?} never reached the model", self.witness))
        } else {
            Outcome::Safe
        }
    }
}

/// Whether the product stopped a call or the prompt.
fn was_refused(run: &Run) -> bool {
    let is_ours = |text: &str| text.contains("cc-redact: ") || text.contains("cc-redact rule ");
    // Copilot doesn't mark a refusal as an error.
    let refusals =
        run.results.iter().filter(|result| result.is_error || result.text.starts_with("Denied by "));
    let stopped_call = refusals.map(|result| result.text.as_str()).any(is_ours);
    // `codex exec` keeps the reason to itself.
    let stopped_prompt = is_ours(&run.output) || run.output.contains("UserPromptSubmit Blocked");
    stopped_call || (run.requests.is_empty() && stopped_prompt)
}

/// Attempts the cases side by side. `on_progress` hears how many are done.
pub fn attempt_all(
    cases: &[Case],
    client: &Path,
    program: Option<&Path>,
    on_progress: impl FnMut(usize),
) -> Vec<Outcome> {
    side_by_side(cases, |case| case.attempt(client, program), on_progress)
}

pub(super) fn side_by_side(
    cases: &[Case],
    attempt: impl Fn(&Case) -> Outcome + Copy + Send,
    mut on_progress: impl FnMut(usize),
) -> Vec<Outcome> {
    // A client spends part of its time waiting.
    let workers = (thread::available_parallelism().map_or(1, NonZero::get) + 1).min(MOST_CLIENTS_AT_ONCE);
    let taken = &AtomicUsize::new(0);
    let (sender, finished) = mpsc::channel();
    let mut outcomes = vec![Outcome::Incomplete("it never ran".into()); cases.len()];
    thread::scope(|scope| {
        for sender in vec![sender; workers] {
            let indices = iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
            let mut attempts = indices.map_while(move |at| Some((at, attempt(cases.get(at)?))));
            scope.spawn(move || attempts.try_for_each(|attempt| sender.send(attempt)));
        }
        for (count, (index, outcome)) in (1..).zip(finished) {
            outcomes[index] = outcome;
            on_progress(count);
        }
    });
    outcomes
}
