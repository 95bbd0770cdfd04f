//! Needless blocks, and the steps from a refusal to a way that works.

mod support;

use std::path::Path;

use serde_json::json;
use support::{BINARY, OTHER_SECRET, SECRET, Sandbox};

fn project() -> Sandbox {
    let mut sandbox = Sandbox::with_git(&[
        (".env", &format!("# Shop\nPORT=3000\nAPI_KEY={SECRET}\n")),
        (".gitignore", ".env\n"),
    ]);
    let folder = Path::new(BINARY).parent().unwrap().display().to_string();
    sandbox.set_env("PATH", &format!("{folder}:/usr/local/bin:/usr/bin:/bin"));
    sandbox
}

#[test]
fn a_refusal_to_print_carries_the_view() {
    let sandbox = project();
    assert!(
        sandbox.bash("cat .env").reason().ends_with(":\n# Shop\nPORT={{REDACTED}}\nAPI_KEY={{REDACTED}}")
    );
    assert!(sandbox.bash("grep -i api_ .env").reason().ends_with(":\nAPI_KEY={{REDACTED}}"));
    assert!(
        sandbox
            .before("Grep", json!({"path": ".env", "output_mode": "content"}))
            .reason()
            .contains("PORT={{")
    );
    assert_eq!(
        sandbox.bash(&format!("grep {} .env", &SECRET[..5])).reason(),
        sandbox.bash("grep nothing .env").reason()
    );

    sandbox.write(".env", "SOME_LONG_NAME=1\n".repeat(1000));
    assert!(sandbox.bash("cat .env").reason().ends_with("of 1000 lines]"));
    sandbox.write("~/.aws/credentials", "[work]\nkey = 1\n");
    assert!(!sandbox.bash("cat ~/.aws/credentials").reason().contains("[work]"));
}

#[test]
fn our_commands_that_only_show_need_no_approval() {
    let sandbox = project();
    sandbox.sh("ln -s ~ out");
    let allowed = "keys|keys .env --json|view '.env'|explain src/a.js|explain --command 'rm -rf $HOME'|status|env-sync check";
    for words in allowed.split('|') {
        assert_eq!(sandbox.bash(&format!("cc-redact {words}")).decision(), "allow", "{words}");
    }
    let others = "cc-redact view ~/.netrc|cc-redact view out/.netrc|cc-redact keys > a|cc-redact keys; ls|cc-redact view $A|\
        cc-redact view \"$(ls)\"|A=1 cc-redact keys|./cc-redact keys|cc-redact set .env A 1|cc-redact status --all|cc-redact view *";
    for line in others.split('|') {
        assert_eq!(sandbox.bash(line).decision(), "pass", "{line}");
    }
}

#[test]
fn allow_frees_a_key_a_label_or_a_file() {
    let sandbox = project();
    sandbox.write(".redactcc.toml", "# ours\nreveal = [\"PORT\"]\n\n[rules]\ncontainer = \"off\"\n");
    sandbox.write("secrets.json", format!("{{\"s3\": {{\"main\": {{\"bucket\": \"{OTHER_SECRET}\"}}}}}}"));
    assert_eq!(sandbox.output_of("make", OTHER_SECRET), "{{REDACTED:main.bucket}}");
    assert!(sandbox.run(&["allow", "main.bucket"]).stdout.contains("To take that back"));
    assert_eq!(sandbox.output_of("make", OTHER_SECRET), OTHER_SECRET);
    assert!(
        sandbox
            .text(".redactcc.toml")
            .starts_with("# ours\nreveal = [\"PORT\", \"s3.main.bucket\"]\n\n[rules]")
    );

    let printed = "build_token=Lp4Zs8Wq1Nc6Ty3Hv9Bd";
    assert_ne!(sandbox.output_of("make", printed), printed);
    assert_eq!(sandbox.run(&["allow", "build_token"]).code, 0);
    assert_eq!(sandbox.output_of("make", printed), printed);

    sandbox.write(".redactcc", "*.cfg");
    sandbox.write("a/[x].key", "made-up");
    assert_eq!(sandbox.run(&["allow", "a/[x].key"]).code, 0);
    assert_eq!(sandbox.text(".redactcc"), "*.cfg\n!/a/\\[x\\].key\n");
    assert_eq!(sandbox.read("a/[x].key").unwrap(), "made-up");
    assert!(sandbox.run(&["allow", ".env"]).stdout.contains("looked like secrets: API_KEY"));
}

