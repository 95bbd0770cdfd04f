//! Where known secrets come from, and what the hook says when it masks them.

mod support;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use support::{OTHER_SECRET, SECRET, Sandbox};

fn with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    files.iter().for_each(|(name, text)| {
        sandbox.write(name, text.replace("<S>", SECRET).replace("<O>", OTHER_SECRET))
    });
    sandbox
}

#[test]
fn each_kind_of_file_gives_its_secrets_a_name() {
    let login =
        format!(r#"{{"auths": {{"hub": {{"auth": "{}"}}}}}}"#, STANDARD.encode(format!("me:{SECRET}")));
    let cases = [
        ("a/b/.env.local", "ANYTHING=<S>", "ANYTHING"),
        (".env", "# OLD_KEY=<S>", "OLD_KEY"),
        (".env", "# it was <S> before", ".env"),
        (".env", r#"CONFIG={"key": "<S>"}"#, "CONFIG"),
        ("secrets.yaml", "smtp:\n  password: <S>", "smtp.password"),
        ("secrets.json", r#"{"apiKey": "<S>", oops"#, "apiKey"),
        ("config/master.key", "<S>", "master.key"),
        (".npmrc", "//host/:_authToken=<S>", "_authToken"),
        (".envrc", "export TOKEN=<S>", "TOKEN"),
        (".mcp.json", r#"{"a": {"args": ["--api-key", "<S>"]}}"#, "api-key"),
        ("infra/prod.tfvars", "db_password = \"<S>\"", "db_password"),
        ("infra/prod.tfvars", "db_password = {\n  prod = \"<S>\"\n}", "db_password"),
        (".mcp.json", r#"[{"ParameterKey": "DBPassword", "ParameterValue": "<S>"}]"#, "DBPassword"),
        (".git/config", "[remote \"origin\"]\n\turl = https://me:<S>@git.example.com/shop.git", "url"),
        (".cursor/mcp.json", r#"{"env": {"API_TOKEN": "<S>"}}"#, "API_TOKEN"),
        (".yarnrc.yml", "npmAuthToken: <S>", "npmAuthToken"),
        ("android/key.properties", "storePassword=<S>", "storePassword"),
        ("kubeconfig", "users:\n- user:\n    token: <S>", "user.token"),
        ("~/.aws/credentials", "[default]\naws_secret_access_key = <S>", "aws_secret_access_key"),
        ("~/.netrc", "machine a login b password <S>", ".netrc"),
        ("~/.ssh/deploy", "<S>", "deploy"),
        ("~/.docker/config.json", &login, "hub.auth"),
        ("~/.zshrc", "if true; then\n  export NPM_TOKEN=\"<S>\"\nfi", "NPM_TOKEN"),
        ("~/.claude/settings.json", r#"{"env": {"API_TOKEN": "<S>"}}"#, "API_TOKEN"),
    ];
    for (file, text, name) in cases {
        assert_eq!(
            with(&[(file, text)]).output_of("true", SECRET),
            format!("{{{{REDACTED:{name}}}}}"),
            "{file}"
        );
    }
}

#[test]
fn a_value_counts_under_the_key_that_takes_it_by_an_alias() {
    let yaml = "shared: &a Summer2024!\nregion: &b eu-west-1\ndb:\n  note: *a\n  password: *a\n  label: *a\n  zone: *b\n";
    let masked = with(&[("secrets.yaml", yaml)]).mask("Summer2024! in eu-west-1");
    assert_eq!(masked, "{{REDACTED:password}} in eu-west-1");
}

#[test]
fn a_chosen_password_needs_no_key_in_a_protected_file() {
    let text = "# staging login is ops / Tiger2020!x\n";
    assert_eq!(with(&[(".env", text)]).mask("ops Tiger2020!x"), "ops {{REDACTED:.env}}");
    assert_eq!(with(&[(".envrc", text)]).mask("ops Tiger2020!x"), "ops Tiger2020!x");
}

#[test]
fn a_password_counts_without_its_files_escapes() {
    assert_eq!(
        with(&[("~/.pgpass", r"db:5432:*:al:Blue2024\:Sky")]).mask("Blue2024:Sky"),
        "{{REDACTED:.pgpass}}"
    );
}

#[test]
fn the_names_in_a_list_of_pairs_are_no_secrets() {
    let pairs =
        r#"[{"key": "LOG_LEVEL", "value": "a"}, {"ParameterKey": "InstanceType", "ParameterValue": "b"}]"#;
    assert_eq!(with(&[("secrets.json", pairs)]).mask("LOG_LEVEL InstanceType"), "LOG_LEVEL InstanceType");
}

#[test]
fn harmless_ids_and_stock_values_stay() {
    let mut sandbox = with(&[
        (".mcp.json", r#"{"workspace": "<S>"}"#),
        ("node_modules/a/.env", "TOKEN=<S>"),
        (".env", "DB_PASSWORD=dev-password-1\nTOKEN=<O>\n"),
        (".env.example", "DB_PASSWORD=dev-password-1\nTOKEN=<O>\nOTHER_TOKEN=<S>\n"),
    ]);
    sandbox.set_env("SESSION_ID", SECRET);
    let output = sandbox.output_of("true", &format!("{SECRET} dev-password-1 {OTHER_SECRET}"));
    assert_eq!(output, format!("{SECRET} dev-password-1 {{{{REDACTED:TOKEN}}}}"));
    sandbox.set_env("DEPLOY_TOKEN", SECRET);
    assert_eq!(sandbox.output_of("true", SECRET), "{{REDACTED:DEPLOY_TOKEN}}");
}

#[test]
fn the_settings_can_watch_more_files() {
    let sandbox = with(&[
        (".redactcc.toml", "watch = ['deploy/*.yaml']"),
        ("deploy/app.yaml", "API_TOKEN: <S>"),
        ("~/.config/cc-redact/config.toml", "watch = ['~/tool.ini']"),
        ("~/tool.ini", "token = <O>"),
    ]);
    assert_eq!(
        sandbox.mask(&format!("{SECRET} {OTHER_SECRET}")),
        "{{REDACTED:API_TOKEN}} {{REDACTED:token}}"
    );
}

#[test]
fn a_file_made_a_moment_ago_counts() {
    let cases = [
        (".env.new", "true"),
        ("a/b/.env", "node --env-file=a/b/.env app.js"),
        ("a/b/.env", "(cd a/b && make)"),
    ];
    for (file, command) in cases {
        let sandbox = with(&[]);
        sandbox.event("SessionStart", json!({}));
        sandbox.write(file, format!("TOKEN={SECRET}"));
        assert_eq!(sandbox.output_of(command, SECRET), "{{REDACTED:TOKEN}}", "{command}");
        assert_eq!(sandbox.output_of("true", SECRET), "{{REDACTED:TOKEN}}", "after {command}");
    }
}

#[test]
fn a_session_in_a_worktree_knows_the_main_checkouts_secrets() {
    let mut sandbox = Sandbox::with_git(&[(".env", &format!("TOKEN={SECRET}"))]);
    sandbox.sh("git commit -q --allow-empty -m one && git worktree add -q trees/one");
    sandbox.project = sandbox.path("trees/one");
    assert_eq!(sandbox.output_of("true", SECRET), "{{REDACTED:TOKEN}}");
}

#[test]
fn each_prompt_walks_the_project_and_each_call_reads_the_values() {
    let sandbox = with(&[]);
    sandbox.event("SessionStart", json!({}));
    sandbox.write("a/.env", format!("TOKEN={SECRET}"));
    sandbox.event("UserPromptSubmit", json!({"prompt": "go"}));
    assert_eq!(sandbox.output_of("true", SECRET), "{{REDACTED:TOKEN}}");
    sandbox.write("a/.env", format!("TOKEN={OTHER_SECRET}"));
    assert_eq!(sandbox.output_of("true", OTHER_SECRET), "{{REDACTED:TOKEN}}");
}

#[test]
fn of_a_large_file_only_positions_are_stored_and_they_follow_changes() {
    let sandbox = with(&[]);
    for (padding, secret) in [(50_000, SECRET), (60_000, OTHER_SECRET)] {
        sandbox.write(
            "~/.claude.json",
            json!({"history": "x".repeat(padding), "mcp": {"env": {"API_TOKEN": secret}}}).to_string(),
        );
        (0..2).for_each(|_| assert_eq!(sandbox.output_of("true", secret), "{{REDACTED:API_TOKEN}}"));
        let state = sandbox.path("~/.local/state");
        assert!(sandbox.files_in(&state).iter().any(|file| file.parent().unwrap().ends_with("positions")));
        assert!(sandbox.files_holding(&state, secret).is_empty());
    }
}

#[test]
fn the_output_keeps_its_shape_and_each_key_is_announced_once() {
    let sandbox = with(&[(".env", "ONE_KEY=<S>\nTWO_KEY=<O>\n")]);
    let after = |text: &str| {
        let response = json!({"lines": 2, "content": [{"type": "text", "text": text}, {"type": "image", "mimeType": "image/png", "data": SECRET}]});
        sandbox.event("PostToolUse", json!({"tool_name": "mcp__a__b", "tool_response": response}))
    };
    assert!(after("nothing here").is_silent());
    let first = after(SECRET);
    let blocks = json!([{"type": "text", "text": "{{REDACTED:ONE_KEY}}"}, {"type": "image", "mimeType": "image/png", "data": SECRET}]);
    assert_eq!(first.specific("updatedToolOutput"), json!({"lines": 2, "content": blocks}));
    assert!(first.line().contains("ONE_KEY") && first.note().contains("{{REDACTED:KEY}}"), "{first:?}");
    let second = after(&format!("{SECRET} {OTHER_SECRET}"));
    assert_eq!(
        (second.line().as_str(), second.note().as_str()),
        ("cc-redact: kept TWO_KEY from the model. For a wrong guess: cc-redact allow NAME", "")
    );
    assert_eq!(after(OTHER_SECRET).line(), "");
}

#[test]
fn a_large_file_with_a_secret_is_read_from_a_masked_copy() {
    let filler = "an ordinary line\n".repeat(2000);
    let sandbox = with(&[
        (".env", "TOKEN=<S>"),
        ("large.log", &format!("{filler}<S>\n")),
        ("clean.log", &filler),
        ("small.log", "<S>"),
    ]);
    assert_eq!(sandbox.read("large.log").unwrap(), format!("{filler}{{{{REDACTED:TOKEN}}}}\n"));
    for name in ["clean.log", "small.log"] {
        assert!(sandbox.before("Read", json!({"file_path": name})).is_silent(), "{name}");
    }
    for (name, decision) in
        [("large.log", "allow"), ("~/.claude/projects/p/s/tool-results/a.txt", "allow"), ("~/a.txt", "pass")]
    {
        sandbox.write(name, format!("{filler}{SECRET}"));
        let reply = sandbox.before("Read", json!({"file_path": name}));
        assert_eq!((reply.decision().as_str(), reply.redirect().is_some()), (decision, true), "{name}");
    }
}

#[test]
fn without_the_mod_a_mention_is_blocked_and_the_person_is_told_once() {
    let mut sandbox = with(&[(".env", "TOKEN=<S>"), ("my keys/.env", "A=1"), (".env.example", "")]);
    let prompt = |sandbox: &Sandbox, text: &str| sandbox.event("UserPromptSubmit", json!({"prompt": text}));
    for text in ["see @.env.", "(@.env#L1)", "see @\"my keys/.env\""] {
        assert_eq!(prompt(&sandbox, text).code, 2, "{text}");
    }
    assert!(prompt(&sandbox, "see @.env.example").line().contains("failing commands"));
    assert!(prompt(&sandbox, "see .env and write to me@.env").is_silent());
    sandbox.set_env("CC_REDACT_MOD", "1");
    assert!(prompt(&sandbox, "see @.env").is_silent());
}

#[test]
fn a_later_walk_finds_what_has_come_into_folders_that_it_knows() {
    let sandbox = Sandbox::with_git(&[("a/b/app.js", ""), ("c/d/values.txt", OTHER_SECRET)]);
    let walk = || sandbox.event("UserPromptSubmit", json!({"prompt": "go"}));
    // A folder that has only just changed is listed anew in any case.
    (0..3).for_each(|_| drop(walk()));
    assert_eq!(sandbox.output_of("./run", SECRET), SECRET);

    sandbox.write("a/b/.env", format!("API_KEY={SECRET}\n"));
    walk();
    assert_eq!(sandbox.output_of("./run", SECRET), "{{REDACTED:API_KEY}}");

    sandbox.write(".redactcc", "values.txt\n");
    walk();
    assert_ne!(sandbox.output_of("./run", OTHER_SECRET), OTHER_SECRET);
}
