//! Files that only their content gives away: in the project, in the home, and beside the project.

mod support;

use serde_json::json;
use support::{OTHER_SECRET, SECRET, Sandbox, drawn};

fn started(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_git(files);
    sandbox.event("SessionStart", json!({}));
    sandbox
}

/// Whether the value is masked bare, in the output of a command that names no file.
fn is_known(sandbox: &Sandbox, value: &str) -> bool {
    !sandbox.output_of("make", &format!("refused {value}\n")).contains(value)
}

fn class(sandbox: &Sandbox, name: &str) -> String {
    sandbox.run(&["explain", "--json", name]).json()["class"].as_str().unwrap().to_owned()
}

#[test]
fn a_configuration_file_of_any_stack_is_watched_for_its_secret() {
    let files = [
        ("src/main/resources/application-prod.properties", "spring.datasource.password=@\r\n"),
        ("Api/appsettings.json", "\u{feff}{\"Smtp\": {\"Password\": \"@\"}}"),
        ("compose.override.yml", "services:\n  db:\n    environment:\n      - POSTGRES_PASSWORD=@\n"),
        ("infra/terraform.tfstate", "{\"resources\": [{\"attributes\": {\"master_password\": \"@\"}}]}"),
        ("wp-config.php", "<?php define('DB_PASSWORD', '@');"),
        ("shop/local_settings.py", "SECRET_KEY = '@'\n"),
        (".run/Api.run.xml", "<envs><env name=\"API_TOKEN\" value=\"@\" /></envs>"),
        ("secrets/db_password.txt", "@\n"),
    ];
    for (name, text) in files {
        let sandbox =
            started(&[(name, &text.replace('@', SECRET)), ("plain.yaml", "existingSecret: shop-db\n")]);
        assert!(is_known(&sandbox, SECRET), "{name}");
        assert_eq!([class(&sandbox, name), class(&sandbox, "plain.yaml")], ["watched", "ordinary"]);
        assert_eq!(sandbox.run(&["status", "--json"]).json()["found"], json!([name]));
    }
}

#[test]
fn an_ignored_file_needs_less_proof() {
    let files = [
        ("local.json", format!("{{\"mailer\": \"{SECRET}\", \"projectId\": \"{OTHER_SECRET}\"}}")),
        (".mailer", format!("{SECRET}\n")),
    ];
    for (name, text) in files {
        let sandbox = started(&[(name, &text)]);
        assert!(!is_known(&sandbox, SECRET), "{name}");
        sandbox.write(".gitignore", name);
        sandbox.event("UserPromptSubmit", json!({"prompt": "go"}));
        assert!(is_known(&sandbox, SECRET) && !is_known(&sandbox, OTHER_SECRET), "{name}");
    }
}

#[test]
fn the_code_around_a_programs_secret_is_no_part_of_it() {
    let lines =
        ["secret_key_base = [tenant, '@'].compact.join(':')", "secret = Base64.strict_decode64(\"@\").strip"];
    for line in lines {
        let sandbox = started(&[("secret_token.rb", &line.replace('@', SECRET)), (".gitignore", "*.rb")]);
        let template = line.replace('@', "#{secret}");
        assert!(is_known(&sandbox, SECRET) && !is_known(&sandbox, &template), "{line}");
    }
}

#[test]
fn in_a_long_ignored_file_the_key_must_name_a_secret() {
    let comments = "# Each setting is explained at length.\n".repeat(200);
    for key in ["database_cipher_key", "encrypted_store_key"] {
        let text = format!("{comments}{key}: {SECRET}\nmailer: {OTHER_SECRET}\n");
        let sandbox = started(&[("configuration.yml", &text), (".gitignore", "*.yml")]);
        assert!(is_known(&sandbox, SECRET) && !is_known(&sandbox, OTHER_SECRET), "{key}");
    }
}

#[test]
fn tests_and_templates_count_only_where_git_ignores_them() {
    let text = format!("password: {SECRET}\n");
    assert!(!is_known(&started(&[("tests/fixtures/db.yaml", &text), ("db.sample.yaml", &text)]), SECRET));
    assert!(is_known(&started(&[("tests/db.yaml", &text), (".gitignore", "db.yaml")]), SECRET));
}

