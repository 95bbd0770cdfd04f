//! `set` and `unset` through the binary: where values come from, and that nothing is lost or shown.

mod support;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use support::{OTHER_SECRET, Reply, SECRET, Sandbox};

fn shop() -> Sandbox {
    let env = format!(
        "# shop\nAPI_KEY={SECRET}\nDATABASE_URL=postgres://shop:{OTHER_SECRET}@old/shop\nDB_PASSWORD=hunter2\nPORT=3000\n"
    );
    Sandbox::with_git(&[(".env", &env), (".gitignore", ".env\n.env.test\n")])
}

fn assert_shows_nothing(reply: &Reply) {
    let all = format!("{}{}", reply.stdout, reply.stderr);
    assert!([SECRET, OTHER_SECRET, "hunter2"].iter().all(|secret| !all.contains(secret)), "{all}");
}

#[track_caller]
fn succeeds(sandbox: &Sandbox, arguments: &[&str]) -> Reply {
    let reply = sandbox.run(arguments);
    assert_eq!(reply.code, 0, "{reply:?}");
    assert_shows_nothing(&reply);
    reply
}

/// It exits with this code, says why, and leaves the file as it was.
#[track_caller]
fn fails(sandbox: &Sandbox, arguments: &[&str], code: i32, cause: &str) {
    let before = fs::read(sandbox.path(arguments[1])).ok();
    let reply = sandbox.run(arguments);
    assert!(reply.code == code && reply.stderr.contains(cause), "{reply:?}");
    assert_shows_nothing(&reply);
    assert_eq!(fs::read(sandbox.path(arguments[1])).ok(), before);
}

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_setting_is_changed_added_and_removed() {
    let sandbox = shop();
    let before = sandbox.text(".env");
    assert_eq!(succeeds(&sandbox, &["set", ".env", "PORT", "8080"]).stdout, "Set PORT in .env (line 5).\n");
    assert_eq!(
        succeeds(&sandbox, &["set", ".env", "DEBUG", "true"]).stdout,
        "Added DEBUG to .env (line 6).\n"
    );
    assert_eq!(sandbox.text(".env"), before.replace("3000", "8080") + "DEBUG=true\n");
    assert_eq!(succeeds(&sandbox, &["unset", ".env", "DEBUG"]).stdout, "Removed DEBUG from .env.\n");
    assert_eq!(sandbox.text(".env"), before.replace("3000", "8080"));
    fails(&sandbox, &["unset", ".env", "DEBUG"], 1, "no such entry");
}

#[test]
fn a_duplicate_is_set_everywhere_and_removed_by_its_line() {
    let sandbox = Sandbox::new(&[(".env", "A=1\nB=2\nA=3\n")]);
    assert_eq!(succeeds(&sandbox, &["set", ".env", "A", "4"]).stdout, "Set A in .env (lines 1, 3).\n");
    succeeds(&sandbox, &["unset", ".env", "A", "--line", "1"]);
    assert_eq!(sandbox.text(".env"), "B=2\nA=4\n");
}

#[test]
fn a_value_may_start_with_a_dash_but_a_mistyped_option_is_no_value() {
    let sandbox = shop();
    for value in ["-1", "--max-old-space-size=4096", "--inspect", "-hello"] {
        succeeds(&sandbox, &["set", ".env", "FLAGS", value]);
        assert!(sandbox.text(".env").ends_with(&format!("\nFLAGS={value}\n")));
    }
    for typo in ["--gen", "--generated", "-generate", "--stdinn"] {
        fails(&sandbox, &["set", ".env", "API_KEY", typo], 2, "the options are");
    }
}

#[test]
fn bad_usage_quotes_no_value() {
    let sandbox = shop();
    fails(&sandbox, &["set", ".env", "A", "one", SECRET], 2, "one VALUE");
    fails(&sandbox, &["set", ".env", "A", "one", &format!("--{SECRET}")], 2, "one VALUE");
    fails(&sandbox, &["set", ".env", "A"], 2, "argument of its own");
    fails(&sandbox, &["set", ".env", &format!("A={SECRET}"), "x"], 1, "two arguments");
    fails(&sandbox, &["set", ".env", "A", SECRET, "--generate"], 2, "cannot be used with");
    fails(&sandbox, &["set", ".env", "A", "--from", SECRET], 2, "FILE:KEY");
    fails(&sandbox, &["set", ".env", "A"], 2, "/env-set");
}

