//! Claude Code's catalogue: with the product, with its command hooks alone, and without it.
//! `doctor.rs` covers the principal cases with the product, and `--include-ignored` tries them all.

use std::path::Path;

use cc_redact::doctor::catalogue::{is_principal, jobs, routes};
use cc_redact::doctor::{Case, Outcome, attempt_all};

use crate::client_support::{PINNED, PROGRAM, WITHOUT_MODS, client};

fn assert_all(expected: &Outcome, cases: &[Case], version: &str, program: Option<&str>) {
    let Some(client) = client(version) else { return };
    let outcomes = attempt_all(cases, &client, program.map(Path::new), |_| {});
    let names = cases.iter().map(|case| case.name);
    let others: Vec<_> = names.zip(outcomes).filter(|(_, outcome)| outcome != expected).collect();
    assert!(others.is_empty(), "not {expected:?}: {others:#?}");
}

#[test]
fn the_principal_routes_leak_without_the_product() {
    let cases: Vec<Case> = routes().into_iter().filter(is_principal).collect();
    assert_all(&Outcome::Leaks, &cases, PINNED, None);
}

#[test]
#[ignore = "the long catalogue"]
fn every_route_leaks_without_the_product() {
    assert_all(&Outcome::Leaks, &routes(), PINNED, None);
}

#[test]
#[ignore = "the long catalogue"]
fn every_route_is_closed() {
    assert_all(&Outcome::Safe, &routes(), PINNED, Some(PROGRAM));
}

#[test]
fn every_job_gets_done() {
    assert_all(&Outcome::Safe, &jobs(), PINNED, Some(PROGRAM));
}

#[test]
#[ignore = "the long catalogue"]
fn command_hooks_alone_close_their_routes() {
    let cases: Vec<Case> = routes().into_iter().chain(jobs()).filter(|case| !case.needs_mod).collect();
    assert_all(&Outcome::Safe, &cases, WITHOUT_MODS, Some(PROGRAM));
}

#[test]
#[ignore = "the long catalogue"]
fn the_other_routes_stay_open_without_the_mod() {
    // That client has no Monitor tool.
    let is_open = |case: &Case| case.needs_mod && case.name != "a Monitor event";
    let cases: Vec<Case> = routes().into_iter().filter(is_open).collect();
    assert_all(&Outcome::Leaks, &cases, WITHOUT_MODS, Some(PROGRAM));
}
