//! `set` with several keys, with references and on tfvars, and the hook's check of each.

mod support;

use support::{OTHER_SECRET, SECRET, Sandbox};

fn shop() -> Sandbox {
    let env = format!("API_KEY={SECRET}\nDB_PASSWORD={OTHER_SECRET}\nPORT=3000\n");
    Sandbox::new(&[(".env", &env), ("secrets.yaml", "port: 1\nname: a\n")])
}

#[test]
fn several_keys_are_one_change() {
    let sandbox = shop();
    let before = sandbox.text(".env");

    let reply = sandbox.run(&["set", ".env", "PORT=1", "OPTS=-a=b c", "EMPTY="]);

    assert_eq!(
        reply.stdout,
        "Set PORT in .env (line 3).\nAdded OPTS to .env (line 4).\nAdded EMPTY to .env (line 5).\n"
    );
    assert_eq!(sandbox.text(".env"), before.replace("3000", "1") + "OPTS='-a=b c'\nEMPTY=\n");
    sandbox.run(&["undo", ".env"]);
    assert_eq!(sandbox.text(".env"), before);
}

#[test]
fn one_bad_entry_sets_none() {
    let sandbox = shop();
    for (last, code, cause) in [("port=x", 1, "entry 3"), ("=1", 1, "entry 3"), (SECRET, 2, "KEY=VALUE")] {
        let reply = sandbox.run(&["set", "secrets.yaml", "name=b", "new=1", last]);
        assert!(
            reply.code == code && reply.stderr.contains(cause) && !reply.stderr.contains(SECRET),
            "{reply:?}"
        );
        assert_eq!(sandbox.text("secrets.yaml"), "port: 1\nname: a\n");
    }
}

#[test]
fn the_forms_are_told_apart() {
    for (words, expected) in [
        (&["name", "a=b"][..], "port: 1\nname: a=b\n"),
        (&["port=2"], "port: 2\nname: a\n"),
        (&["\"a=b\"", "c=d"], "port: 1\nname: a\na=b: c=d\n"),
        (&["name=b", "\"a=b\"=c", "port=x", "--string"], "port: x\nname: b\na=b: c\n"),
    ] {
        let sandbox = shop();
        let reply = sandbox.run(&[&["set", "secrets.yaml"], words].concat());
        assert_eq!(sandbox.text("secrets.yaml"), expected, "{reply:?}");
    }
}

#[test]
fn masks_stand_for_the_values_before_the_change() {
    let sandbox = shop();
    sandbox.run(&["set", ".env", "API_KEY={{REDACTED:DB_PASSWORD}}", "DB_PASSWORD={{REDACTED:API_KEY}}"]);
    assert_eq!(sandbox.text(".env"), format!("API_KEY={OTHER_SECRET}\nDB_PASSWORD={SECRET}\nPORT=3000\n"));
}

#[test]
fn a_shell_expands_references_and_nothing_else() {
    let sandbox = shop();
    for (value, expected) in [
        ("pg://a:${DB_PASSWORD}@db:$PORT/a", format!("pg://a:{OTHER_SECRET}@db:3000/a")),
        ("${PORT} $(echo ran) pa$sword $1 \"'\\", "3000 $(echo ran) pa$sword $1 \"'\\".into()),
        ("${UNSET:-a b}\\${PORT}", "a b\\3000".into()),
        ("`no` $reference", "`no` $reference".into()),
    ] {
        assert_eq!(sandbox.run(&["set", ".env", "URL", "--expand", value]).code, 0, "{value}");
        assert_eq!(sandbox.sh(". ./.env; printf %s \"$URL\""), expected);
    }
    assert_eq!(sandbox.run(&["set", ".env", "--expand", "A=$PORT", "B=${A}"]).stderr, "");
    assert!(sandbox.text(".env").ends_with("A=\"${PORT}\"\nB=\"${A}\"\n"));
    assert!(sandbox.run(&["set", ".env", "--expand", "A=${B}"]).stderr.contains("isn't set above it"));
}

#[test]
fn what_expanding_would_alter_is_refused() {
    let text = format!("DB_PASSWORD='{SECRET}$HOME'\n");
    let sandbox = Sandbox::new(&[(".env", &text)]);
    for value in ["${A}:{{REDACTED:DB_PASSWORD}}", "${A}`id`", "${A:-$(id)}${B}", "${A:?}"] {
        assert_eq!(sandbox.run(&["set", ".env", "NEW_PASSWORD", "--expand", value]).code, 1, "{value}");
    }
    assert_eq!(sandbox.text(".env"), text);
}

#[test]
fn a_secret_is_generated_into_tfvars() {
    let sandbox = Sandbox::new(&[("prod.tfvars", "size = 1\n")]);
    assert_eq!(sandbox.run(&["set", "prod.tfvars", "size=2", "tags.team=web"]).code, 0);
    assert_eq!(sandbox.run(&["set", "prod.tfvars", "db_password", "--generate"]).code, 0);
    assert_eq!(
        sandbox.mask(&sandbox.text("prod.tfvars")),
        "size = 2\ntags = { team = \"web\" }\ndb_password = \"{{REDACTED:db_password}}\"\n"
    );
    assert_eq!(sandbox.bash("cc-redact set prod.tfvars db_password=x").decision(), "ask");
}

#[test]
fn the_view_of_tfvars_points_to_set() {
    let sandbox = Sandbox::new(&[(".redactcc", "*.tfvars\n"), ("prod.tfvars", "size = 1\n")]);
    let note = sandbox.before("Read", serde_json::json!({"file_path": "prod.tfvars"})).note();
    assert!(note.contains("set prod.tfvars KEY VALUE"), "{note}");
}

#[test]
fn the_hook_asks_only_where_a_secret_could_be_lost() {
    let sandbox = shop();
    for (words, decision) in [
        (".env PORT=1 NEW=\"$X\"", "pass"),
        (".env NOTE API_KEY=x", "pass"),
        (".env NOTE \"$X\"", "pass"),
        (".env API_KEY=x 'OLD_KEY={{REDACTED:API_KEY}}'", "pass"),
        (".env URL --expand '${API_KEY}'", "pass"),
        ("\"$FILE\" PORT=1 NEW=2", "pass"),
        (".env API_KEY=x", "ask"),
        (".env A=1 B=2 API_KEY=\"$X\"", "ask"),
        ("-- .env A=1 B=2 API_KEY=x --string", "ask"),
        (".env A=1 \"$MORE\"", "ask"),
        (".env A=1 \"$KEY\"=2", "ask"),
        (".env API_KEY --expand '${OTHER}'", "ask"),
        ("\"$FILE\" PORT=1 API_KEY=2", "ask"),
    ] {
        assert_eq!(sandbox.bash(&format!("cc-redact set {words}")).decision(), decision, "{words}");
    }
}