#[test]
fn only_the_secret_of_an_ignored_file_stops_a_commit() {
    for (ignored, verdict) in [("", "pass"), ("values.yaml", "deny")] {
        let text = format!("password: {SECRET}\n");
        let sandbox = started(&[("values.yaml", &text), ("notes.js", SECRET), (".gitignore", ignored)]);
        assert_eq!(sandbox.bash("git add -A && git commit -m one").decision(), verdict);
    }
}

#[test]
fn a_found_file_is_read_anew_when_it_changes_and_the_state_holds_no_value() {
    let sandbox = Sandbox::with_git(&[("a/values.yaml", &format!("password: {SECRET}\n"))]);
    sandbox.write("~/.config/cc-redact/config.toml", "[backups]\nenabled = false\n");
    sandbox.event("SessionStart", json!({}));
    sandbox.write("a/values.yaml", format!("host: db\npassword: {OTHER_SECRET}\n"));
    assert!(is_known(&sandbox, OTHER_SECRET));
    for secret in [SECRET, OTHER_SECRET] {
        let files = sandbox.files_holding(&sandbox.home, secret);
        assert!(files.is_empty(), "{files:?}");
    }
}

#[test]
fn a_new_file_counts_once_a_call_has_named_it() {
    let sandbox = started(&[]);
    sandbox.write("a/b/values.yaml", format!("password: {SECRET}\n"));
    sandbox.output_of("helm lint -f a/b/values.yaml", "ok");
    assert!(is_known(&sandbox, SECRET));
}

#[test]
fn each_file_of_the_homes_table_gives_its_secret() {
    let (sandbox, mut rng) = (Sandbox::new(&[]), fastrand::Rng::with_seed(3));
    let files = cc_redact::policy::builtin::home_files().chain([".microsoft/usersecrets/shop/secrets.json"]);
    let files = Vec::from_iter(files.map(|name| (name, format!("q7{}", drawn(&mut rng, 30)))));
    for (name, value) in &files {
        let text = match name.rsplit('.').next().unwrap() {
            "json" | "jsonc" => format!("{{\"token\": \"{value}\"}}"),
            "yaml" | "yml" => format!("token: {value}\n"),
            _ => format!("token=\"{value}\"\n"),
        };
        sandbox.write(&format!("~/{name}"), text);
    }
    let masked = sandbox.mask(&String::from_iter(files.iter().map(|(_, value)| format!("{value}\n"))));
    assert_eq!(
        Vec::from_iter(files.iter().filter(|(_, value)| masked.contains(value)).map(|(name, _)| name)),
        [&""; 0]
    );
}

#[test]
fn variables_and_macos_move_the_homes_files() {
    let moves = [
        (
            "KUBECONFIG",
            "/none:@/work/cluster",
            "work/cluster",
            "users:\n- user:\n    token: @\n",
            "protected",
        ),
        ("AWS_SHARED_CREDENTIALS_FILE", "@/aws", "aws", "[a]\naws_secret_access_key = @\n", "protected"),
        ("XDG_CONFIG_HOME", "@/xdg", "xdg/gh/hosts.yml", "oauth_token: @\n", "protected"),
        ("CODEX_HOME", "@/codex", "codex/auth.json", "{\"refresh\": \"@\"}", "watched"),
        (
            "NETRC",
            "/dev/null",
            "Library/Application Support/pip/pip.conf",
            "index-url = https://a:@@pypi.test\n",
            "watched",
        ),
    ];
    for (variable, value, name, text, expected) in moves {
        let name = format!("~/{name}");
        let mut sandbox = Sandbox::new(&[(&name, &text.replacen('@', SECRET, 1))]);
        sandbox.set_env(variable, &value.replace('@', sandbox.home.to_str().unwrap()));
        assert!(is_known(&sandbox, SECRET), "{name}");
        assert_eq!([class(&sandbox, &name), class(&sandbox, "/dev/null")], [expected, "ordinary"]);
    }
}

