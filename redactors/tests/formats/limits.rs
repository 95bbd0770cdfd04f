//! Hostile sizes and shapes. At these sizes, a quadratic scanner would keep its test from ending.

use cc_redact_redactors::Format::{self, *};
use cc_redact_redactors::{Limit, MAX_DEPTH, MAX_ENTRIES, scan};

use crate::invariants::{FORMATS, check};
use crate::view_of;

const MANY: usize = 100_000;

fn nested(format: Format, open: &str, close: &str, depth: usize) -> String {
    let key = if matches!(format, Toml | Hcl) { "a = " } else { "" };
    format!("{key}{}1{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_is_refused_past_the_limit() {
    for (format, open, close) in [
        (Json, "[", "]"),
        (Json, "{\"a\":", "}"),
        (Yaml, "[", "]"),
        (Yaml, "{a: ", "}"),
        (Yaml, "- ", ""),
        (Yaml, "? ", ""),
        (Toml, "[", "]"),
        (Hcl, "[", "]"),
    ] {
        assert_eq!(scan(format, &nested(format, open, close, MAX_DEPTH)).unwrap().outline, None, "{open}");
        for depth in [MAX_DEPTH + 1, MANY] {
            assert_eq!(scan(format, &nested(format, open, close, depth)).err(), Some(Limit::Depth), "{open}");
        }
    }
    assert!(Limit::Depth.to_string().contains("128"));
}

#[test]
fn keys_and_blocks_count_as_nesting() {
    let dotted = "a.".repeat(MANY);
    let indented: String = (0..1000).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    for (format, text) in [
        (Toml, format!("{dotted}a = 1")),
        (Toml, format!("[{dotted}a]")),
        (Toml, nested(Toml, "{a=", "}", MANY)),
        (Hcl, nested(Hcl, "{a=", "}", MANY)),
        (Hcl, "a {\n".repeat(MANY)),
        (Hcl, format!("a {}{{}}", "\"b\" ".repeat(MANY))),
        (Yaml, indented),
    ] {
        assert_eq!(scan(format, &text).err(), Some(Limit::Depth), "{}", &text[..10]);
    }
}

#[test]
fn any_run_of_brackets_is_refused_or_hidden() {
    for format in FORMATS {
        for open in ["[", "{", "(", "${", "<", "-", "!"] {
            for start in ["", "a = ", "# a = "] {
                check(format, &format!("{start}{}", open.repeat(MANY)));
            }
        }
    }
}

#[test]
fn aliases_are_not_expanded() {
    let levels: String = (1..60).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    assert_eq!(
        view_of(Yaml, &format!("a0: &a0 [x]\n{levels}")),
        format!("a0: &a0 [\"{{{{REDACTED}}}}\"]\n{levels}")
    );
}

#[test]
fn openings_that_never_close_take_linear_time() {
    for format in FORMATS {
        for piece in [
            "a=\"x\n",
            "a=\\\"",
            "a=<<E\n",
            "/* \n",
            "a=-----BEGIN X-----\n",
            "a: -----BEGIN \n",
            "# a='",
            "a=x\\\n",
        ] {
            check(format, &piece.repeat(MANY / 4));
        }
    }
}

#[test]
fn too_many_values_are_refused() {
    let list = |count: usize| format!("[{}0]", "0,".repeat(count - 1));
    assert_eq!(scan(Format::Json, &list(MAX_ENTRIES)).unwrap().entries.len(), MAX_ENTRIES);
    assert_eq!(scan(Format::Json, &list(MAX_ENTRIES + 1)).err(), Some(Limit::Entries));
}
