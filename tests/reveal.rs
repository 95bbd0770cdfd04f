//! The `reveal` setting in views, in `keys` and in masking.

mod support;

use support::{OTHER_SECRET, SECRET, Sandbox};

fn revealing(names: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(files);
    sandbox.write(".redactcc.toml", format!("reveal = [{names}]\n"));
    sandbox
}

/// The values that `keys` shows.
fn shown(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let listing = sandbox.run(&["keys", file, "--json"]).json();
    let rows = listing["files"][0]["keys"].as_array().unwrap();
    rows.iter().filter_map(|row| Some(row["value"].as_str()?.to_owned())).collect()
}

#[test]
fn names_wildcards_and_paths_show_their_values() {
    let files = [
        (".env", "PORT=3000\nDB_HOST=db\nSUPPORT=x\n# PORT=80\n"),
        ("secrets.yml", "database:\n  port: 5432\nport: 1\n"),
    ];
    let sandbox = revealing(r#""PORT", "*_HOST", "database.port""#, &files);
    assert_eq!(
        sandbox.read(".env").unwrap(),
        "PORT=3000\nDB_HOST=db\nSUPPORT={{REDACTED}}\n# PORT={{REDACTED}}\n"
    );
    assert_eq!(sandbox.read("secrets.yml").unwrap(), "database:\n  port: 5432\nport: 0\n");
    assert_eq!(shown(&sandbox, ".env"), ["3000", "db"]);
    assert_eq!(shown(&sandbox, "secrets.yml"), ["5432"]);
    assert!(sandbox.run(&["keys", ".env"]).stdout.contains("4 characters, is \"3000\""));
}

#[test]
fn a_wildcard_never_shows_a_known_secret() {
    let env = format!(
        "A=1\nAPI_KEY={SECRET}\nPIN=1234\nURL=redis://:hunter2@h\nPASSWORD=blue-horse-9\nNOTE=use blue-horse-9\n"
    );
    let sandbox = revealing(r#""*""#, &[(".env", &env)]);
    assert_eq!(shown(&sandbox, ".env"), ["1", "redis://:{{REDACTED:URL}}@h"]);
    assert_eq!(sandbox.read(".env").unwrap().matches("={{REDACTED}}\n").count(), 4);
    assert_eq!(sandbox.run_with(&["mask"], SECRET).stdout, "{{REDACTED:API_KEY}}");
}

#[test]
fn a_literal_name_hands_a_secret_over_everywhere() {
    let token = format!("ghp_{SECRET}{}", SECRET.to_lowercase());
    let sandbox =
        revealing(r#""TEST_TOKEN""#, &[(".env", &format!("TEST_TOKEN={token}\nAPI_KEY={OTHER_SECRET}\n"))]);
    assert_eq!(sandbox.read(".env").unwrap(), format!("TEST_TOKEN={token}\nAPI_KEY={{{{REDACTED}}}}\n"));
    assert_eq!(shown(&sandbox, ".env"), [&*token]);
    let masked = sandbox.run_with(&["mask"], format!("{token} {OTHER_SECRET}")).stdout;
    assert_eq!(masked, format!("{token} {{{{REDACTED:API_KEY}}}}"));
    assert_eq!(sandbox.bash("cc-redact set .env TEST_TOKEN other").decision(), "pass");
}

#[test]
fn a_project_reveals_nothing_outside_itself() {
    let sandbox = revealing(r#""TOKEN""#, &[("~/.env", &format!("TOKEN={SECRET}\n"))]);
    std::os::unix::fs::symlink(sandbox.path("~/.env"), sandbox.path(".env")).unwrap();
    assert!(shown(&sandbox, "~/.env").is_empty() && shown(&sandbox, ".env").is_empty());
    assert_eq!(sandbox.run(&["set", ".env.local", "TOKEN", "--from", "~/.env:TOKEN"]).code, 1);
    sandbox.write("~/.config/cc-redact/config.toml", "reveal = [\"TOKEN\"]\n");
    assert_eq!(shown(&sandbox, "~/.env"), [SECRET]);
}

#[test]
fn a_revealed_value_cannot_drive_the_terminal() {
    let sandbox = revealing(r#""A""#, &[(".env", "A='x\u{1b}[2J\ny'\n")]);
    assert!(sandbox.run(&["keys"]).stdout.contains(r#"is "x\u{1b}[2J\ny""#));
}

#[test]
fn a_wildcard_shows_a_url_without_its_secret_parts() {
    for (file, line, expected) in [
        (".env", "URL=pg://shop:@1@db:5432/shop?ssl=1 # main", "URL=pg://shop:█@db:5432/shop?ssl=1 # main"),
        (".env", "URL='pg://shop:a@b#c/@1@db/shop'", "URL='pg://shop:█@db/shop'"),
        (".env", "URL=pg://shop:sesame#@1@db/shop", "URL=pg://shop:█@db/shop"),
        (".env", "URL=\"pg://a:postgres@h/?token=@1&page=2\"", "URL=\"pg://a:█@h/?token=█&page=2\""),
        (".env", "URL=https://hooks.example.com/in/@1", "URL=https://hooks.example.com/in/█"),
        (".env", "URL=pg://a:@1@h/ or sesame", "URL={{REDACTED}}"),
        (".env", "# URL=pg://a:@1@h/", "# URL={{REDACTED}}"),
        ("secrets.json", r#"{"URL": "pg://a:@1@h\/b"}"#, r#"{"URL": "pg://a:█@h/b"}"#),
        ("secrets.json", r#"{"URL": "pg://a:@1@h""#, r#"{"URL": "{{REDACTED}}""#),
        ("secrets.yaml", "URL: [pg://a:@1@h]", "URL: [\"pg://a:█@h\"]"),
        ("secrets.yaml", "URL: |\n  pg://a:@1@h", "URL: |\n  {{REDACTED}}"),
    ] {
        let sandbox = revealing(r#""*""#, &[(file, &line.replace("@1", SECRET))]);
        assert_eq!(sandbox.read(file).unwrap(), expected.replace('█', "{{REDACTED:URL}}"));
    }
    let sandbox = revealing(r#""*_HOST""#, &[(".env", &format!("URL=pg://a:{SECRET}@h"))]);
    assert_eq!(sandbox.read(".env").unwrap(), "URL={{REDACTED}}");
}
