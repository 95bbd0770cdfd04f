//! Brace expansion, on text whose unquoted braces and commas are marked.

use super::marked::{CLOSE, COMMA, OPEN};
use super::walk::{Walked, Walker};

/// Of a longer range only the ends are kept: its numbers are all alike to the rules.
const MAX_RANGE: u64 = 20;

impl Walker {
    pub fn expand_braces(&mut self, text: String) -> Walked<Vec<String>> {
        let mut pending = vec![text];
        let mut done = Vec::new();
        while let Some(text) = pending.pop() {
            // The group that closes first has no other inside it.
            let group =
                text.split_once(CLOSE).and_then(|(head, after)| Some((head.rsplit_once(OPEN)?, after)));
            let Some(((before, inside), after)) = group else {
                done.push(text);
                continue;
            };
            for choice in choices(inside).iter().rev() {
                self.spend(64 + before.len() + choice.len() + after.len())?;
                pending.push([before, choice, after].concat());
            }
        }
        // `{a,{b,c}}` makes `a` twice.
        let mut seen = std::collections::BTreeSet::new();
        done.retain(|text| seen.insert(text.clone()));
        Ok(done)
    }
}

fn choices(inside: &str) -> Vec<String> {
    if inside.contains(COMMA) {
        return inside.split(COMMA).map(str::to_owned).collect();
    }
    let number = |text: &str| text.parse::<i64>().ok();
    match inside.split_once("..").and_then(|(from, to)| number(from).zip(number(to))) {
        Some((from, to)) if from <= to && from.abs_diff(to) < MAX_RANGE => {
            (from..=to).map(|number| number.to_string()).collect()
        }
        Some((from, to)) => vec![from.to_string(), to.to_string()],
        None => vec![format!("{{{inside}}}")],
    }
}
