//! Arbitrary values are set in each format, and parsers that had no part in the writing read them back.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use cc_redact_redactors::Format;
use cc_redact_redactors::write::{Document, Key, Refusal, Typing};
use serde_json::Value;
use yaml_rust2::{Yaml, YamlLoader};

const ROUNDS: usize = 400;
const PIECES: &[&str] = &[
    "a",
    "Zq",
    "7",
    "0",
    " ",
    "  ",
    "\t",
    "\n",
    "\r",
    "#",
    " #",
    ";",
    "$",
    "${HOME}",
    "$(echo x)",
    "`",
    "'",
    "\"",
    "\\",
    "\\n",
    "=",
    ":",
    ": ",
    "-",
    "- ",
    "{",
    "}",
    "[",
    "]",
    ",",
    "&",
    "*",
    "!",
    "|",
    ">",
    "%",
    "@",
    "~",
    ".",
    "/",
    "?",
    "é",
    "鍵",
    "🔑",
    "\u{a0}",
    "\u{85}",
    "\u{2028}",
    "\u{feff}",
    "\u{7f}",
    "no",
    "null",
    "true",
    "1e3",
    "---",
    "'''",
    "\"\"\"",
    "B=2",
];

/// Each key with its value as text.
type Flat = BTreeMap<String, String>;

struct Case {
    text: String,
    expected: Flat,
}

/// Random changes, one after another, each with what the file must then hold. At most `refused` of 100 may be refused.
fn cases(name: &str, start: &str, held: &[(&str, &str)], new: &[&str], refused: usize) -> Vec<Case> {
    let mut random = fastrand::Rng::with_seed(5);
    let keys: Vec<&str> = held.iter().map(|(key, _)| *key).chain(new.iter().copied()).collect();
    let mut cases: Vec<Case> = Vec::new();
    for round in 0..ROUNDS {
        let fresh = (start, held.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect());
        let (text, mut expected) =
            cases.last().filter(|_| round % 8 > 0).map_or(fresh, |last| (&last.text, last.expected.clone()));
        let document = Document::parse(Format::of(name).unwrap(), name, text).unwrap();
        let key = keys[random.usize(..keys.len())];
        let value: String = (0..random.usize(..5)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let changed = if random.u8(..6) == 0 && expected.remove(key).is_some() {
            document.unset(&Key::parse(key).unwrap(), None)
        } else {
            expected.insert(key.to_owned(), value.clone());
            document.set(&Key::parse(key).unwrap(), &value, Typing::Text).map(|written| written.text)
        };
        match changed {
            Ok(text) => cases.push(Case { text, expected }),
            Err(refusal) => assert!(
                refused > 0 && matches!(refusal, Refusal::Unwritable(_) | Refusal::NotExact),
                "{refusal:?}: {key} = {value:?} in {text:?}"
            ),
        }
    }
    assert!(cases.len() * 100 >= ROUNDS * (100 - refused), "only {} were written", cases.len());
    cases
}

fn nested_cases(name: &str, start: &str) -> Vec<Case> {
    let held = [("top", "1"), ("db.host", "h"), ("db.user", "u"), ("flow.a", "x")];
    cases(name, start, &held, &["last", "db.pool.size", "flow.b", "new.one", "new.two"], 0)
}

fn flatten(prefix: &str, value: &Value) -> Flat {
    match value {
        Value::Object(members) => {
            members.iter().flat_map(|(name, value)| flatten(&format!("{prefix}.{name}"), value)).collect()
        }
        _ => Flat::from([(prefix[1..].to_owned(), value.as_str().expect("it is no longer text").to_owned())]),
    }
}

fn output_of(program: &str, arguments: &[&str], input: String) -> String {
    let mut command = Command::new(program);
    let mut child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let writer = std::thread::spawn(move || stdin.write_all(input.as_bytes()).unwrap());
    let output = child.wait_with_output().unwrap();
    writer.join().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

/// `load` is a Python expression that makes nested dicts of `text`.
fn check_with_python(cases: &[Case], load: &str) {
    let script = format!(
        "import configparser, json, sys, tomllib\nprint(json.dumps([{load} for text in json.load(sys.stdin.buffer)]))"
    );
    let texts: Value = cases.iter().map(|case| case.text.clone()).collect();
    let loaded: Vec<Value> =
        serde_json::from_str(&output_of("python3", &["-c", &script], texts.to_string())).unwrap();
    assert_eq!(loaded.len(), cases.len());
    cases
        .iter()
        .zip(&loaded)
        .for_each(|(case, loaded)| assert_eq!(flatten("", loaded), case.expected, "{:?}", case.text));
}

#[test]
fn a_shell_and_dotenvy_read_env_back() {
    let start = "# first\nONE=1 # why\nexport TWO=\"two\"\n\nEMPTY=\n";
    let cases = cases(".env", start, &[("ONE", "1"), ("TWO", "two"), ("EMPTY", "")], &["NEW"], 6);
    let print = |key: &String| format!("printf '%s\\0' \"${key}\"\n");
    let script = |case: &Case| {
        format!("(\n{}\n{}:\n)\n", case.text, case.expected.keys().map(print).collect::<String>())
    };
    let printed = output_of("sh", &[], cases.iter().map(script).collect());
    let mut by_shell = printed.split('\0');
    for case in &cases {
        let loaded: Result<Flat, _> = dotenvy::from_read_iter(case.text.as_bytes()).collect();
        assert_eq!(loaded.ok().as_ref(), Some(&case.expected), "{:?}", case.text);
        case.expected
            .values()
            .for_each(|value| assert_eq!(by_shell.next(), Some(&**value), "{:?}", case.text));
    }
}

#[test]
fn serde_reads_json_back() {
    let start = "{\n  \"top\": \"1\",\n  \"db\": {\n    \"host\": \"h\",\n    \"user\": \"u\"\n  },\n  \"flow\": {\"a\": \"x\"}\n}\n";
    for case in nested_cases("a.json", start) {
        assert_eq!(flatten("", &serde_json::from_str(&case.text).unwrap()), case.expected, "{:?}", case.text);
    }
}

#[test]
fn yaml_rust_reads_yaml_back() {
    fn as_json(yaml: &Yaml) -> Value {
        match yaml.as_hash() {
            Some(members) => {
                members.iter().map(|(name, value)| (name.as_str().unwrap(), as_json(value))).collect()
            }
            None => yaml.as_str().into(),
        }
    }
    for case in
        nested_cases("a.yml", "top: '1' # why\ndb:\n  host: >-\n    h\n  user: u\n\n# next\nflow: {a: x}\n")
    {
        let loaded = as_json(&YamlLoader::load_from_str(&case.text).unwrap()[0]);
        assert_eq!(flatten("", &loaded), case.expected, "{:?}", case.text);
    }
}

#[test]
fn python_reads_toml_back() {
    let start = "top = '1' # why\nflow = { a = \"x\" }\n\n[db]\nhost = \"\"\"\nh\"\"\"\nuser = \"u\"\n";
    check_with_python(&nested_cases("a.toml", start), "tomllib.loads(text)");
}

#[test]
fn python_reads_ini_back() {
    let start = "; first\n[a]\nx = 1\ny=\n\n[b]\nz: 3\n";
    let cases = cases("a.cfg", start, &[("a.x", "1"), ("a.y", ""), ("b.z", "3")], &["a.new", "c.new"], 30);
    let load = "(lambda ini: ini.read_string(text) or {name: dict(ini[name]) for name in ini})(configparser.RawConfigParser())";
    check_with_python(&cases, load);
}
