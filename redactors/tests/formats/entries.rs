//! What the entries say about each value, and which format a name has.

use cc_redact_redactors::Format::{self, *};
use cc_redact_redactors::{Kind, scan, view};

use crate::RANDOM;

fn listed(format: Format, text: &str) -> Vec<String> {
    let entries = scan(format, text).unwrap().entries;
    entries
        .iter()
        .map(|entry| {
            format!("{}{}={}", if entry.commented { "#" } else { "" }, entry.key, entry.value.expose())
        })
        .collect()
}

#[test]
fn values_read_as_a_loader_reads_them() {
    assert_eq!(
        listed(Env, "A=\"x\\ny $B\"\nB='x\\n'\nC=\n# D=\"z\"\nE=a\\\nb"),
        ["A=x\ny $B", "B=x\\n", "C=", "#D=z", "E=ab"]
    );
    assert_eq!(listed(Json, r#"{"a": [{"b": "\u00e9\ud83d\udd11\/"}, 2]}"#), ["a.0.b=é🔑/", "a.1=2"]);
    assert_eq!(
        listed(Yaml, "a:\n  - 'it''s'\n  - b: >\n      x\n      y\nc: !z"),
        ["a.0=it's", "a.1.b=x y\n", "c=!z"]
    );
    assert_eq!(listed(Toml, "[[a]]\n[[a]]\nb = 'x'\n[a.c]\nd = {e = [1]}"), ["a.1.b=x", "a.1.c.d.e.0=1"]);
    assert_eq!(
        listed(Ini, "a=1\n[s]\nb = \"x\"\nc = y\n  z\n; d = w"),
        ["a=1", "s.b=x", "s.c=y\nz", "#s.d=w"]
    );
    assert_eq!(listed(Properties, "a\\ b=x\\u0041\\\n  y"), ["a b=xAy"]);
    assert_eq!(listed(Hcl, "a = <<-E\n  x\n   y\n  E\nb = {c = \"\\\"\"}"), ["a=x\n y\n", "b.c=\""]);
    assert_eq!(listed(Json, "{\"a\": \"x\" \n\"b\": 'y"), ["a=x", "b=y"]);
}

#[test]
fn other_loaders_readings_are_listed() {
    for (format, text, other) in [
        (Env, "A=x#y", "x"),
        (Env, "A=x # c", "x # c"),
        (Env, "A=\"x\" y", "x y"),
        (Env, "A='x'\\''y'", "x'y"),
        (Env, "A=\"x\\ny\"", "x\\ny"),
        (Env, "A=\"open", "open"),
        (Env, "A=“x”", "x"),
        (Env, "export A=x; true", "x"),
        (Ini, "password = x ; c", "x"),
        (Properties, "a=x\\y", "x\\y"),
    ] {
        let entry = &scan(format, text).unwrap().entries[0];
        assert!(entry.readings().skip(1).any(|reading| reading == other), "{text}");
    }
}

#[test]
fn a_span_is_the_value_as_written() {
    let text = "a: 'x'\nb: |- # why\n  y\nc: 1\nd:\n";
    let entries = scan(Yaml, text).unwrap().entries;
    let written: Vec<_> = entries.iter().map(|entry| (&text[entry.span.clone()], entry.kind)).collect();
    assert_eq!(
        written,
        [("'x'", Kind::Text), ("|- # why\n  y", Kind::Text), ("1", Kind::Number), ("", Kind::Null)]
    );
}

#[test]
fn a_key_that_is_a_secret_is_in_no_path() {
    let secret = RANDOM.1;
    assert_eq!(
        listed(Json, &format!("{{\"{secret}\": {{\"a\": 1}}}}")),
        [format!("={secret}"), "REDACTED.a=1".into()]
    );
}

#[test]
fn revealed_entries_stay_as_written() {
    let revealed = |format, text| view(text, &scan(format, text).unwrap(), |entry| entry.key.name() == "a");
    assert_eq!(revealed(Yaml, "a: ['x', 1]\nb: 2"), "a: ['x', 1]\nb: 0");
    assert_eq!(revealed(Toml, "a = x\na = 1 b = 'y'"), "a = x\na = \"{{REDACTED}}\"");
}

#[test]
fn a_name_gives_the_format() {
    for (format, names) in [
        (
            Some(Env),
            ".env .ENV.local .env_ci prod.env .envrc .dev.vars .dev.vars.eu .env.eu~ app.env.eu .zshrc",
        ),
        (Some(Json), "a.json a.jsonc a.json5 .env.json a.json.20240131 a.tfvars.json"),
        (Some(Yaml), "a.yml .env.yaml secrets.yaml.bak secrets.yml.bak-2 a.yaml~"),
        (Some(Toml), "a.toml credentials.toml"),
        (Some(Ini), "a.ini a.cfg .npmrc .pypirc credentials credentials.old .my.cnf"),
        (Some(Properties), "gradle.properties"),
        (Some(Hcl), "a.auto.tfvars"),
        (
            None,
            "a.pem id_rsa .netrc .pgpass .git-credentials a.key.bak .env.gpg .env.swp credentials.yml.enc a.txt .",
        ),
    ] {
        names.split(' ').for_each(|name| assert_eq!(Format::of(name), format, "{name}"));
    }
}