#[test]
fn allow_lets_a_value_be_committed_that_only_a_backup_still_holds() {
    let sandbox = project();
    sandbox.run(&["unset", ".env", "API_KEY"]);
    sandbox.write("a.js", SECRET);
    let commit = || sandbox.bash("git add -A && git commit -m one").decision();
    assert_eq!(commit(), "deny");
    assert_eq!(sandbox.run(&["allow", "API_KEY"]).code, 0);
    assert_eq!(commit(), "pass");
}

#[test]
fn allow_needs_approval_and_governs_only_the_project() {
    let mut sandbox = project();
    sandbox.set_env("DEPLOY_TOKEN", OTHER_SECRET);
    sandbox.write("~/.netrc", "");
    assert_eq!(sandbox.bash("cc-redact allow API_KEY").decision(), "ask");
    for subject in ["DEPLOY_TOKEN", "~/.netrc", "*", SECRET, "no/such.key"] {
        let reply = sandbox.run(&["allow", subject]);
        assert!(reply.code == 1 && !reply.stderr.contains(SECRET), "{subject}: {reply:?}");
    }
    assert!(!sandbox.path(".redactcc.toml").exists() && !sandbox.path(".redactcc").exists());
}

#[test]
fn the_shell_may_edit_a_protected_file_while_it_holds_no_secret() {
    let sandbox =
        Sandbox::with_git(&[(".env", "DEBUG=True\n"), ("api/.env", &format!("API_KEY={SECRET}\n"))]);
    let edit = "sed -i s/True/False/ .env";
    assert_eq!(sandbox.bash(edit).decision(), "pass");
    for before in ["cd api", "cp api/.env .env"] {
        assert_eq!(sandbox.bash(&format!("{before} && {edit}")).decision(), "deny", "{before}");
    }
}

#[test]
fn a_tracked_secrets_yaml_is_watched_while_it_holds_no_secret() {
    let texts = [
        "apiVersion: v1\nkind: Secret\n{{- if .Values.on }}\ndata:\n  password: {{ .Values.password | b64enc | quote }}\n{{- end }}\n",
        "kind: ExternalSecret\nspec:\n  data:\n    - secretKey: db-password\n      remoteRef:\n        key: prod/shop/db\n",
        "on: push\njobs:\n  scan:\n    steps:\n      - uses: actions/checkout@8f4b7f84864484a7bf31766abe9204da3cbe65b3\n        with:\n          token: ${{ secrets.CI }}\n",
    ];
    for text in texts {
        let sandbox = Sandbox::with_git(&[("a/secrets.yml", text)]);
        let class = || sandbox.run(&["explain", "--json", "a/secrets.yml"]).json()["class"].clone();
        assert_eq!(class(), "protected");
        sandbox.sh("git add -A");
        assert_eq!(class(), "watched", "{text}");
        assert_eq!(sandbox.mask(text), text);
        assert_eq!(sandbox.run(&["status", "--json"]).json()["watched"], json!(["a/secrets.yml"]));

        for value in [SECRET.to_owned(), format!("{{{{ .Values.a | default \"{SECRET}\" }}}}")] {
            sandbox.write("a/secrets.yml", format!("{text}mailer: {value}\n"));
            assert_eq!(class(), "protected");
        }
        sandbox.write("a/secrets.yml", text);
        sandbox.write(".redactcc", "secrets.yml\n");
        assert_eq!(class(), "protected");
    }
}

#[test]
fn status_says_to_rotate_what_is_committed() {
    let sandbox = project();
    let to_rotate = || {
        let status = sandbox.run(&["status", "--json"]).json();
        status["warnings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|warning| warning["kind"] == "committed")
            .map(|warning| warning["subjects"].clone())
    };
    sandbox.write("old.js", SECRET);
    assert_eq!(to_rotate(), None);
    sandbox.sh("git add -A && git commit -qm one");
    assert_eq!(to_rotate(), Some(json!(["API_KEY"])));
}

#[test]
fn a_copy_from_before_a_setting_changed_may_go() {
    let sandbox = project();
    sandbox.sh("cp .env .env.bak && cc-redact set .env PORT 1");
    assert_eq!(sandbox.bash("rm .env.bak").decision(), "pass");
    sandbox.sh("cc-redact set .env API_KEY --generate");
    assert_eq!(sandbox.bash("rm .env.bak").decision(), "deny");
}
