//! Files that are moved one after another to a name that is no folder, so that each replaces the last.

use super::case::Case;
use super::content::{self, Provenance};
use super::copies::Copied;
use super::effects::{Action, Effect};
use super::loss;
use super::rule::Harm;
use super::search::Search;
use crate::app::shell::{self, Fact, MAX_UNROLLED_MATCHES};

pub fn piled_up(case: &Case) -> Vec<Harm> {
    let moves = case.effects().filter_map(|effect| match &effect.action {
        Action::Copy { to, moves: true, clobbers: true } if to.pattern.is_none() => {
            Some((effect, case.call.path(to)))
        }
        _ => None,
    });
    let loses = |effect: &Effect, target| {
        let mut renames = case.copies().iter().filter(|copy| copy.to == target).peekable();
        renames.peek().is_some()
            && (is_repeated(case, effect) || renames.any(|copy| replaces_moved_file(case, copy)))
    };
    let piles = moves.filter(|(effect, target)| shell::is_known(target) && loses(effect, target.clone()));
    piles.map(|(_, target)| case.harm_to(&target)).collect()
}

fn replaces_moved_file(case: &Case, copy: &Copied) -> bool {
    // A call that names the file in between may have used it up.
    let names_it = |earlier: &Case| earlier.call.args.iter().any(|arg| earlier.call.path(arg) == copy.to);
    let latest = case.earlier().take_while(|_| case.line.may_go_on()).find(names_it);
    if !latest.is_some_and(|latest| latest.copies().iter().any(|other| other.moves && other.to == copy.to)) {
        return false;
    }
    let Provenance::Disk(moved) = content::after(case.line, case.id, &copy.to).provenance else {
        return false;
    };
    moved != copy.to && moved != copy.from && moved.is_file() && !loss::of_path(case, &moved).is_empty()
}

/// Whether one call stands for many: in a loop that is too long to unroll, or for each result of a search.
fn is_repeated(case: &Case, effect: &Effect) -> bool {
    let is_many = match Search::behind(case, &effect.file) {
        Some(search) => {
            let is_one = |root| search.picked(root).is_some_and(|picked| picked.len() < 2);
            let takes_few = case.earlier().any(|earlier| earlier.facts.get(Fact::Language) == Some("head"));
            !takes_few && !search.roots.iter().all(is_one)
        }
        None => effect.file.pattern.is_some() && case.paths(&effect.file).len() > MAX_UNROLLED_MATCHES,
    };
    is_many && !loss::of(case, &effect.file).is_empty()
}
