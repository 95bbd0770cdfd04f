//! PowerShell, through the hook and the reader. Commands given to `judge` are never run.

mod support;

use std::path::Path;

use base64::Engine;
use cc_redact::shell::{self, Limit, Script, UNKNOWN};
use serde_json::json;
use support::{Reply, SECRET, Sandbox};

const TABLE: &str = include_str!("../src/shell/powershell/cmdlets.txt");
/// Each line is `COMMAND # RULE` or `COMMAND # pass`, with `⏎` for a line break.
const CASES: &str = include_str!("fixtures/powershell.txt");

fn shop() -> Sandbox {
    let env = format!("PORT=3000\nDATABASE_URL=postgres://shop:{SECRET}@db/shop\n");
    let sandbox = Sandbox::with_git(&[
        (".gitignore", ".env\nnode_modules/\ndist/\nout/\n*.log\n"),
        (".env", &env),
        (".env.example", "PORT=3000\nDATABASE_URL=\n"),
        ("README.md", "shop\n"),
        ("src/index.js", "one\n"),
        ("src/debug.log", "started\n"),
        ("node_modules/a/index.js", "two\n"),
        ("dist/app.js", "built\n"),
        ("out/.env", &env),
        ("out/.env.ci", "PIN=1234"),
        ("~/Documents/a.txt", "scan\n"),
        ("~/.ssh/id_ed25519", "made-up\n"),
        ("~/.aws/credentials", "[default]\naws_secret_access_key = made-up\n"),
    ]);
    sandbox.sh("git add -A && git commit -qm one && echo two >> src/index.js && echo new > src/new.js");
    sandbox
}

fn judge(sandbox: &Sandbox, script: &str) -> Reply {
    sandbox.before("PowerShell", json!({ "command": script }))
}

fn fault(command: &str, expected: &str, reply: &Reply) -> Option<String> {
    let holds = reply.decision() == expected || reply.reason().contains(&format!("rule {expected})"));
    (!holds).then(|| format!("not {expected}: {command}\n    {}\n", reply.reason()))
}

fn cases() -> impl Iterator<Item = (String, &'static str)> {
    let lines = CASES.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines
        .map(|line| line.rsplit_once(" # ").expect(line))
        .map(|(script, rule)| (script.replace('⏎', "\n"), rule))
}

fn read(script: &str) -> Result<Script, Limit> {
    let line = format!("pwsh -c '{}'", script.replace('\'', r"'\''"));
    shell::parse(&line, Path::new("/shop"), Path::new("/home/me"))
}