#[test]
fn a_generated_secret_is_new_unprinted_and_masked() {
    let sandbox = shop();
    let replies = ["ONE", "TWO"].map(|key| succeeds(&sandbox, &["set", ".env", key, "--generate"]));
    let text = sandbox.text(".env");
    let values: Vec<&str> = text.lines().skip(5).map(|line| &line[4..]).collect();
    assert!(
        values[0] != values[1]
            && values[0].len() == 40
            && values[0].chars().all(|c| c.is_ascii_alphanumeric())
    );
    assert_eq!((&*replies[0].stdout, &*replies[0].stderr), ("Added ONE to .env (line 6).\n", ""));
    assert_eq!(sandbox.run_with(&["mask"], values[1]).stdout, "{{REDACTED:TWO}}");
}

#[test]
fn stdin_drops_one_newline_and_refuses_nothing_or_too_much() {
    let sandbox = Sandbox::new(&[]);
    let piped = |input: &[u8]| sandbox.run_with(&["set", "--stdin", "--", ".env", "A"], input);
    for (input, line) in [("x\n", "A=x\n"), ("y\r\n", "A=y\n"), ("z\n\n", "A='z\n'\n"), (" w", "A=' w'\n")] {
        assert_eq!((piped(input.as_bytes()).code, &*sandbox.text(".env")), (0, line));
    }
    for input in [&b""[..], b"\n", b"\xff", b"{{REDACTED:A}}", &vec![b'a'; 2 << 20]] {
        assert_eq!((piped(input).code, &*sandbox.text(".env")), (1, "A=' w'\n"));
    }
}

#[test]
fn a_value_is_copied_between_formats() {
    let sandbox = shop();
    succeeds(&sandbox, &["set", "secrets.json", "api.key", "--from", ".env:API_KEY"]);
    succeeds(&sandbox, &["set", ".env.test", "KEY", "--from", "secrets.json:api.key"]);
    succeeds(&sandbox, &["set", ".env.test", "PORT", "--from", ".env:PORT"]);
    assert_eq!(sandbox.text(".env.test"), format!("KEY={SECRET}\nPORT=3000\n"));
    sandbox.write(".env.odd", "TWICE=a\nTWICE=b\nEMPTY=\nBUILT=\"${HOST}/x\"\n# OLD=1\n");
    for (key, cause) in
        [("TWICE", "more than one"), ("EMPTY", "empty"), ("BUILT", "variables"), ("OLD", "no such")]
    {
        fails(&sandbox, &["set", ".env", "A", "--from", &format!(".env.odd:{key}")], 1, cause);
    }
}

#[test]
fn a_mask_stands_for_the_secret_of_this_file() {
    let sandbox = shop();
    let before = sandbox.text(".env");
    succeeds(&sandbox, &["set", ".env", "DATABASE_URL", "postgres://shop:{{REDACTED:DATABASE_URL}}@db/shop"]);
    assert_eq!(sandbox.text(".env"), before.replace("@old/", "@db/"));

    sandbox.write("secrets.yml", format!("prod:\n  db:\n    password: {SECRET}\n"));
    for name in ["db.password", "prod.db.password", "password"] {
        succeeds(&sandbox, &["set", "secrets.yml", "url", &format!("redis://:{{{{REDACTED:{name}}}}}@h")]);
        assert!(sandbox.text("secrets.yml").ends_with(&format!("url: redis://:{SECRET}@h\n")));
    }
}

#[test]
fn a_mask_that_names_no_single_secret_is_refused() {
    let sandbox = shop();
    let text = format!(
        "# OLD_KEY={SECRET}\nKEY={SECRET}\nKEY={OTHER_SECRET}\nPORT=1\nURL=https://u:{SECRET}@h/?token={OTHER_SECRET}\n"
    );
    sandbox.write(".env.test", text);
    for name in ["OLD_KEY", "KEY", "PORT", "URL", "API_KEY"] {
        fails(&sandbox, &["set", ".env.test", "TOKEN", &format!("{{{{REDACTED:{name}}}}}")], 1, "--from");
    }
    for placeholder in ["{{REDACTED}}", "a{{ redacted }}", "{{REDACTED:API_KEY}", "[REDACTED]"] {
        fails(&sandbox, &["set", ".env", "API_KEY", placeholder], 1, "placeholder");
    }
}

