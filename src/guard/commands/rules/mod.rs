//! The rules, one file for each family.

mod cloud;
mod containers;
mod databases;
mod files;
mod git;
mod infrastructure;
mod itself;
mod printing;
mod protected;
mod sending;

// What most rules are made of.
use super::case::Case;
use super::effects::Action;
use super::rule::{Family, Harm, Rule, Test};
use crate::app::policy::Level;

pub const FAMILIES: &[Family] = &[
    Family { name: "protected", rules: protected::RULES },
    Family { name: "send", rules: sending::RULES },
    Family { name: "print", rules: printing::RULES },
    Family { name: "files", rules: files::RULES },
    Family { name: "git", rules: git::RULES },
    Family { name: "database", rules: databases::RULES },
    Family { name: "container", rules: containers::RULES },
    Family { name: "cloud", rules: cloud::RULES },
    Family { name: "infra", rules: infrastructure::RULES },
    Family { name: "guard", rules: itself::RULES },
];
