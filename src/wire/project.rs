//! What the hooks would do round each call: look for new secret files, and back them up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Notices;
use crate::app::entries::keep::{self, Report};
use crate::app::event::Caller;
use crate::app::guard::logging;
use crate::app::outgoing;
use crate::app::places::Places;
use crate::app::policy::Policy;
use crate::app::secrets::{self, Scope};

/// A project that is walked this quickly is walked for each request. A larger one gets a tenth of the time.
const QUICK_WALK: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub struct Project {
    places: Places,
    caller: Caller,
    notices: Arc<Notices>,
    quickest_walk: Duration,
    next_walk: Instant,
}

impl Project {
    pub fn open(places: Places, caller: Caller, notices: Arc<Notices>) -> Self {
        let policy = Policy::load(places.clone());
        let mut project =
            Self { places, caller, notices, quickest_walk: Duration::MAX, next_walk: Instant::now() };
        project.walk(&policy);
        // The first walk also writes its lists, so its time says little.
        project.next_walk = Instant::now();
        project.tell(&policy, keep::back_up_at_start(&policy));
        project
    }

    /// Backs up what has changed, and returns the settings as they are now.
    pub fn look(&mut self) -> Policy {
        let policy = Policy::load(self.places.clone());
        if Instant::now() >= self.next_walk {
            self.walk(&policy);
        }
        self.tell(&policy, keep::back_up(&policy));
        policy
    }

    /// The texts that change, by index.
    pub fn mask(&self, scope: &Scope, texts: &[String]) -> Vec<(usize, String)> {
        let outcome = outgoing::mask(scope, &self.caller, texts);
        logging::record(scope.policy, &self.caller, None, &outcome);
        self.notices.tell(outcome.lines);
        outcome.changed
    }

    fn walk(&mut self, policy: &Policy) {
        let started = Instant::now();
        let shortfall = secrets::refresh(policy);
        self.quickest_walk = self.quickest_walk.min(started.elapsed());
        self.next_walk =
            Instant::now() + LONGEST_PAUSE.min(self.quickest_walk.saturating_sub(QUICK_WALK) * 10);
        let problems = policy.problems().into_iter().chain(shortfall).collect();
        self.notices.tell(outgoing::tell_once(policy, &self.caller, problems).lines);
    }

    fn tell(&self, policy: &Policy, Report { vanished, problems }: Report) {
        self.notices
            .tell(vanished.iter().map(|secret| format!("cc-redact: {}", secret.message(&self.places))));
        self.notices.tell(outgoing::tell_once(policy, &self.caller, problems).lines);
    }
}
