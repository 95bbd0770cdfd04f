//! Views of JSON, YAML, TOML and HCL files that parse.

use cc_redact_redactors::Format;

use crate::assert_views;

#[test]
fn json_values_keep_their_types() {
    assert_views(
        Format::Json,
        false,
        &[
            (r#"{"a": "x\"y", "b": [-1.5e3, true, null, ""]}"#, r#"{"a": "█", "b": [0, false, null, ""]}"#),
            ("{a: 'x\\\ny', $b: +.5, c: 0xFF, d: -Infinity,}", "{a: \"█\"\n, $b: 0, c: 0, d: 0,}"),
            (r#"["\ud800", "a//b", "/*"] // why"#, r#"["█", "█", "█"] // why"#),
            ("\"x\"\n{\"a\": 1}\n", "\"█\"\n{\"a\": 0}\n"),
            ("", ""),
            (r#"{"RND": 1, "https://u:pw12@h.example": 2}"#, r#"{"█": 0, "█": 0}"#),
            (
                r#"{"https://h.example/v1/": {"client_x509_cert_url": 1}}"#,
                r#"{"https://h.example/v1/": {"client_x509_cert_url": 0}}"#,
            ),
        ],
    );
}

#[test]
fn yaml_values_keep_their_types() {
    assert_views(
        Format::Yaml,
        false,
        &[
            (
                "a: x\nb: 0x1F\nc: True\nd: ~\ne:\nf: ''\ng: '1'",
                "a: \"█\"\nb: 0\nc: false\nd: ~\ne:\nf: ''\ng: \"█\"",
            ),
            ("a: {b: x, c: [1, y]}\n---\n- !!str 1", "a: {b: \"█\", c: [0, \"█\"]}\n---\n- !!str \"█\""),
            ("a: x\n  y # why\nb: 1", "a: \"█\"\n   # why\nb: 0"),
            ("a: |- # why\n  x\n  # y\nb: >\nc: 1", "a: |- # why\n  █\n\nb: >\nc: 0"),
            (
                "a: &x {b: 1}\nc: *x\nd: !ref y\ne: &z\nf: *z",
                "a: &x {b: 0}\nc: *x\nd: !ref \"█\"\ne: &z\nf: *z",
            ),
            ("? a\n: x\n<<: *elsewhere", "? a\n: \"█\"\n<<: *elsewhere"),
            ("[?x]", "[?REDACTED]"),
        ],
    );
}

#[test]
fn yaml_passwords_that_parse_as_syntax_are_values() {
    assert_views(
        Format::Yaml,
        false,
        &[
            ("a: !x\nb: &y\nc: *z\nd: !!w\ne: !!null", "a: \"█\"\nb: \"█\"\nc: \"█\"\nd: \"█\"\ne: !!null"),
            ("a: #x\npassword: x #y\nb: # why", "a: #█\npassword: \"█\" #█\nb: # why"),
            ("a: &x:y z\nb: !RND z\nc: &RND z", "a: \"█\"\nb: !REDACTED \"█\"\nc: &REDACTED \"█\""),
            ("a: {x}\nb:\n  - PASSWORD=x: y", "a: {\"█\"}\nb:\n  - \"█\": \"█\""),
            ("RND: 1", "\"█\": 0"),
        ],
    );
}

#[test]
fn toml_values_keep_their_types() {
    assert_views(
        Format::Toml,
        false,
        &[
            (
                "[a.b] # why\nc = 'x'\nd.e = [1_0, 2.5, true, \"\"]",
                "[a.b] # why\nc = \"█\"\nd.e = [0, 0, false, \"\"]",
            ),
            ("a = { b = '''\nx\n''', c = 1 }", "a = { b = \"\"\"█\\\n\n\"\"\", c = 0 }"),
            ("a = [2024-05-06, 07:08:09.5]", "a = [1970-01-01, 00:00:00]"),
            (
                "a = [2024-05-06 07:08:09, 2024-05-06T07:08:09-02:00]",
                "a = [1970-01-01 00:00:00, 1970-01-01T00:00:00Z]",
            ),
            ("[target.'cfg(not(windows))']", "[target.'cfg(not(windows))']"),
            ("a = 1\na = 2\n[RND]", "a = 0\na = 0\n[\"█\"]"),
        ],
    );
}

#[test]
fn hcl_values_keep_their_types() {
    assert_views(
        Format::Hcl,
        false,
        &[
            (
                "a = \"x${f(\"}\")}\" # why\nb = [1, true, null,\n]",
                "a = \"█\" # why\nb = [0, false, null,\n]",
            ),
            ("a = { b = \"x\", \"c\" : 1\n d = \"$${\" }", "a = { b = \"█\", \"c\" : 0\n d = \"█\" }"),
            ("a = <<-END\n  x = y\n  # z\n  END\nb = 1", "a = <<-END\n  █\n\n  END\nb = 0"),
            ("credentials \"host\" {\n  token = \"x\"\n}", "credentials \"host\" {\n  token = \"█\"\n}"),
        ],
    );
}
