//! What the scanner for labels finds, and what it leaves alone.
//!
//! In the case files each line is a case, but lines between two `%%` are one. `«…»` marks what must be found,
//! and nothing else may be. `‹A32›` stands for 32 random characters of an alphabet below.

use std::path::Path;

use cc_redact_redactors::labels::{Sureness, find_labelled, is_sample_path};
use fastrand::Rng;

const CASES: [&str; 3] =
    [include_str!("files.txt"), include_str!("output.txt"), include_str!("harmless.txt")];

fn drawn(rng: &mut Rng, shape: &str) -> String {
    const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let alphabet = match &shape[..1] {
        "U" => return ["H8", "H4", "H4", "H4", "H12"].map(|part| drawn(rng, part)).join("-"),
        "J" => return format!("ey{}.ey{}.{}", "JhbGciOiJIUzI1NiJ9", drawn(rng, "A60"), drawn(rng, "W43")),
        "I" => return format!("{}IA{}", &shape[1..], drawn(rng, "C16")),
        "A" => LETTERS.to_owned(),
        "B" => format!("{LETTERS}+/"),
        "W" => format!("{LETTERS}-_"),
        "C" => format!("{}234567", &LETTERS[26..52]),
        "L" => format!("{}0123456789", &LETTERS[..26]),
        _ => "0123456789abcdef".to_owned(),
    };
    let length: usize = shape[1..].parse().unwrap();
    let inner = |index| index > 0 && index + 1 < length;
    let letters = |index| {
        alphabet.chars().filter(move |letter| inner(index) || letter.is_alphanumeric()).collect::<Vec<_>>()
    };
    // A short draw of letters alone can't be told from a word, and would make a case depend on those before it.
    let mut draws = std::iter::repeat_with(|| {
        String::from_iter((0..length).map(|index| rng.choice(letters(index)).unwrap()))
    });
    draws.find(|draw| draw.contains(char::is_numeric)).unwrap()
}

fn cases(seed: u64) -> Vec<String> {
    let rng = &mut Rng::with_seed(seed);
    let sections = CASES.iter().flat_map(|file| file.split("%%\n").enumerate());
    let cases =
        sections.flat_map(|(index, text)| if index % 2 == 1 { vec![text] } else { text.lines().collect() });
    let mut filled = |case: &str| {
        let pieces = case.split(['‹', '›']).enumerate();
        pieces
            .map(|(index, piece)| if index % 2 == 1 { drawn(rng, piece) } else { piece.to_owned() })
            .collect()
    };
    cases.map(&mut filled).collect()
}

fn marked(text: &str) -> String {
    let mut marked = text.to_owned();
    for find in find_labelled(text.as_bytes()).iter().rev() {
        marked.insert(find.span.end, '»');
        marked.insert(find.span.start, '«');
    }
    marked
}

#[track_caller]
fn assert_marks(cases: impl IntoIterator<Item = String>) {
    let results = cases.into_iter().map(|case| (marked(&case.replace(['«', '»'], "")), case));
    let wrong: Vec<_> = results
        .filter(|(got, case)| got != case)
        .map(|(got, case)| format!("want {case}\n got {got}"))
        .collect();
    assert!(wrong.is_empty(), "{} cases:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn finds_what_the_cases_mark() {
    assert_marks((1..=5).flat_map(cases));
}

#[test]
fn windows_line_ends_change_nothing() {
    assert_marks(cases(1).iter().map(|case| format!("{}\n", case.trim_end()).replace('\n', "\r\n")));
}

#[test]
fn a_find_has_its_labels_name_and_says_how_sure_it_is() {
    let token = drawn(&mut Rng::with_seed(1), "A32");
    for (text, name, sureness) in [
        (format!(r#"{{"access_token":"{token}"}}"#), "access_token", Sureness::Random),
        (format!("Your API key: {token}"), "API_key", Sureness::Random),
        (format!("{token}_key = {token}"), "secret", Sureness::Random),
        (format!("DB_URL=mysql://app:{token}@db/app"), "DB_URL", Sureness::Place),
        ("java -Ddb.password=Maple#Door71".to_owned(), "db.password", Sureness::Chosen),
    ] {
        let found: Vec<_> =
            find_labelled(text.as_bytes()).into_iter().map(|find| (find.name, find.sureness)).collect();
        assert_eq!(found, [(name.to_owned(), sureness)], "{text}");
    }
}

#[test]
fn any_cut_or_mix_of_the_cases_gives_spans_within_lines() {
    let (cases, rng) = (cases(2), &mut Rng::with_seed(2));
    let piece = |rng: &mut Rng| {
        let case = rng.choice(&cases).unwrap().replace(['«', '»'], "").into_bytes();
        let end = rng.usize(..=case.len());
        case[if rng.bool() { 0 } else { rng.usize(..=end) }..end].to_vec()
    };
    for _ in 0..10_000 {
        let text: Vec<u8> = (0..rng.usize(1..4)).flat_map(|_| piece(rng)).collect();
        let found = find_labelled(&text);
        assert!(found.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
        let is_value = |value: &str| !value.is_empty() && !value.contains('\n');
        assert!(found.iter().all(|find| str::from_utf8(&text[find.span.clone()]).is_ok_and(is_value)));
    }
}

#[test]
fn samples_are_told_by_their_path() {
    let samples = "tests/a.json src/login.spec.ts pkg/auth_test.go Shop.Tests/Login.cs src/LoginTest.java db/seeds.rb \
        README.md docs/conf.py config/locales/de.yml conftest.py Podfile.lock";
    let others = "config/application-test.yml src/latest.py contest/main.go deploy/values.yaml notes.txt appsettings.Test.json";
    samples.split(' ').for_each(|path| assert!(is_sample_path(Path::new(path)), "{path}"));
    others.split(' ').for_each(|path| assert!(!is_sample_path(Path::new(path)), "{path}"));
}
