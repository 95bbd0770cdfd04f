//! Views of files that don't parse.

use cc_redact_redactors::{Format, scan};

use crate::assert_views;

#[test]
fn broken_json_keeps_keys_and_brackets() {
    assert_views(
        Format::Json,
        true,
        &[
            ("{\n\"a\": \"x,\n\"b\": [\"y\"] // why\n", "{\n\"a\": \"█\"\n\"b\": [\"█\"] // why\n"),
            (r#"{"a":1,"b":{"c":"x"} "RND":"y"}"#, r#"{"a":"█","b":{"c":"█"} "█":"█"}"#),
            ("{\"a\": \"x\"y\", \"b\": z}", "{\"a\": \"█\""),
            ("{\n<<<<<<< ours\n\"a\": \"x\"\n=======\n}", "{\n<<<<<<< █\n\"a\": \"█\"\n=======\n}"),
            ("{ /* open\nx }", "{ \"█\"\n\"█\" }"),
        ],
    );
}

#[test]
fn templated_yaml_keeps_keys_and_comments() {
    assert_views(
        Format::Yaml,
        true,
        &[
            ("<% a = b ? 'x' : c %>\nd: 1", "\"█\"\nd: \"█\""),
            ("# Plain\na: {{ .b | default \"x\" }}\n", "# Plain\na: \"█\"\n"),
            (
                "<% if x %>\na: <%= y %>\n<% end %>\n- b: [c, d]",
                "\"█\"\na: \"█\"\n\"█\"\n- b: [\"█\", \"█\"]",
            ),
            ("a: |\n  b: c\n{{- if x }}\n  # d\ne: @f", "a: \"█\"\n\n\n\ne: \"█\""),
            ("a: @x\nuser:pass\ntoken:y\nb: #z\nRND=", "a: \"█\"\n\"█\"\ntoken:\"█\"\nb: \"█\"\n\"█\""),
        ],
    );
}

#[test]
fn broken_toml_and_hcl_keep_tables_and_keys() {
    assert_views(
        Format::Toml,
        true,
        &[
            (
                "[a]\nb = x y\nc = \"\"\"\nd = e\n\"\"\"\nf = [\n  [g]\n]",
                "[a]\nb = \"█\"\nc = \"█\"\n\n\nf = [\n  [\"█\"]\n]",
            ),
            ("a = 1234-5678-9012", "a = \"█\""),
        ],
    );
    assert_views(
        Format::Hcl,
        true,
        &[("a = f(\"x\")\nb = <<END\nc = d\nEND\ne {\n}", "a = \"█\"\nb = \"█\"\n\n\ne {\n}")],
    );
}

#[test]
fn the_line_of_the_first_error_is_reported() {
    for (format, text, line) in [
        (Format::Json, "{\r\"a\": 1,\r\"b\": x}", 3),
        (Format::Json, "{\n\"a\": 1\n", 2),
        (Format::Yaml, "a: 1\nb: @x\n", 2),
        (Format::Toml, "a = 1\n\nb = x\n", 3),
        (Format::Hcl, "a = 1\nb = c\n", 2),
    ] {
        assert_eq!(scan(format, text).unwrap().outline, Some(line), "{text}");
    }
}