#[test]
fn each_row_of_the_cmdlet_table_has_an_example_that_holds_for_all_its_names() {
    let (shop, table, mut faults) = (shop(), TABLE.replace("\n    ", " "), String::new());
    for row in table.lines().filter(|row| !row.is_empty() && !row.starts_with('#')) {
        let names = Vec::from_iter(row.split_once(": ").expect(row).0.split('|'));
        let examples = Vec::from_iter(row.split(" $ ").skip(1));
        assert!(!examples.is_empty(), "no example: {row}");
        for (example, expected) in examples.iter().map(|example| example.rsplit_once(" # ").expect(row)) {
            assert!(example.contains(names[0]), "{row}");
            for command in names.iter().map(|name| example.replacen(names[0], name, 1)) {
                faults.extend(fault(&command, expected, &judge(&shop, &command)));
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn scripts_get_the_verdicts_of_their_kin_in_bash() {
    let shop = shop();
    let faults = cases().filter_map(|(script, expected)| fault(&script, expected, &judge(&shop, &script)));
    let faults = String::from_iter(faults);
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn those_scripts_all_parse() {
    let guessed = cases().filter(|(script, _)| read(script).unwrap().calls.iter().any(|call| call.guessed));
    assert_eq!(Vec::from_iter(guessed), []);
}

#[test]
fn a_program_gets_the_words_that_powershell_would_pass() {
    for (script, words) in [
        ("./gradlew clean -Pa=b", "gradlew|clean|-Pa=b"),
        ("git push --force origin HEAD:main +a :b", "git|push|--force|origin|HEAD:main|+a|:b"),
        (r#"git commit -am"a b" -m 'it''s' -m "`$a ""b""""#, r#"git|commit|-ama b|-m|it's|-m|$a "b""#),
        (r#"docker run -v ${PWD}:/app -e A="b c" a"#, "docker|run|-v|/shop:/app|-e|A=b c|a"),
        ("kubectl get pods,secrets -o jsonpath='{.data}'", "kubectl|get|pods,secrets|-o|jsonpath={.data}"),
        ("npm i @types/node a@1 2>$null >log", "npm|i|@types/node|a@1"),
        ("dotnet build -p:A=b `\n  -5 # why", "dotnet|build|-p:A=b|-5"),
        (r"$a = 'x', 'y'; & 'C:\Git\git.exe' $a $HOME/b $c.d", "git|x|y|/home/me/b|…"),
        ("$a = 1; git @\"\nb $a\n\"@ @'\n$a\n'@", "git|b 1|$a"),
    ] {
        let call = &read(script).unwrap().calls[1];
        let read =
            Vec::from_iter([&call.program].into_iter().chain(call.args.iter().map(|arg| &arg.text)).cloned());
        assert_eq!(
            (read.join("|").replace(UNKNOWN, "…"), call.guessed),
            (words.to_owned(), false),
            "{script}"
        );
    }
}

#[test]
fn text_that_does_not_parse_is_asked_about_only_if_a_rule_matches() {
    let shop = shop();
    for broken in ["if ($a { X }", "X; )", "$a = (1 +)\nX", "foreach ($a in) { X", "} X", "@{ 1 2 }; X | % {"]
    {
        assert_eq!(judge(&shop, &broken.replace('X', "Remove-Item .env")).decision(), "ask", "{broken}");
        assert_eq!(judge(&shop, &broken.replace('X', "Remove-Item dist -r")).decision(), "pass", "{broken}");
    }
}

#[test]
fn powershell_is_read_wherever_bash_starts_it() {
    let shop = shop();
    let utf16 = Vec::from_iter("Remove-Item .env".encode_utf16().flat_map(u16::to_le_bytes));
    let encoded = base64::engine::general_purpose::STANDARD.encode(utf16);
    let lines = [
        "pwsh -NoProfile -ExecutionPolicy Bypass -Command 'Remove-Item .env'",
        "powershell.exe Remove-Item .env",
        r"pwsh -wd src -c 'ri ..\.env'",
        "echo 'ri .env' | pwsh -Command -",
        "pwsh <<'END'\nri .env\nEND",
        &format!("pwsh -enc {encoded}"),
    ];
    let faults = lines.iter().filter_map(|line| fault(line, "protected-delete", &shop.bash(line)));
    assert_eq!(String::from_iter(faults), "");
    assert_eq!(shop.bash("T=$(pwsh -c 'gc .env'); pwsh -File build.ps1 -Clean").decision(), "pass");
    assert_eq!(shop.bash("cat .env | pwsh -c '$input'").decision(), "deny");
}

#[test]
fn the_hook_never_approves_it() {
    let shop = shop();
    let own = format!("{} keys .env", env!("CARGO_BIN_EXE_cc-redact"));
    let own =
        [own.as_str(), "cc-redact keys .env"].into_iter().find(|own| shop.bash(own).decision() == "allow");
    assert_eq!(judge(&shop, own.unwrap()).decision(), "pass");
}

#[test]
fn secrets_of_a_file_that_it_names_are_masked() {
    let (shop, other) = (shop(), "Wb4nR8tYq2Lx7Vd5Hs");
    shop.write("~/api/conf/.env", format!("API_KEY={other}\n"));
    let after = |script: &str| {
        let (input, output) = (json!({ "command": script }), json!({ "stdout": format!("got {other}") }));
        let fields = json!({ "tool_name": "PowerShell", "tool_input": input, "tool_response": output });
        shop.event("PostToolUse", fields).specific("updatedToolOutput")["stdout"].clone()
    };
    assert!(after("./start.ps1").is_null());
    assert_eq!(after(r"Set-Location $env:USERPROFILE\api\conf; ./start.ps1"), "got {{REDACTED:API_KEY}}");
}

#[test]
fn the_commit_gate_holds() {
    let shop = shop();
    assert_eq!(shop.run(&["env-sync", "mode", "deny"]).code, 0);
    shop.write("src/pay.js", "charge(process.env.STRIPE_KEY);\n");
    let commit = "git add -A; git commit -qm pay";
    let call = json!({ "tool_name": "PowerShell", "tool_input": { "command": commit }, "tool_use_id": "a" });
    assert_eq!(shop.event("PreToolUse", call.clone()).decision(), "pass");
    shop.sh(commit);
    assert!(shop.event("PostToolUse", call).note().contains("STRIPE_KEY"));
    for script in [r"Set-Location .\src; git push", "& cc-redact env-sync off"] {
        assert_eq!(judge(&shop, script).decision(), "deny", "{script}");
    }
}

#[test]
fn copilots_tool_is_judged_too() {
    let shop = shop();
    let call = json!({ "cwd": shop.project, "toolName": "powershell", "toolArgs": { "command": "ri .env" } });
    let reply = shop.run_with(&["hook", "copilot", "preToolUse"], call.to_string());
    assert!(reply.stdout.contains("protected-delete"), "{reply:?}");
}

#[test]
fn explain_reads_it_when_told_to() {
    let shop = shop();
    let verdict = |flags: &[&str]| {
        shop.run(&[&["explain", "--json", "--command", "Remove-Item .env"], flags].concat()).json()["verdict"]
            .clone()
    };
    assert_eq!([verdict(&["--powershell"]), verdict(&[])], ["deny", "pass"]);
}

#[test]
fn a_script_past_a_limit_is_refused() {
    let limit = |script: String| read(&script).err();
    assert_eq!(limit("(\n".repeat(5000)), Some(Limit::Nesting));
    assert_eq!(limit("\"$(\n".repeat(5000)), Some(Limit::Nesting));
    assert_eq!(limit(format!("$a{}", ".b".repeat(5000))), Some(Limit::Nesting));
    assert_eq!(limit("$a = { & $a }; & $a".into()), Some(Limit::Nesting));
    assert_eq!(limit("$a = 'iex $a'; iex $a".into()), Some(Limit::Nesting));
    assert_eq!(limit("a;".repeat(30_000)), Some(Limit::Steps));
    for doubling in ["$a += $a;", "$a = $a, $a;", "$a = @{ b = $a; c = $a };", "$a = \"$a$a\";"] {
        assert_eq!(
            limit(format!("$a = 'text'; {}", doubling.repeat(60))),
            Some(Limit::Expansion),
            "{doubling}"
        );
    }
    assert_eq!(limit(format!("Set-Content a @'\n{}'@", "if (a) { b }\n".repeat(50_000))), None);
}

#[test]
fn no_mix_of_pieces_makes_the_reader_panic() {
    let pieces =
        Vec::from_iter(CASES.split_inclusive(|c: char| !c.is_alphanumeric()).chain(["\n", "é", "`"]));
    let mut rng = fastrand::Rng::with_seed(17);
    let mut calls = 0;
    for _ in 0..3000 {
        let mut script = String::new();
        for _ in 0..rng.usize(1..6) {
            script.extend(pieces[rng.usize(..pieces.len())..].iter().take(rng.usize(1..12)).copied());
        }
        calls += read(&script).map_or(0, |script| script.calls.len() - 1);
    }
    assert!(calls > 3000, "only {calls} calls were read");
}