#[test]
fn a_secret_is_not_carried_to_where_it_would_show() {
    let sandbox = shop();
    sandbox.write(".redactcc.toml", "reveal = [\"SHOWN\", \"*_HOST\"]\n");
    sandbox.write(".envrc", "export A=1\n");
    fails(&sandbox, &["set", ".env", "SHOWN", "--from", ".env:API_KEY"], 1, "reveal");
    fails(&sandbox, &["set", ".env", "SHOWN", "{{REDACTED:API_KEY}}"], 1, "reveal");
    fails(&sandbox, &["set", ".env", "SHOWN", SECRET], 1, "reveal");
    fails(&sandbox, &["set", ".env", "SHOWN", "--generate"], 1, "reveal");
    fails(&sandbox, &["set", ".env", "DB_HOST", "{{REDACTED:DB_PASSWORD}}"], 1, "reveal");
    fails(&sandbox, &["set", ".env", "NOTE", "{{REDACTED:DB_PASSWORD}}"], 1, "no longer count");
    fails(&sandbox, &["set", ".envrc", "BUILD_ID", "--from", ".env:API_KEY"], 1, "no longer count");
    fails(&sandbox, &["set", ".envrc", "BUILD_ID", "--generate"], 1, "no longer count");
    fails(&sandbox, &["set", ".envrc", "PORT", "--from", ".env:PORT"], 1, "can be read");
    fails(&sandbox, &["set", ".env.example", "API_KEY", "--from", ".env:API_KEY"], 1, "neither protected");
    succeeds(&sandbox, &["set", ".envrc", "API_KEY", "--from", ".env:API_KEY"]);
}

#[test]
fn whoever_pipes_a_value_is_told_if_the_agent_can_read_it() {
    let sandbox = Sandbox::new(&[(".redactcc.toml", "reveal = [\"SHOWN\"]\n")]);
    let warns = |file, key| {
        sandbox.run_with(&["set", file, key, "--stdin"], format!("{key}-of-mine")).stderr.contains("can read")
    };
    assert!(warns(".env", "SHOWN") && warns(".envrc", "LOGIN"));
    assert!(!warns(".env", "LOGIN") && !warns(".envrc", "PASSWORD"));
}

#[test]
fn a_tracked_file_gets_no_new_secret() {
    let sandbox = shop();
    sandbox.write("secrets.toml", "port = 1\n");
    symlink("secrets.toml", sandbox.path("credentials.toml")).unwrap();
    sandbox.sh("git add secrets.toml");
    for file in ["secrets.toml", "credentials.toml"] {
        fails(&sandbox, &["set", file, "token", "--generate"], 1, "git tracks");
        fails(&sandbox, &["set", file, "token", "--from", ".env:API_KEY"], 1, "git tracks");
    }
    assert_eq!(succeeds(&sandbox, &["set", "secrets.toml", "port", "2"]).stderr, "");
    assert!(
        sandbox.run_with(&["set", "secrets.toml", "token", "--stdin"], SECRET).stderr.contains("git tracks")
    );
}

#[test]
fn only_secret_files_are_written() {
    let sandbox = shop();
    sandbox.write(".redactcc", ".redactcc.toml\n.claude/*\n*.pem\n");
    symlink(".redactcc.toml", sandbox.path("secrets.toml")).unwrap();
    let own = [".redactcc.toml", "secrets.toml", ".claude/settings.local.json", "~/.claude/settings.json"];
    for file in own.into_iter().chain([
        "~/.claude.json",
        "~/.claude/.credentials.json",
        "~/.config/cc-redact/config.toml",
    ]) {
        fails(&sandbox, &["set", file, "a", "1"], 1, "own file");
    }
    fails(&sandbox, &["set", "package.json", "a", "1"], 1, "neither protected");
    fails(&sandbox, &["set", "server.pem", "a", "1"], 1, "known format");
    sandbox.write("prod.tfvars", "a = upper(var.b)\n");
    fails(&sandbox, &["set", "prod.tfvars", "a", "1"], 1, "Edit works");
}

#[test]
fn a_new_file_is_private_and_warned_of_unless_ignored() {
    let sandbox = shop();
    assert_eq!(succeeds(&sandbox, &["set", ".env.test", "A", "1"]).stderr, "");
    assert!(succeeds(&sandbox, &["set", "api/.env.local", "A", "1"]).stderr.contains("git doesn't ignore"));
    assert_eq!((mode(&sandbox, ".env.test"), mode(&sandbox, "api/.env.local")), (0o600, 0o600));
}

