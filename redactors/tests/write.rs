//! What `set` and `unset` make of a text, byte for byte.

use cc_redact_redactors::write::{Document, Key, Refusal, Typing};
use cc_redact_redactors::{Format, Kind};

fn set_as(name: &str, text: &str, key: &str, value: &str, typing: Typing) -> Result<String, Refusal> {
    let document = Document::parse(Format::of(name).unwrap(), name, text)?;
    Ok(document.set(&Key::parse(key)?, value, typing)?.text)
}

fn set(name: &str, text: &str, key: &str, value: &str) -> Result<String, Refusal> {
    set_as(name, text, key, value, Typing::KeepOrGuess)
}

fn unset(name: &str, text: &str, key: &str) -> Result<String, Refusal> {
    Document::parse(Format::of(name).unwrap(), name, text)?.unset(&Key::parse(key)?, None)
}

/// Each case is the text, the key, the value and the result.
fn check_set(name: &str, cases: &[(&str, &str, &str, &str)]) {
    let wrong = |(text, key, value, expected): &(&str, &str, &str, &str)| {
        let result = set(name, text, key, value);
        (result.as_deref() != Ok(expected)).then(|| format!("{text:?} {key} {value:?}: {result:?}"))
    };
    assert_eq!(cases.iter().filter_map(wrong).collect::<Vec<_>>().join("\n"), "");
}

