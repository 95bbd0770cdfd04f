//! Seeded properties: no value of a generated file survives, and an independent parser sees the same shape.

use cc_redact_redactors::{Format, PLACEHOLDER, scan};
use fastrand::Rng;
use serde_json::{Value, json};
use yaml_rust2::{Yaml, YamlEmitter, YamlLoader};

use crate::invariants::{FORMATS, check, check_planted};
use crate::view_of;

/// In every generated string. It doesn't look like a secret, so only its position can get it hidden.
const MARK: &str = "zq";
const AWKWARD: &[&str] =
    &[" ", " # ", "#", "\"", "'", "\\", "\n", "=", ": ", "é🔑", "{", "]", ",", "&", "!", "/*", ";"];

fn string(rng: &mut Rng) -> String {
    (0..rng.usize(1..4)).map(|_| format!("{}{MARK}", rng.choice(AWKWARD).unwrap())).collect()
}

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 4 } else { 6 }) {
        0 => json!(rng.u32(1..)),
        1 => json!(true),
        2 | 3 => json!(string(rng)),
        4 => (0..rng.usize(1..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => table(rng, depth - 1),
    }
}

fn table(rng: &mut Rng, depth: usize) -> Value {
    Value::Object((0..rng.usize(1..4)).map(|n| (format!("k{n}"), value(rng, depth))).collect())
}

fn with_placeholders(value: &Value) -> Value {
    match value {
        Value::Object(table) => {
            table.iter().map(|(key, value)| (key.clone(), with_placeholders(value))).collect()
        }
        Value::Array(items) => items.iter().map(with_placeholders).collect(),
        Value::String(_) => json!(PLACEHOLDER),
        Value::Number(_) => json!(0),
        _ => json!(false),
    }
}

fn to_yaml(value: &Value) -> Yaml {
    YamlLoader::load_from_str(&value.to_string()).unwrap().remove(0)
}

/// TOML's and HCL's `key = value` lines, which differ only in what they could also say.
fn assignments(table: &Value, separator: &str) -> String {
    fn inline(value: &Value) -> String {
        match value {
            Value::Object(_) => format!("{{ {} }}", assignments(value, ", ")),
            Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
            scalar => scalar.to_string(),
        }
    }
    let pairs = table.as_object().unwrap().iter().map(|(key, value)| format!("{key} = {}", inline(value)));
    pairs.collect::<Vec<_>>().join(separator)
}

fn for_tables(mut test: impl FnMut(&Value, &Value)) {
    for seed in 0..300 {
        let table = table(&mut Rng::with_seed(seed), 3);
        test(&table, &with_placeholders(&table));
    }
}

#[test]
fn json_views_parse_to_placeholders() {
    for_tables(|table, expected| {
        for text in [table.to_string(), format!("{table:#}")] {
            assert_eq!(&serde_json::from_str::<Value>(&view_of(Format::Json, &text)).unwrap(), expected);
        }
    });
}

#[test]
fn yaml_views_parse_to_placeholders() {
    for_tables(|table, expected| {
        for blocks in [false, true] {
            let mut text = String::new();
            let mut emitter = YamlEmitter::new(&mut text);
            emitter.multiline_strings(blocks);
            emitter.dump(&to_yaml(table)).unwrap();
            let view = view_of(Format::Yaml, &text);
            assert!(!view.contains(MARK), "{text}");
            // The emitter writes some blocks that it can't read back.
            if YamlLoader::load_from_str(&text).is_ok_and(|read| read == [to_yaml(table)]) {
                // A block keeps the blank lines before its text.
                let read = format!("{:?}", YamlLoader::load_from_str(&view).unwrap()).replace("\\n", "");
                assert_eq!(read, format!("{:?}", [to_yaml(expected)]), "{text}");
            }
        }
    });
}

#[test]
fn toml_and_hcl_views_parse_to_placeholders() {
    for_tables(|table, expected| {
        let (text, expected) = (assignments(table, "\n"), assignments(expected, "\n"));
        let (toml, hcl) = (view_of(Format::Toml, &text), view_of(Format::Hcl, &text));
        assert_eq!((&toml, &hcl), (&expected, &expected));
        assert!(toml.parse::<toml_edit::DocumentMut>().is_ok() && hcl_edit::parser::parse_body(&hcl).is_ok());
    });
}

#[test]
fn a_typo_anywhere_shows_no_value() {
    let mut rng = Rng::with_seed(1);
    for_tables(|table, _| {
        for (format, mut text) in
            [(Format::Json, format!("{table:#}")), (Format::Toml, assignments(table, "\n"))]
        {
            // With no lookalike of a key or a comment inside the values, nothing of them may show.
            text = text
                .replace(['#', '/'], "-")
                .replace(&format!("{MARK}:"), MARK)
                .replace(&format!("{MARK}="), MARK);
            text.remove(text.floor_char_boundary(rng.usize(..text.len())));
            assert!(!view_of(format, &text).contains(MARK), "{text}");
        }
    });
}

#[test]
fn env_entries_and_views_agree_with_dotenvy() {
    let load = |text: &str| dotenvy::from_read_iter(text.as_bytes()).map(Result::unwrap).collect::<Vec<_>>();
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let line = |n| {
            let value = match rng.usize(..3) {
                0 => format!("'{}'", string(rng).replace(['\'', '\\'], "")),
                1 => format!("\"{}\"", string(rng).replace('\\', "\\\\").replace('"', "\\\"")),
                _ => MARK.to_owned(),
            };
            format!(
                "{}K{n}={value}{}\n",
                rng.choice(["", "export ", "  "]).unwrap(),
                rng.choice(["", " # why"]).unwrap()
            )
        };
        let text: String = (0..4).map(line).collect();
        let entries = scan(Format::Env, &text).unwrap().entries;
        let read: Vec<_> =
            entries.iter().map(|entry| (entry.key.to_string(), entry.value.expose().to_owned())).collect();
        assert_eq!(read, load(&text), "{text}");
        let hidden: Vec<_> = read.into_iter().map(|(key, _)| (key, PLACEHOLDER.to_owned())).collect();
        assert_eq!(load(&view_of(Format::Env, &text)), hidden, "{text}");
    }
}

