//! Which templates and source files count, however they are named and saved.

use super::*;

#[test]
fn the_template_is_the_first_of_three_names() {
    let names = [".env.example", ".env.sample", ".env.dist"];
    for first in 0..names.len() {
        let sandbox = Sandbox::with_git(&[(names[first], "")]);
        names[first + 1..].iter().for_each(|name| sandbox.write(name, "STRIPE_KEY=\n"));
        assert!(
            commit(&sandbox, &[("src/pay.ts", PAY)]).note().contains(&format!("{}: {ENTRY}", names[first]))
        );
    }
    assert!(commit(&Sandbox::with_git(&[]), &[("src/pay.ts", PAY)]).is_silent());
}

#[test]
fn the_nearest_template_and_the_roots_list_a_variable() {
    let reply = commit(
        &project(),
        &[
            ("apps/.env.example", "BETWEEN=\n"),
            ("apps/web/.env.example", "SIBLING=\n"),
            (
                "apps/api/.env.dist",
                "A=\"no end\nexport B=1\n# C=\n  #export D = x\n# Set PROSE=1\nBARE\nX=VALUE=\n",
            ),
            (
                "apps/api/src/a.js",
                "const { A, B, C, D, PORT, BETWEEN, SIBLING, PROSE, BARE, VALUE } = process.env",
            ),
        ],
    );
    let expected =
        ["BETWEEN", "SIBLING", "PROSE", "BARE", "VALUE"].map(|name| format!("{name} (apps/api/src/a.js:1)"));
    assert!(reply.line().ends_with(&format!("apps/api/.env.dist: {}", expected.join(" · "))), "{reply:?}");
}

#[test]
fn ambient_names_ignored_names_and_prose_are_skipped() {
    let sandbox = project();
    let reply = commit(
        &sandbox,
        &[
            ("~/.config/cc-redact/config.toml", "[env-sync]\nignore = ['MINE']\n"),
            (".redactcc.toml", "[env-sync]\nignore = ['GITHUB_*']\n"),
            ("README.md", "process.env.PROSE"),
            (
                "a.js",
                "const { NODE_ENV, HOME, PATH, USER, PWD, SHELL, TMPDIR, TERM, LANG, CI, MINE, GITHUB_SHA, MINE_TOO } = process.env",
            ),
        ],
    );
    assert_eq!(entries(&reply), "MINE_TOO (a.js:1)");
}

#[test]
fn diff_settings_and_odd_names_change_nothing() {
    let sandbox = project();
    for setting in [
        "color.ui always",
        "color.diff always",
        "diff.noprefix true",
        "diff.mnemonicPrefix true",
        "diff.relative true",
        "core.quotePath true",
        "log.showSignature true",
        "log.showRoot false",
        "format.pretty oneline",
        "log.decorate full",
        "diff.external 'touch ~/ran'",
        "diff.any.textconv 'touch ~/ran'",
    ] {
        sandbox.sh(&format!("git config {setting}"));
    }
    let reply = commit(
        &sandbox,
        &[
            (".gitattributes", "*.js diff=any\n*.py -diff\n"),
            ("-a b/größe \"1\".js", "++ b/x\nprocess.env.ONE"),
            ("line\nbreak.py", "os.getenv('TWO')"),
        ],
    );
    assert_eq!(entries(&reply), "ONE (-a b/größe \"1\".js:2) · TWO (line\\nbreak.py:1)");
    assert!(!sandbox.path("~/ran").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_name_that_isnt_utf8_is_kept_as_it_is() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = project();
    std::fs::write(sandbox.project.join(std::ffi::OsStr::from_bytes(b"caf\xe9.js")), PAY).unwrap();
    agent(&sandbox, COMMIT);
    assert!(turn_end(&sandbox).is_silent());
    assert_eq!(entries(&prompt(&sandbox)), "STRIPE_KEY (caf\u{fffd}.js:2)");
}

#[test]
fn files_as_windows_saves_them_give_the_same_result() {
    let with_bom = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str| with_bom(text).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for save in [&utf16 as &dyn Fn(&str) -> Vec<u8>, &|text| with_bom(text).into_bytes()] {
        let sandbox = project();
        sandbox.write(".env.example", save("PORT=\n"));
        sandbox.write("src/pay.ts", save(&format!("{PAY}process.env.PORT\n")));
        assert_eq!(entries(&agent(&sandbox, COMMIT)), ENTRY);
    }
}

#[test]
fn renames_links_and_binary_files_add_no_lines() {
    let sandbox = project();
    sandbox.write("a.js", PAY.repeat(9));
    sandbox.sh(&format!("{COMMIT} && git mv a.js b.js && echo process.env.NEW >> b.js && ln -s b.js c.js"));
    assert_eq!(entries(&commit(&sandbox, &[("program", "\0\0process.env.BINARY")])), "NEW (b.js:19)");
}

#[test]
fn a_huge_commit_is_scanned_to_its_end() {
    let source = "} = process.env; x = (/[ `${\n".repeat(20_000) + "process.env.LAST";
    assert_eq!(entries(&commit(&project(), &[("a.js", &source)])), "LAST (a.js:20001)");
}

#[test]
fn no_name_comes_from_a_protected_file() {
    let sandbox = project();
    let call = call(COMMIT);
    sandbox.event("PreToolUse", call.clone());
    sandbox.write(".redactcc", "private.js\n");
    sandbox.write("private.js", "process.env.PART_OF_A_SECRET");
    sandbox.write("src/pay.ts", PAY);
    sandbox.sh(COMMIT);
    assert_eq!(entries(&sandbox.event("PostToolUse", call)), ENTRY);
}

#[test]
fn what_cargo_gives_a_build_script_is_skipped_only_there() {
    let source = "env::var(\"CARGO_CFG_UNIX\"); env::var(\"HOST\"); env::var(\"SDK_PATH\");";
    let reply = commit(&project(), &[("build.rs", source), ("src/main.rs", "env::var(\"HOST\")")]);
    assert_eq!(entries(&reply), "SDK_PATH (build.rs:1) · HOST (src/main.rs:1)");
}