fn check_unset(name: &str, cases: &[(&str, &str, &str)]) {
    let wrong = |(text, key, expected): &(&str, &str, &str)| {
        let result = unset(name, text, key);
        (result.as_deref() != Ok(expected)).then(|| format!("{text:?} {key}: {result:?}"))
    };
    assert_eq!(cases.iter().filter_map(wrong).collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn env_keeps_all_around_the_value() {
    check_set(
        ".env",
        &[
            ("", "A", "1", "A=1\n"),
            ("A=1", "B", "2", "A=1\nB=2\n"),
            ("A=1\r\n# end\r\n", "B", "2", "A=1\r\n# end\r\nB=2\r\n"),
            ("A=1\rB=2\r", "C", "3", "A=1\rB=2\rC=3\r"),
            ("export A=1\n", "B", "2", "export A=1\nexport B=2\n"),
            ("# A=0\nA=1 # why\nB=2\n", "A", "3", "# A=0\nA=3 # why\nB=2\n"),
            ("# A=0\n", "A", "3", "# A=0\nA=3\n"),
            ("A = \"x\"\n", "A", "y", "A = y\n"),
            ("A=\nB=2\n", "A", "y", "A=y\nB=2\n"),
            ("A= # fill in\n", "A", "y", "A=y # fill in\n"),
            ("A=x  \n", "A", "y", "A=y\n"),
            ("A=x\n", "A", "", "A=\n"),
            ("A=\"x\ny\"\nB=2\n", "A", "z", "A=z\nB=2\n"),
            ("TOKEN=abc #prod\n", "TOKEN", "def", "TOKEN=def #prod\n"),
            ("A=1\nB=2\nA=3\n", "A", "4", "A=4\nB=2\nA=4\n"),
            ("export AA=1 BB=2\n", "AA", "3", "export AA=3 BB=2\n"),
            ("A='open\n", "B", "x y", "A='open\nB=\"x y\"\n"),
            ("a.b=1\n", "a.b", "2", "a.b=2\n"),
            ("AB=1\nB=2\n", "B", "3", "AB=1\nB=3\n"),
        ],
    );
    check_set(".envrc", &[("use flake\n", "A", "1", "use flake\nexport A=1\n")]);
}

#[test]
fn env_is_quoted_only_where_needed() {
    for (value, spelled) in [
        ("https://a.example/x?y=1", "https://a.example/x?y=1"),
        ("-Xmx1g", "-Xmx1g"),
        ("día", "día"),
        ("a b", "'a b'"),
        ("a#b", "'a#b'"),
        ("a&b", "'a&b'"),
        ("~/x", "'~/x'"),
        ("$HOME", "'$HOME'"),
        ("`id`", "'`id`'"),
        (r"C:\new", r"'C:\new'"),
        ("say \"hi\"", "'say \"hi\"'"),
        ("it's", "\"it's\""),
        ("a\nB=2", "'a\nB=2'"),
        ("it's $5", r#""it's \$5""#),
        ("it's `id`", r"'it'\''s `id`'"),
    ] {
        assert_eq!(set(".env", "A=1\n", "A", value), Ok(format!("A={spelled}\n")));
    }
}

#[test]
fn env_says_which_loaders_will_differ() {
    let document = Document::parse(Format::Env, ".env", "").unwrap();
    let caveat = |value| document.set(&Key::parse("A").unwrap(), value, Typing::Text).unwrap().caveat;
    assert!(caveat("${HOME}").unwrap().contains("python-dotenv"));
    assert!(caveat("it's \"x\"").unwrap().contains("Node"));
    assert_eq!((caveat("$HOME"), caveat("it's")), (None, None));
}

#[test]
fn env_says_that_a_reference_no_longer_expands() {
    let caveat = |text, value| {
        let document = Document::parse(Format::Env, ".env", text).unwrap();
        document.set(&Key::parse("A").unwrap(), value, Typing::Text).unwrap().caveat.unwrap_or_default()
    };
    for (text, value) in [("A=a:${PW}@old", "a:${PW}@new"), ("A=\"$HOST/a\"", "$HOST/b")] {
        assert!(caveat(text, value).contains("no longer expands") && !caveat(text, value).contains('\\'));
    }
    assert_eq!([caveat("A='$HOST'", "$HOST/b"), caveat("A=$HOST", "plain")], ["", ""]);
}

#[test]
fn json_keeps_layout_and_comments() {
    check_set(
        "a.json",
        &[
            ("", "a.b", "1", "{\n  \"a\": {\"b\": 1}\n}\n"),
            ("{}\n", "a", "x", "{\n  \"a\": \"x\"\n}\n"),
            ("{\n}\n", "a", "x", "{\n  \"a\": \"x\"\n}\n"),
            ("{\"a\": 1}", "b", "true", "{\"a\": 1, \"b\": true}"),
            ("{\r\n\t\"a\": 1 // one\r\n}", "b", "x", "{\r\n\t\"a\": 1, // one\r\n\t\"b\": \"x\"\r\n}"),
            ("{\n  \"a\": 1,\n}", "b", "2", "{\n  \"a\": 1,\n  \"b\": 2,\n}"),
            ("{\"a\": {}, \"z\": []}", "a.b", "x", "{\"a\": {\"b\": \"x\"}, \"z\": []}"),
            ("{\"a\": null}", "a.b", "x", "{\"a\": {\"b\": \"x\"}}"),
            ("{\"a\": [1, 2]}", "a[1]", "3", "{\"a\": [1, 3]}"),
            ("{\"a\": [1, 2]}", "a.2", "3", "{\"a\": [1, 2, 3]}"),
            ("{\"a.b\": 1}", "a.b", "2", "{\"a.b\": 2}"),
            ("{\"a\": 1}", "\"a.b\"", "2", "{\"a\": 1, \"a.b\": 2}"),
            ("{\"a.b\": 1, \"a\": {\"b\": 1}}", "\"a\".\"b\"", "2", "{\"a.b\": 1, \"a\": {\"b\": 2}}"),
            ("{\"é\": \"x\"}", "é", "a\"\\\n\u{1}", r#"{"é": "a\"\\\n\u0001"}"#),
        ],
    );
}

#[test]
fn a_value_keeps_its_type() {
    check_set(
        "a.json",
        &[
            ("{\"a\": \"1\"}", "a", "2", "{\"a\": \"2\"}"),
            ("{\"a\": \"\"}", "a", "true", "{\"a\": \"true\"}"),
            ("{\"a\": 1}", "a", "-2.5", "{\"a\": -2.5}"),
            ("{\"a\": true}", "a", "False", "{\"a\": false}"),
            ("{\"a\": null}", "a", "007", "{\"a\": \"007\"}"),
            ("{\"a\": null}", "a", "1.10", "{\"a\": \"1.10\"}"),
            ("{\"a\": null}", "a", "null", "{\"a\": \"null\"}"),
            ("{\"pin\": null}", "pin", "1234", "{\"pin\": \"1234\"}"),
        ],
    );
    check_set(
        "a.toml",
        &[("a = 1.5\n", "a", "2", "a = 2.0\n"), ("a = 2020-01-01\n", "a", "2024-02-29", "a = 2024-02-29\n")],
    );
    check_set("a.yml", &[("a: no\n", "a", "yes", "a: yes\n"), ("a: 'no'\n", "a", "yes", "a: \"yes\"\n")]);
    assert_eq!(set("a.json", "{\"a\": 1}", "a", "one"), Err(Refusal::WrongType(Kind::Number)));
    assert_eq!(set("a.yml", "a: 1\n", "a", "010"), Err(Refusal::WrongType(Kind::Number)));
    assert_eq!(set("a.yml", "a: true\n", "a", "1"), Err(Refusal::WrongType(Kind::Boolean)));
    assert_eq!(set("a.toml", "a = 1\n", "a", "1.5"), Err(Refusal::NotWhole));
    assert_eq!(set_as("a.toml", "a = 1\n", "a", "2", Typing::Text).unwrap(), "a = \"2\"\n");
    assert_eq!(set_as("a.toml", "", "a", "2", Typing::KeepOrText).unwrap(), "a = \"2\"\n");
}

#[test]
fn yaml_quotes_what_a_loader_would_take_for_another_type() {
    let odd =
        ["no", "Y", "1e3", "null", "~", "", "0x1F", "1_000", "12:30", "2024-01-31", ".inf", "*a", "&a", "!a"];
    for value in odd.into_iter().chain(["a: b", "a #b", "- a", "[a]", " a", "<<", "=", "|", "true"]) {
        assert_eq!(set("a.yml", "a: x\n", "a", value), Ok(format!("a: \"{value}\"\n")));
    }
    for value in ["db.example.com", "https://a.example/#x", "two words", "/var/run", "30s", "it's"] {
        assert_eq!(set("a.yml", "a: 'x'\n", "a", value), Ok(format!("a: {value}\n")));
    }
}

#[test]
fn yaml_keeps_its_structure() {
    check_set(
        "a.yml",
        &[
            ("", "a.b", "x", "a:\n  b: x\n"),
            ("# only\n", "a", "x", "# only\na: x\n"),
            ("---\n", "a", "x", "---\na: x\n"),
            ("a: 1\n...\n", "b", "x", "a: 1\nb: x\n...\n"),
            (
                "a:\n    b: 1 # one\n\n# next\nc: 2\n",
                "a.d",
                "x",
                "a:\n    b: 1 # one\n    d: x\n\n# next\nc: 2\n",
            ),
            ("a:\r\n  b: 1\r\n", "c.d", "x", "a:\r\n  b: 1\r\nc:\r\n  d: x\r\n"),
            ("a:\nb: 1\n", "a", "x", "a: x\nb: 1\n"),
            ("a: # later\nb: 1\n", "a", "x", "a: x # later\nb: 1\n"),
            ("a: ~\nb: 1\n", "a.c", "x", "a:\n  c: x\nb: 1\n"),
            ("a: | # pem\n  one\n  two\nb: 1\n", "a", "x\ny\n", "a: \"x\\ny\\n\" # pem\nb: 1\n"),
            ("a:\n  b: |+\n    one\n\nc: 1\n", "a.d", "x", "a:\n  b: |+\n    one\n\n  d: x\nc: 1\n"),
            ("a: &x old\nb: *x\n", "a", "new", "a: &x new\nb: *x\n"),
            ("a: &x old\nb: *x\n", "b", "new", "a: &x old\nb: new\n"),
            ("a: &x\n  p: 1\nb:\n  <<: *x\n", "b.p", "2", "a: &x\n  p: 1\nb:\n  <<: *x\n  p: 2\n"),
            ("a: &secret\n", "a", "new", "a: new\n"),
            ("a: !secret\n", "a", "new", "a: new\n"),
            ("a: {b: 1} # c\n", "a.d", "x,y", "a: {b: 1, d: \"x,y\"} # c\n"),
            ("a:\n- b: 1\n- b: 2\n", "a.0.c", "x", "a:\n- b: 1\n  c: x\n- b: 2\n"),
            ("a:\n  - x\nb: 1\n", "a.1", "z", "a:\n  - x\n  - z\nb: 1\n"),
            ("a: 1\n", "on", "x", "a: 1\n\"on\": x\n"),
            ("a: 1\n---\nb: 2\n", "b", "3", "a: 1\n---\nb: 3\n"),
        ],
    );
}

#[test]
fn toml_finds_the_right_table() {
    check_set(
        "a.toml",
        &[
            ("", "a.b", "x", "[a]\nb = \"x\"\n"),
            ("a = 1 # one\n\n[t]\nb = 2\n", "c", "3", "a = 1 # one\nc = 3\n\n[t]\nb = 2\n"),
            ("[t]\nb = 2\n", "c", "3", "c = 3\n[t]\nb = 2\n"),
            ("[t]\n  b = 2\n\n[u]\n", "t.c", "3", "[t]\n  b = 2\n  c = 3\n\n[u]\n"),
            ("[t]\n[u]\n", "t.c", "3", "[t]\nc = 3\n[u]\n"),
            ("[t.u]\nb = 2\n", "t.c", "3", "[t.u]\nb = 2\n\n[t]\nc = 3\n"),
            ("a = 1\r\n", "t.c", "3", "a = 1\r\n\r\n[t]\r\nc = 3\r\n"),
            ("t.b = 2\n[u]\n", "t.c", "3", "t.b = 2\nt.c = 3\n[u]\n"),
            ("t = { b = 2 }\n", "t.c", "3", "t = { b = 2, c = 3 }\n"),
            ("t = { b.x = 2 }\n", "t.b.y", "3", "t = { b.x = 2, b.y = 3 }\n"),
            ("[[t]]\nb = 1\n[[t]]\nb = 2\n", "t.0.c", "3", "[[t]]\nb = 1\nc = 3\n[[t]]\nb = 2\n"),
            ("a = '''\nx\n'''\nb = 1\n", "a", "y", "a = \"y\"\nb = 1\n"),
            ("", "a b", "x", "\"a b\" = \"x\"\n"),
        ],
    );
}

#[test]
fn ini_follows_its_dialect() {
    check_set(
        "credentials",
        &[
            ("", "default.region", "eu", "[default]\nregion = eu\n"),
            ("[a]\nx=1\n\n[b]\ny=2\n", "a.z", "3", "[a]\nx=1\nz=3\n\n[b]\ny=2\n"),
            ("[a]\nx = 1 ; one\n", "a.x", "2", "[a]\nx = 2 ; one\n"),
            ("[a]\npassword = old ; one\n", "a.password", "new", "[a]\npassword = new ; one\n"),
            ("[a]\nx =\n", "a.x", "a#b c", "[a]\nx = a#b c\n"),
            ("[a]\nx = 1\n", "a.x", "one\ntwo", "[a]\nx = one\n    two\n"),
            ("[a.b]\nx = 1\n", "a.b.y", "2", "[a.b]\nx = 1\ny = 2\n"),
            ("[a]\nx = 1\n", "profile b.y", "2", "[a]\nx = 1\n\n[profile b]\ny = 2\n"),
        ],
    );
    check_set(
        ".npmrc",
        &[
            ("a=x\n", "a", "=", "a=\"=\"\n"),
            ("", "//r.example/:_authToken", "x", "//r.example/:_authToken=x\n"),
            (
                "//r.example/:_authToken=x\n",
                "//r.example/:_authToken",
                "a;b",
                "//r.example/:_authToken=\"a;b\"\n",
            ),
        ],
    );
    check_set("app.ini", &[("[a]\nx = \"1\"\n", "a.x", "db", "[a]\nx = db\n")]);
    check_set("php.ini", &[("[a]\nx = \"1\"\n", "a.x", " a;b", "[a]\nx = \" a;b\"\n")]);
}

#[test]
fn unset_takes_one_entry_and_its_comma() {
    check_unset(
        ".env",
        &[("# a\nA=1 # one\r\nB=2\n", "A", "# a\nB=2\n"), ("A='x\ny'\nB=2\nA=\n", "A", "B=2\n")],
    );
    check_unset("a.ini", &[("[a]\nx = 1\n  more\ny = 2\n", "a.x", "[a]\ny = 2\n")]);
    check_unset(
        "a.json",
        &[
            ("{\"a\": 1, \"b\": 2}", "a", "{\"b\": 2}"),
            ("{\"a\": 1, \"b\": 2}", "b", "{\"a\": 1}"),
            ("{\"a\": 1}", "a", "{}"),
            ("{\n  \"a\": 1, // one\n  \"b\": {\"c\": 2}\n}", "b", "{\n  \"a\": 1 // one\n}"),
            ("{\"a\": [1, 2, 3]}", "a.1", "{\"a\": [1, 3]}"),
        ],
    );
    check_unset(
        "a.yml",
        &[
            ("a: |\n  x\n# b\nb: 2\n", "a", "# b\nb: 2\n"),
            ("a:\n  b: 1\nc: 2\n", "a.b", "a: {}\nc: 2\n"),
            ("a:\n  b: 1\nc: 2\n", "a", "c: 2\n"),
            ("a:\nc: 2\n", "a", "c: 2\n"),
            ("a:\n- b: 1\n  c: 2\n", "a.0.b", "a:\n- c: 2\n"),
            ("a:\n- x\n- z\n", "a.0", "a:\n- z\n"),
        ],
    );
    check_unset(
        "a.toml",
        &[
            ("[t]\na.b = [\n  1,\n]\nc = 2\n", "t.a.b", "[t]\nc = 2\n"),
            ("t = { a.b = 1, c = 2 }\n", "t.a.b", "t = { c = 2 }\n"),
        ],
    );
}

#[test]
fn what_cannot_be_written_exactly_is_refused() {
    for (name, text, key, value, refusal) in [
        (".env", "", "A=1", "x", Refusal::BadKey),
        (".env", "", "A\nB", "x", Refusal::BadKey),
        (".env", "", "A", "x\ry", Refusal::Unwritable("a carriage return")),
        (".env", "A='open\n", "B", "it's", Refusal::NotExact),
        ("a.json", "{\n\"a\": }", "a", "x", Refusal::Syntax(2)),
        ("a.json", "{\"a\": {}}", "a", "x", Refusal::IsGroup),
        ("a.json", "{\"a\": 1}", "a.b", "x", Refusal::BelowValue),
        ("a.json", "{\"a\": []}", "a.3", "x", Refusal::NoSuchItem),
        ("a.json", "{\"a.b\": 1, \"a\": {\"b\": 1}}", "a.b", "2", Refusal::Ambiguous),
        ("a.yml", "a: 1\n---\na: 2\n", "a", "3", Refusal::SeveralDocuments),
        ("a.yml", "a: !vault x\n", "a", "y", Refusal::Tagged),
        ("a.yml", "a: &x {p: 1}\nb: *x\n", "b.p", "2", Refusal::BelowValue),
        ("a.toml", "a = 1\na = 2\n", "a", "3", Refusal::Syntax(2)),
        ("a.ini", "[a]\nx = 1\n", "y", "2", Refusal::NeedsSection),
        ("a.ini", "", "a.x", " x", Refusal::Unwritable("white space at the start or end of a line")),
        ("a.ini", "[a]\nPort = 1\n", "a.port", "2", Refusal::OtherCase),
        ("a.tfvars", "a = [1]", "a", "x", Refusal::IsGroup),
        ("a.tfvars", "a = 1\na = 2", "b", "x", Refusal::Syntax(2)),
        ("a.hcl", "a \"b\" {}", "a.c.d", "x", Refusal::NotExact),
    ] {
        assert_eq!(set(name, text, key, value), Err(refusal), "{text:?} {key}");
    }
    assert_eq!(set(".env", &"A=1\n".repeat(101), "A", "2"), Err(Refusal::Repeated));
    assert_eq!(
        set("a.json", &format!("{{\"{}\": [1]}}", "ab_".repeat(2000)), "a", "2"),
        Err(Refusal::LongKey)
    );
    assert_eq!(unset(".env", "# A=1\n", "A"), Err(Refusal::Missing));
    assert_eq!(unset(".env", "export AA=1 BB=2\n", "AA"), Err(Refusal::NotExact));
    assert_eq!(unset("a.yml", "a: &x 1\nb: *x\n", "a"), Err(Refusal::NotExact));
}

#[test]
fn properties_are_written_with_javas_escapes() {
    check_set(
        "app.properties",
        &[
            ("db.host = a\n# end\n", "db.host", "b #1", "db.host = b #1\n# end\n"),
            ("a=one\\\n  two\r\nb=2\r\n", "a", "C:\\x\ny", "a=C:\\\\x\\ny\r\nb=2\r\n"),
            ("a 1", "a", "= é😀", "a \\= \\u00e9\\ud83d\\ude00"),
            ("a=1", "hosts[0].name", " x ", "a=1\nhosts[0].name=\\ x \n"),
        ],
    );
    check_unset("app.properties", &[("a=one\\\n  two\nb=2\n", "a", "b=2\n")]);
}

#[test]
fn hcl_is_changed_in_place() {
    for (text, key, value, expected) in [
        ("a   = \"x\" # why\r\nb = -1\r\n", "a", "${y} \"%{", "a   = \"$${y} \\\"%%{\" # why\r\nb = -1\r\n"),
        ("a = -1 // why\n", "a", "2", "a = 2 // why\n"),
        ("a = <<-E\n  x\n  E\nb = 1", "a", "y\nz", "a = \"y\\nz\"\nb = 1"),
        ("a = \"${x}\"", "b.c d", "true", "a = \"${x}\"\nb = { \"c d\" = true }\n"),
        ("", "a", "x", "a = \"x\"\n"),
        ("a = {\n  b = 1 # why\n}\n", "a.c", "2", "a = {\n  b = 1 # why\n  c = 2\n}\n"),
        ("a = { \"b\" : [\"x\"] }\n", "a.b[1]", "y", "a = { \"b\" : [\"x\", \"y\"] }\n"),
        ("a = [\n  { b = null },\n]\n", "a.0.b", "y", "a = [\n  { b = \"y\" },\n]\n"),
        ("c \"h.io\" {\n  t = \"x\"\n}\n", "c.h.io.t", "y", "c \"h.io\" {\n  t = \"y\"\n}\n"),
        ("c {\n  t = 1\n} # why\n", "c.u", "2", "c {\n  t = 1\n  u = 2\n} # why\n"),
    ] {
        assert_eq!(set("a.tfvars", text, key, value).as_deref(), Ok(expected));
    }
    for (text, key, expected) in [
        ("# a\na = <<E\nx\nE\nb = 1\n", "a", "# a\nb = 1\n"),
        ("a = {\n  b = 1\n  c = 2\n}\n", "a.b", "a = {\n  c = 2\n}\n"),
        ("a = [1, 2]\n", "a.1", "a = [1]\n"),
        ("a = 1\nb \"c\" {\n  d = 1\n}\ne = 2\n", "b.c", "a = 1\ne = 2\n"),
    ] {
        let document = Document::parse(Format::Hcl, "a.tfvars", text).unwrap();
        assert_eq!(document.unset(&Key::parse(key).unwrap(), None).as_deref(), Ok(expected));
    }
}