#[test]
fn mode_symlink_and_encoding_stay() {
    let sandbox = Sandbox::new(&[("shared/app.env", "\u{feff}A=1\r\n")]);
    fs::set_permissions(sandbox.path("shared/app.env"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("shared/app.env", sandbox.path(".env")).unwrap();
    succeeds(&sandbox, &["set", ".env", "A", "2"]);
    assert_eq!((&*sandbox.text("shared/app.env"), mode(&sandbox, ".env")), ("\u{feff}A=2\r\n", 0o640));
    assert!(sandbox.path(".env").is_symlink());

    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    sandbox.write(".env.windows", utf16("\u{feff}A=1\r\n"));
    succeeds(&sandbox, &["set", ".env.windows", "B", "é"]);
    assert_eq!(fs::read(sandbox.path(".env.windows")).unwrap(), utf16("\u{feff}A=1\r\nB=é\r\n"));
}

#[test]
fn what_cannot_be_written_back_is_refused_with_its_cause() {
    let sandbox = shop();
    sandbox.write(".env.latin", b"A=1\n# caf\xe9\n");
    fails(&sandbox, &["set", ".env.latin", "A", "2"], 1, "line 2 is in another encoding");
    sandbox.write("secrets.json", format!("{{\n\"a\": {SECRET}}}"));
    fails(&sandbox, &["set", "secrets.json", "a", "2"], 1, "doesn't parse (line 2)");
    sandbox.write("secrets.json", "[".repeat(100_000));
    fails(&sandbox, &["set", "secrets.json", "a", "2"], 1, "limit of 128");
    fs::File::create(sandbox.path(".env.huge")).unwrap().set_len(17 << 20).unwrap();
    fails(&sandbox, &["set", ".env.huge", "A", "2"], 1, "limit of 16 MB");
    fs::hard_link(sandbox.path(".env"), sandbox.path(".env.linked")).unwrap();
    fails(&sandbox, &["set", ".env", "PORT", "2"], 1, "hard link");
    sandbox.sh("mkfifo .env.fifo");
    assert!(sandbox.run(&["set", ".env.fifo", "A", "2"]).stderr.contains("not a regular file"));
}

#[test]
fn parallel_calls_lose_nothing() {
    let sandbox = shop();
    std::thread::scope(|threads| {
        for number in 0..12 {
            let sandbox = &sandbox;
            threads.spawn(move || succeeds(sandbox, &["set", ".env", &format!("FLAG_{number}"), "on"]));
        }
    });
    assert_eq!(sandbox.text(".env").matches("=on\n").count(), 12);
}

#[test]
fn the_hook_asks_only_where_a_secret_would_be_lost() {
    let sandbox = shop();
    let before = sandbox.text(".env");
    let asked = [
        "cc-redact set .env API_KEY new",
        "cc-redact set .env API_KEY --generate",
        "cc-redact set .env API_KEY -x",
        "cc-redact set .env DB_PASSWORD ''",
        "cc-redact unset .env API_KEY",
        "cat token.txt | cc-redact set --stdin -- .env API_KEY",
        "cc-redact set .env API_KEY \"$NEW\"",
        "cc-redact set .env API_KEY --from=.env:DATABASE_URL",
        "cc-redact set .env DATABASE_URL postgres://db/shop",
        "cc-redact set .env \"$NAME\" x",
        "cc-redact unset \"$FILE\" API_KEY",
        "cd api && ~/.local/bin/cc-redact unset ../.env API_KEY",
        "for key in PORT API_KEY; do cc-redact unset .env $key; done",
        "cc-redact set .env B_KEY '{{REDACTED:API_KEY}}'; cc-redact unset .env API_KEY; cc-redact unset .env B_KEY",
        "cc-redact set .env.test K --generate && cc-redact set .env API_KEY --from .env.test:K",
    ];
    for command in asked {
        let reply = sandbox.bash(command);
        assert_eq!(reply.decision(), "ask", "{command}");
        assert_shows_nothing(&reply);
    }
    let passed = [
        "cc-redact set .env PORT 1",
        "cc-redact set .env PORT \"$PORT\"",
        "cc-redact set \"$FILE\" PORT 1",
        "cc-redact unset .env PORT",
        "cc-redact set .env NEW_KEY --generate && cc-redact set .env NEW_KEY --generate",
        "gh auth token | cc-redact set .env GITHUB_TOKEN --stdin",
        "cc-redact set .env DATABASE_URL \"postgres://shop:{{REDACTED:DATABASE_URL}}@$HOST/shop\"",
        "cc-redact set .env B_KEY --from .env:API_KEY && cc-redact unset .env API_KEY",
        "cc-redact set .env.test API_KEY --generate",
        "cc-redact set .env API_KEY --help",
        "cc-redact undo .env",
        "echo cc-redact unset .env API_KEY",
    ];
    for command in passed {
        assert_eq!(sandbox.bash(command).decision(), "pass", "{command}");
    }
    assert!(sandbox.bash(asked[0]).reason().contains("API_KEY"));
    assert_eq!(sandbox.text(".env"), before);
}

#[test]
fn a_password_that_breaks_its_url_gets_a_warning() {
    for (password, warns) in [("Summer#2024@x", true), ("Summer2024!", false)] {
        let sandbox = Sandbox::new(&[(".env", &format!("DB_PASSWORD='{password}'\n"))]);
        let reply =
            sandbox.run(&["set", ".env", "DB_URL", "postgres://shop:{{REDACTED:DB_PASSWORD}}@db/shop"]);
        assert_eq!((reply.code, reply.stderr.contains("percent-encoded")), (0, warns), "{reply:?}");
    }
}
