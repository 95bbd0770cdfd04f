//! What comments lose in a view, and what they keep.

use cc_redact_redactors::Format;

use crate::assert_views;

#[test]
fn ordinary_prose_stays() {
    let remarks = [
        "# Note: ask the team",
        "# TODO: rotate",
        "# ===== Database =====",
        "# Docs: https://example.com/docs/v2?page=1",
        "# Get an API key from https://example.com/account/api-keys",
        "# Secret key: generate with `openssl rand -hex 32`",
        "# The password is stored in 1Password",
        "# The token is rotated monthly, last on 2024-01-31",
        "# Stripe keys: test mode",
        "# JWT secret (min 32 chars), key base64",
        "# Production:",
        "# Don't use \" here",
        "#",
    ];
    for format in [Format::Env, Format::Yaml, Format::Toml, Format::Ini, Format::Properties, Format::Hcl] {
        assert_views(format, false, &remarks.map(|remark| (remark, remark)));
    }
}

#[test]
fn prose_loses_secret_words_and_what_a_label_announces() {
    assert_views(
        Format::Env,
        false,
        &[
            ("# it was (RND), then Summer2024!", "# it was (█), then █"),
            ("# 旧RNDです", "# 旧█です"),
            ("# try postgres://shop:hunter2@db/shop", "# try █"),
            ("# admin password: hunter2 (ask first)", "# admin password: █ (ask first)"),
            ("# password is swordfish", "# password is █"),
            ("# the password for staging: correct horse battery", "# the password for staging: █"),
            ("# the password was \"in the clear\" once", "# the password was \"█\" once"),
            ("# Admin password: secret", "# Admin password: █"),
            ("# admin password:\n# swordfish\n# Plain words", "# admin password:\n# █\n# Plain words"),
            ("# PIN 4711, was hunter2", "# PIN █, was █"),
            ("# run with DEBUG=yes first", "# run with DEBUG=█ first"),
        ],
    );
}

#[test]
fn commented_settings_keep_their_keys() {
    assert_views(
        Format::Env,
        false,
        &[
            (
                "#A=x\n## export B = two words # why\n# # C='x'\n# D=",
                "#A=█\n## export B = █ # why\n# # C=█\n# D=",
            ),
            ("# A=\"x\n# y z\"\n# Plain words", "# A=█\n# █\n# Plain words"),
            ("# A=x\\\n# y\n# Plain words", "# A=█\n# █\n# Plain words"),
            ("# -----BEGIN X-----\n# ab\n# -----END X-----\n# Plain", "# █\n# █\n# █\n# Plain"),
            ("# A=\"open\n\n# Plain words", "# A=█\n\n# Plain words"),
        ],
    );
    assert_views(
        Format::Yaml,
        false,
        &[
            (
                "# db:\n#   host: a b\n#   all:\n#   - c d\n# Plain words",
                "# db:\n#   host: \"█\"\n#   all:\n#   - \"█\"\n# Plain words",
            ),
            ("# a: |\n#   b: c\n#   # d\n# Plain words", "# a: |\n#   \"█\"\n#   \"█\"\n# Plain words"),
            ("a:\n  # - x\n  # - Ask the team\n  - 1", "a:\n  # - \"█\"\n  # - Ask the team\n  - 0"),
        ],
    );
    assert_views(
        Format::Json,
        false,
        &[
            ("// {\"a\": \"x\", \"b\": \"y\"}\n// \"z\",", "// {\"a\": \"█\", \"b\": \"█\"}\n// \"█\","),
            ("/* Plain words\n * \"a\": 1 */ 2", "/* Plain words\n * \"a\": \"█\" */ 0"),
        ],
    );
    assert_views(
        Format::Toml,
        false,
        &[
            ("# a = '''\n# b c\n# '''\n# Plain words", "# a = '''\n# \"█\"\n# '''\n# Plain words"),
            ("# a = [\n#   1,\n# ]\n# Plain words", "# a = [\n#   \"█\"\n# ]\n# Plain words"),
        ],
    );
    assert_views(
        Format::Hcl,
        false,
        &[("# a = <<END\n# b c\n# END\n# Plain", "# a = \"█\"\n# \"█\"\n# \"█\"\n# Plain")],
    );
}