#[test]
fn ini_and_properties_views_keep_only_the_keys() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        for (format, line_break) in [(Format::Ini, "\n  "), (Format::Properties, "\\\n")] {
            let mut value = || string(rng).replace('\n', line_break).replace(" # ", "#");
            let text: String = (0..4).map(|n| format!("k{n} = {MARK}{}\n", value())).collect();
            let view = view_of(format, &text);
            let expected: Vec<_> = (0..4).map(|n| format!("k{n} = {PLACEHOLDER}")).collect();
            assert_eq!(view.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(), expected, "{text}");
        }
    }
}

#[test]
fn any_mix_of_syntax_keeps_the_invariants() {
    let more = [
        "a",
        "1",
        "\r",
        "\r\n",
        "\n# ",
        "\n  ",
        "\t",
        "[",
        "}",
        "- ",
        "? ",
        "|",
        "*",
        "*/",
        "//",
        "\"\"\"",
        "<<E",
        "E",
        "export ",
        "password",
        " is ",
        "-----BEGIN ",
        "-----END ",
        "`",
        "---",
        "%",
        "\u{feff}",
        "\u{a0}",
    ];
    let pieces = [AWKWARD, &more].concat();
    let rounds = std::env::var("GENERATED_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed);
        let mut soup = || (0..rng.usize(..10)).map(|_| *rng.choice(&pieces).unwrap()).collect::<String>();
        let (before, after) = (soup(), soup());
        for format in FORMATS {
            check(format, &format!("{before}{after}"));
            check_planted(format, &before, &after);
        }
    }
}