#[test]
fn bundlers_login_counts() {
    let login = format!("---\nBUNDLE_GEMS__VENDOR__TEST: \"shop:{SECRET}\"\nBUNDLE_JOBS: \"4\"\n");
    assert!(is_known(&started(&[("~/.bundle/config", &login)]), SECRET));
}

#[test]
fn a_file_that_a_profile_sources_counts() {
    let sandbox = started(&[
        ("~/.zshrc", "[ -f ~/.shell/main ] && . \"$HOME/.shell/main\"\n"),
        ("~/.shell/main", "source ~/.zshrc; source ~/.shell/work.zsh\n"),
        ("~/.shell/work.zsh", &format!("export JIRA_TOKEN={SECRET}\n")),
    ]);
    assert!(is_known(&sandbox, SECRET));
}

#[test]
fn the_files_of_a_folder_beside_the_project_count_from_then_on() {
    for command in ["cd ../api && sh start.sh", "sh ../api/start.sh", "npm --prefix ../api start"] {
        let sandbox = started(&[
            ("../api/.env", &format!("SIGNER={SECRET}\n")),
            ("../api/config/database.yml", &format!("password: {OTHER_SECRET}\n")),
        ]);
        assert!(!is_known(&sandbox, SECRET));
        sandbox.output_of(command, "");
        sandbox.event("UserPromptSubmit", json!({"prompt": "go"}));
        assert!(is_known(&sandbox, SECRET) && is_known(&sandbox, OTHER_SECRET), "{command}");
    }
}

#[test]
fn parallel_calls_all_count() {
    let (sandbox, mut rng) = (started(&[]), fastrand::Rng::with_seed(4));
    let values = Vec::from_iter((0..12).map(|_| drawn(&mut rng, 30)));
    std::thread::scope(|scope| {
        for (number, value) in values.iter().enumerate() {
            let (sandbox, name) = (&sandbox, format!("a/{number}/{}", [".env", "app.conf"][number % 2]));
            sandbox.write(&name, format!("API_KEY={value}\n"));
            scope.spawn(move || sandbox.output_of(&format!("ls {name}"), ""));
        }
    });
    assert!(values.iter().all(|value| is_known(&sandbox, value)));
}

#[test]
fn repeats_of_a_value_do_not_use_up_the_limit() {
    let sandbox = Sandbox::new(&[("z/.env", &format!("API_KEY={SECRET}\n"))]);
    let same = String::from_iter((0..100).map(|number| format!("K{number}_TOKEN={OTHER_SECRET}\n")));
    (0..110).for_each(|number| sandbox.write(&format!("a{number}/.env"), &same));
    assert!(is_known(&sandbox, SECRET));
}

#[test]
fn status_lists_each_file_with_its_keys_and_no_value() {
    let sandbox = started(&[
        (".env", &format!("API_KEY={SECRET}\nJWT_SECRET=Lp4Zs8Wq1Nc6Ty3Hv9Bd\n")),
        ("values.yaml", &format!("adminPassword: {OTHER_SECRET}\n")),
    ]);
    assert!(sandbox.run(&["status"]).stdout.contains("values.yaml"));
    let all = sandbox.run(&["status", "--all"]).stdout;
    assert!(all.contains(".env holds API_KEY") && all.contains("values.yaml holds adminPassword"), "{all}");
    assert_eq!(sandbox.output_of("cc-redact status --all", &all), all);
    assert!(!all.contains(SECRET) && !all.contains(OTHER_SECRET));
}

#[test]
fn an_ignored_file_gets_its_first_secret_unseen() {
    let sandbox =
        started(&[("config/database.yml", "production:\n  password:\n"), (".gitignore", "database.yml")]);
    assert_eq!(sandbox.run(&["set", "config/database.yml", "production.password", "--generate"]).code, 0);
    let text = sandbox.text("config/database.yml");
    assert!(is_known(&sandbox, text.split_whitespace().last().unwrap().trim_matches('"')));
}
