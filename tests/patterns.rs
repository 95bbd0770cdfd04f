//! Which files are protected.

mod support;

use serde_json::json;
use support::Sandbox;

fn is_protected(sandbox: &Sandbox, name: &str) -> bool {
    sandbox.before("Edit", json!({"file_path": name})).decision() == "deny"
}

#[track_caller]
fn assert_split(sandbox: &Sandbox, protected: &str, open: &str) {
    protected.split_whitespace().for_each(|name| assert!(is_protected(sandbox, name), "{name} is open"));
    open.split_whitespace().for_each(|name| assert!(!is_protected(sandbox, name), "{name} is protected"));
}

fn pem(kind: &str) -> String {
    format!("-----BEGIN {kind}-----\nAAAA\n-----END {kind}-----\n")
}

#[test]
fn built_in_patterns_hold_everywhere() {
    assert_split(
        &Sandbox::new(&[]),
        ".env .ENV.Local a/b/.env_prod prod.env .dev.vars secrets.yml credentials.toml secrets.json.bak tls.key a.p12 \
         www.example.com.key .netrc ~/.pgpass ~/.git-credentials ~/.aws/credentials ~/.kube/config ~/.npmrc ~/.pypirc \
         ~/.docker/config.json ~/.config/gh/hosts.yml ~/.ssh/deploy ~/.ssh/dist_key id_rsa_work ~/.claude/.credentials.json /srv/app/.env .env/prod",
        ".env.example .example.env .env_sample .env.dist secrets.schema.json config.env.ts .env.d.ts .envrc .npmrc \
         environment.yml package.json ~/.ssh/config ~/.ssh/id_rsa.pub id_rsa_work.pub ~/.ssh/known_hosts ~/.aws/config keys.py",
    );
}

#[test]
fn exemptions_hold_against_a_repeated_pattern_but_not_against_a_name() {
    let private = pem("CERTIFICATE") + &pem(&["PRIVATE", "KEY"].join(" "));
    let files = [("ca.pem", pem("CERTIFICATE")), ("both.pem", private), (".env/pyvenv.cfg", String::new())];
    for patterns in ["", ".env\n.env.*\n**/*.env\n*.pem\n", ".env*\n"] {
        let sandbox = Sandbox::new(&[(".redactcc", patterns)]);
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        assert_split(
            &sandbox,
            "both.pem new.pem a/.env",
            "ca.pem .env.example .env.d.ts .env/pyvenv.cfg .env/lib/a.txt",
        );
        sandbox.write(".redactcc", format!(".env.example\nca.pem\n{patterns}"));
        assert_split(&sandbox, ".env.example ca.pem", ".env.sample");
    }
}

#[test]
fn lines_follow_gitignore() {
    let patterns = "\u{feff}# why\r\n/top.yaml\r\nconfig/*.json  # app\r\n  Vault/\r\n**/deep/**/x.ini\r\nkey?.[ab]\r\n\
                    \\#odd\r\nwin\\path.ini\r\n!config/open.json\r\n!.env.test\r\n";
    assert_split(
        &Sandbox::new(&[(".redactcc", patterns)]),
        "top.yaml CONFIG/a.json config/sample.json a/vault/b/c.txt a/deep/x.ini deep/b/c/x.ini a/key1.b #odd win/path.ini .env",
        "a/top.yaml config/a/b.json a/config/b.json vault key1.c config/open.json a/.env.test",
    );
}

#[test]
fn a_projects_lines_govern_only_that_project() {
    let sandbox = Sandbox::new(&[(".redactcc", "!*\n*.cfg\n")]);
    assert_split(&sandbox, "a.cfg ~/.aws/credentials ../other/.env", ".env tls.key ../other/a.cfg");
}

#[test]
fn an_invalid_line_is_reported_once_and_the_others_apply() {
    let sandbox = Sandbox::new(&[(".redactcc", "a.cfg\n[oops\nb.cfg\n")]);
    assert!(sandbox.event("SessionStart", json!({})).line().contains(".redactcc: line 2"));
    assert!(sandbox.before("Read", json!({"file_path": "x"})).is_silent());
    assert_split(&sandbox, "a.cfg b.cfg", "c.cfg");
    assert!(sandbox.run(&["explain", "a.cfg"]).stderr.contains("line 2"));
}

#[test]
fn a_faulty_setting_is_named_without_its_content() {
    let cases = [
        ("reveal = \"PORT\"", "`reveal` must be a list"),
        ("\nreveal = [oops", "line 2"),
        ("revael = []", "isn't a setting"),
    ];
    for (text, expected) in cases {
        let line = Sandbox::new(&[(".redactcc.toml", text)]).event("SessionStart", json!({})).line();
        assert!(line.contains(expected) && !line.contains("oops"), "{line}");
    }
}

