//! `keys`: facts that help to find a fault, and no piece of a value.

mod support;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use support::{OTHER_SECRET, SECRET, Sandbox};

fn listing(sandbox: &Sandbox, file: &str) -> Value {
    let reply = sandbox.run(&["keys", file, "--json"]);
    assert_eq!(reply.code, 0, "{reply:?}");
    assert!(
        !reply.stdout.contains(&SECRET[..8]) && !sandbox.run(&["keys", file]).stdout.contains(&SECRET[..8])
    );
    reply.json()["files"][0].clone()
}

fn row(line: &str) -> Value {
    listing(&Sandbox::new(&[(".env", line)]), ".env")["keys"][0].clone()
}

fn jwt(claims: Value) -> String {
    let [header, claims] =
        [json!({"alg": "HS256"}), claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string()));
    format!("{header}.{claims}.{SECRET}")
}

#[test]
fn the_table_has_a_line_for_each_key_and_what_the_template_adds() {
    let env = format!(
        "PORT=3000\nDEBUG=true\nAPI_KEY=\"{SECRET} \"\nSESSION_SECRET=dev\nMAIL=\n# OLD_TOKEN={OTHER_SECRET}\n"
    );
    let sandbox = Sandbox::new(&[
        (".env", &env),
        (".env.example", "SESSION_SECRET=dev\nOLD_TOKEN=\nSENTRY_DSN=\n# LATER=\n"),
    ]);
    let expected = "\
.env
  1  PORT            set, number, 4 characters
  2  DEBUG           set, boolean
  3  API_KEY         set, text, 21 characters  ! trailing space
  4  SESSION_SECRET  stock value, text, 3 characters
  5  MAIL            empty
  6  OLD_TOKEN       commented out
  Missing, but in .env.example: OLD_TOKEN, SENTRY_DSN
";
    assert_eq!(sandbox.run(&["keys", ".env"]).stdout, expected);
}

#[test]
fn each_kind_is_told() {
    let pem = format!(
        "\"-----BEGIN RSA {0}-----\\n{SECRET}\\n-----END RSA {0}-----\"",
        ["PRIVATE", "KEY"].join(" ")
    );
    let url = |scheme: Value, host: &str| json!({"kind": "url", "scheme": scheme, "host": host});
    for (value, facts) in [
        (format!("postgres://u:{SECRET}@localhost:5432/shop"), url("postgres".into(), "local")),
        ("redis://[::1]:6379".to_owned(), url("redis".into(), "local")),
        ("mongodb+srv://db/shop".to_owned(), url("mongodb+srv".into(), "private")),
        ("https://localhost.example.com".to_owned(), url("https".into(), "remote")),
        (format!("{SECRET}://x.y"), url(Value::Null, "remote")),
        (jwt(json!({"exp": 1_000_000_000})), json!({"kind": "jwt", "expired": true})),
        (jwt(json!({"exp": 99_000_000_000_u64})), json!({"kind": "jwt", "expired": false})),
        (pem, json!({"kind": "pem", "holds": "private key"})),
        (format!("sk_{}_{SECRET}Zq8w", "live"), json!({"provider": "stripe-key", "mode": "live"})),
        (format!("pk_test_{SECRET}"), json!({"provider": "publishable-key", "mode": "test"})),
        (format!("ghp_{SECRET}{OTHER_SECRET}"), json!({"provider": "github-token", "mode": null})),
        ("${OTHER}".to_owned(), json!({"kind": "reference"})),
        ("changeme".to_owned(), json!({"state": "stock"})),
        ("false".to_owned(), json!({"kind": "boolean", "length": null})),
        ("día".to_owned(), json!({"kind": "text", "length": 3})),
    ] {
        let row = row(&format!("A={value}\n"));
        assert!(facts.as_object().unwrap().iter().all(|(name, fact)| row[name] == *fact), "{facts}: {row}");
        assert_eq!(row["mistakes"], json!([]), "{row}");
    }
}

#[test]
fn likely_mistakes_are_named() {
    for (line, mistake) in [
        ("A=x \r\n", "trailing space"),
        ("A=' x'\n", "leading space"),
        ("A = x\n", "space around"),
        ("A=\"x\n", "unclosed quote"),
        ("A=x\"\n", "stray quote"),
        ("A=\"'x'\"\n", "stray quote"),
        ("A=“x”\n", "stray quote"),
        ("A=\"x\\n\"\n", "trailing newline"),
        ("A=x\u{200b}y\n", "invisible"),
        ("A=x#y\n", "unquoted `#`"),
        ("A=pa$sword\n", "`$`"),
        ("A=1\nB=2\nA=3\n", "duplicate key (lines 1, 3)"),
        ("A=postgres://u:p@ss@db/shop\n", "URL's password"),
        ("A=postgres://u:50%off@db/shop\n", "URL's password"),
        ("A={{REDACTED:A}}\n", "placeholder"),
    ] {
        let mistakes = row(line)["mistakes"].to_string();
        assert!(mistakes.contains(mistake), "{line:?}: {mistakes}");
    }
    for line in [
        "A=x # why\r\n",
        "A='pa$s#'\n",
        "A=\"it's\"\n",
        "A=$HOME/bin\n",
        "A=postgres://u:p%40ss@db\n",
        "A=\n",
    ] {
        assert_eq!(row(line)["mistakes"], json!([]), "{line:?}");
    }
}

#[test]
fn a_key_that_is_a_secret_and_a_file_that_does_not_parse_give_nothing_away() {
    let sandbox = Sandbox::new(&[
        (".env", &format!("TOKEN={SECRET}\n{SECRET}=x\n{SECRET}\nPASSWORD=blue-horse-9\n")),
        ("secrets.yml", "blue-horse-9: x\n"),
        ("secrets.json", &format!("{{\"a\": \"{SECRET}\n}}")),
    ]);
    assert!(listing(&sandbox, ".env")["problems"][0].as_str().unwrap().contains("no KEY=value (line 2, 3)"));
    assert_eq!(listing(&sandbox, "secrets.yml")["keys"][0]["key"], "{{REDACTED:PASSWORD}}");
    let broken = listing(&sandbox, "secrets.json");
    assert!(broken["problems"][0].as_str().unwrap().contains("doesn't parse (line 1)"));
    assert_eq!(broken["keys"][0], json!({"key": "a", "line": 1, "state": "set", "mistakes": []}));
}

#[test]
fn with_no_file_all_protected_ones_are_listed() {
    let files = [
        ("api/secrets.toml", "[db]\nport = 1\n"),
        (".env", "A=1\n"),
        ("tls.key", SECRET),
        ("app.toml", "b = 1\n"),
    ];
    let text = Sandbox::new(&files).run(&["keys"]).stdout;
    let headings: Vec<&str> =
        text.lines().filter(|line| !line.is_empty() && !line.starts_with(' ')).collect();
    assert_eq!(headings, [".env", "tls.key", "api/secrets.toml"]);
    assert!(text.contains("2  db.port  set, number") && !text.contains(SECRET), "{text}");
    assert!(Sandbox::new(&[]).run(&["keys"]).stdout.contains("no protected file"));
}

#[test]
fn a_missing_or_opaque_file_is_explained() {
    let sandbox = Sandbox::new(&[(".env.example", "A=\n"), ("tls.key", SECRET)]);
    let missing = sandbox.run(&["keys", ".env"]);
    assert!(missing.code == 2 && missing.stderr.contains("Copy .env.example"), "{missing:?}");
    assert_eq!(sandbox.run(&["keys", "tls.key"]).code, 1);
}
