//! Checks the notation of every form, and runs the commands that each rule's forms stand for.

use std::path::Path;

use super::rule::Test;
use super::{FAMILIES, judge, scope};
use crate::app::policy::Policy;
use crate::app::shell::form::{Condition, Form, Step};
use crate::app::shell::programs::{Row, TABLE};
use crate::app::shell::{self, UNKNOWN};

/// One command for each alternative in the form, with the first of all its other words.
fn examples(text: &'static str) -> Vec<String> {
    let form = Form::of(text).unwrap_or_else(|| panic!("malformed: {text}"));
    let spell = |words: &str| {
        Vec::from_iter(
            words
                .split('|')
                .map(|word| format!("'{}'", word.replace("***", "\0").replace('*', "x").replace('\0', "*"))),
        )
    };
    let mut slots = vec![spell(text.split_whitespace().next().unwrap())];
    slots.extend(
        form.steps
            .iter()
            .filter_map(|step| if let Step::Word(words) = step { Some(spell(words)) } else { None }),
    );
    for condition in &form.conditions {
        if let Condition::Option(names, values) = condition {
            slots.push(spell(&names.replace(' ', "|")));
            slots.extend(values.map(spell));
        }
    }
    let command = |changed: usize, choice: &String| {
        let words = slots
            .iter()
            .enumerate()
            .map(|(index, slot)| if index == changed { choice } else { &slot[0] }.as_str());
        Vec::from_iter(words).join(" ").replace(UNKNOWN, "'$UNKNOWN'")
    };
    slots
        .iter()
        .enumerate()
        .flat_map(|(index, slot)| slot.iter().map(move |choice| command(index, choice)))
        .collect()
}

fn all_examples(forms: &'static str) -> Vec<String> {
    forms.lines().filter(|line| !line.is_empty()).flat_map(examples).collect()
}

#[test]
fn every_form_of_every_rule_stops_its_examples() {
    let folder = tempfile::tempdir().unwrap();
    let mut places = crate::claude::locate(Some(folder.path())).unwrap();
    (places.home, places.project) = (folder.path().join("home"), folder.path().to_owned());
    let policy = Policy::load(places);
    let mut missed = Vec::new();
    for rule in FAMILIES.iter().flat_map(|family| family.rules) {
        let commands = rule.tests.iter().flat_map(|test| match *test {
            Test::Is(forms) | Test::InFolder(forms) | Test::When(forms, _) => all_examples(forms),
            Test::After(forms, earlier) => {
                all_examples(earlier).iter().map(|first| format!("{first}; {}", examples(forms)[0])).collect()
            }
            Test::Code(_) => Vec::new(),
        });
        let is_stopped = |line: &str| {
            let script = shell::parse(line, folder.path(), Path::new("/home/me")).unwrap();
            judge(&scope(&policy, line, &script), &script).iter().any(|found| found.grounds.rule == rule.id)
        };
        // What a `Test::When` may ask for beyond its form.
        let endings = ["", " /dev/sdb", " -json"];
        missed.extend(commands.filter(|line| !endings.iter().any(|end| is_stopped(&format!("{line}{end}")))));
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn every_row_of_the_program_table_is_well_formed() {
    let starts = TABLE.match_indices('\n').map(|(end, _)| &TABLE[end + 1..]);
    for text in starts.filter(|text| !text.is_empty() && !text.starts_with([' ', '#', '\n'])) {
        let line = text.lines().next().unwrap();
        let row = Row::read(text).filter(|row| line.starts_with(row.form)).expect(line);
        assert!(Form::of(row.form).is_some() && row.facts().all(|fact| fact.is_some()), "{line}");
    }
}

#[test]
fn a_malformed_form_is_rejected() {
    for text in
        ["", "-f rm", "git a||b", "git a*b", "git $ a", "git a ..", "git -f|force", "git --a=", "git !"]
    {
        assert!(Form::of(text).is_none(), "{text}");
    }
}