#[test]
fn every_name_of_a_file_matches() {
    let sandbox = Sandbox::new(&[
        (".redactcc", "config/app.yaml\n"),
        ("config/app.yaml", ""),
        ("plain.txt", ""),
        ("src/a/b", ""),
    ]);
    sandbox.sh("ln -s config/app.yaml one; ln -s plain.txt .env; ln -s .env two; ln -s config folder; ln -s .env.new dangling; ln -s src/a deep");
    assert_split(
        &sandbox,
        "one .env two folder/app.yaml dangling src/../config/app.yaml config\\app.yaml deep/../../config/app.yaml",
        "plain.txt",
    );
    let after_cd = json!({"cwd": sandbox.path("config"), "tool_input": {"file_path": "app.yaml"}});
    assert_eq!(sandbox.event("PreToolUse", after_cd.clone()).code, 2);
    assert_eq!(sandbox.run_with(&[], after_cd.to_string()).code, 2);
}

#[test]
fn patterns_hold_in_each_worktree() {
    let sandbox = Sandbox::with_git(&[(".redactcc", "/config/app.yaml\n")]);
    sandbox.sh("git commit -q --allow-empty -m one && git worktree add -q ../beside && git worktree add -q trees/inside");
    assert_split(&sandbox, "../beside/config/app.yaml trees/inside/config/app.yaml", "trees/config/app.yaml");
    let started_there =
        json!({"cwd": sandbox.root.join("beside"), "tool_input": {"file_path": "config/app.yaml"}});
    assert_eq!(sandbox.run_with(&[], started_there.to_string()).code, 2);
}

#[test]
fn explain_names_the_pattern() {
    let sandbox = Sandbox::new(&[(".redactcc", "# app\nconfig/*.yaml\n!.env.test\n")]);
    let explained = |name| sandbox.run(&["explain", name]).stdout;
    assert!(explained("config/a.yaml").contains("`config/*.yaml` (.redactcc, line 2)"));
    assert!(explained(".env.test").contains("line 3) takes it out"));
    assert!(explained(".env.example").contains("left alone as a template"));
    assert!(explained(".npmrc").starts_with(".npmrc: watched"));
    let facts = sandbox.run(&["explain", "--json", "a.key"]).json();
    assert_eq!([&facts["class"], &facts["pattern"], &facts["read"]], ["protected", "*.key", "deny"]);
}

#[test]
fn braces_choose_and_are_a_name_without_a_comma() {
    let patterns =
        "config/*.{yaml,json}\n{one,two/three}/app{,.local}.ini\n{{project}}/a.cfg\n{build,out}/keys.txt\n";
    let sandbox = Sandbox::new(&[(".redactcc", patterns), ("build/keys.txt", "")]);
    assert_split(
        &sandbox,
        "config/a.yaml config/b.json one/app.ini two/three/app.local.ini {{project}}/a.cfg",
        "config/a.toml two/app.ini project/a.cfg",
    );
    assert_eq!(sandbox.run(&["status", "--json"]).json()["protected"], json!(["build/keys.txt"]));
}

#[test]
fn a_pattern_that_cannot_be_compiled_is_reported() {
    for pattern in ["*.{yaml,json".to_owned(), format!("{}a{}", "{b,".repeat(300), "}".repeat(300))] {
        let sandbox = Sandbox::new(&[(".redactcc", &pattern)]);
        assert!(sandbox.event("SessionStart", json!({})).line().contains(".redactcc: line 1"));
    }
}

#[test]
fn an_empty_git_folder_is_no_repository() {
    let sandbox = Sandbox::new(&[("../.env", "")]);
    sandbox.sh("mkdir ../.git");
    let mut in_other_home = sandbox.command(support::BINARY);
    let reply = support::finish(in_other_home.env("HOME", "/nonexistent").args(["status", "--json"]), b"");
    assert_eq!(reply.json()["project"], json!(sandbox.project));
    assert!(sandbox.run(&["env-sync", "check"]).stderr.contains("isn't in a git repository"));
}

#[test]
fn only_a_names_marker_makes_a_template() {
    assert_split(
        &Sandbox::new(&[]),
        "schema-registry.env sample-app.key dist.env mail-template.env .env.schema-registry example_corp.pem",
        ".env.example .env-sample .env.local.dist example.env docker-example.env template.env .env.schema",
    );
}
