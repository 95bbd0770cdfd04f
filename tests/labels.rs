//! Secrets that no known file holds, and that a label or the file of a printed line gives away.

mod support;

use serde_json::json;
use support::{OTHER_SECRET, SECRET, Sandbox};

/// What the model would get of a Read, after the hook and after the mod, which sees the text without its path.
fn read(sandbox: &Sandbox, name: &str) -> String {
    let text = sandbox.read(name).unwrap();
    let call = json!({"tool_name": "Read", "tool_input": {"file_path": sandbox.path(name)}, "tool_response": {"content": text}});
    let changed = sandbox.event("PostToolUse", call).specific("updatedToolOutput");
    let text = changed["content"].as_str().unwrap_or(&text);
    let again = sandbox.event("ModOutgoing", json!({"texts": [text]})).json();
    again["changed"]["0"].as_str().unwrap_or(text).to_owned()
}

fn sent(sandbox: &Sandbox, command: &str) -> String {
    sandbox.output_of(command, &sandbox.sh(command))
}

#[test]
fn a_labelled_secret_is_masked_under_its_labels_name() {
    let (sandbox, text) =
        (Sandbox::new(&[]), format!(r#"{{"access_token":"{SECRET}","id":"{OTHER_SECRET}"}}"#));
    let expected = text.replace(SECRET, "{{REDACTED:access_token}}");
    assert_eq!(sandbox.mask(&text), expected);
    assert_eq!(sandbox.output_of("./login.sh", &text), expected);
}

#[test]
fn no_label_is_parted_from_its_value_between_two_windows_of_a_stream() {
    // Most of a record lies between its label and its value, and so do the windows' edges.
    let record = |value: &str| format!("- name: API_TOKEN\n  note: {}\n  value: {value}\n", "x".repeat(300));
    let masked = Sandbox::new(&[]).mask(&record(SECRET).repeat(3_000));
    assert!(masked == record("{{REDACTED:API_TOKEN}}").repeat(3_000));
}

#[test]
fn a_known_weak_password_is_masked_after_any_password_key() {
    let sandbox = Sandbox::new(&[(".env", "DB_PASSWORD=sunny\nADMIN_PASSWORD=password\n")]);
    for text in ["host=db password=sunny", "'pwd' => 'sunny'", "mysql -psunny", "redis://ann:sunny@cache"] {
        assert_eq!(sandbox.mask(text), text.replace("sunny", "{{REDACTED:DB_PASSWORD}}"));
    }
    let kept = "weather=sunny login(password=password)";
    assert_eq!(sandbox.mask(kept), kept);
}

#[test]
fn a_sample_is_left_alone_unless_git_ignores_its_file() {
    let (sample, real) = (format!("token = '{SECRET}'\n"), format!("token = '{OTHER_SECRET}'\n"));
    let large = format!("{sample}{}", "# filler\n".repeat(5000));
    for (name, text) in [("tests/login.py", &sample), ("README.md", &sample), ("tests/large.py", &large)] {
        assert_eq!(&read(&Sandbox::with_git(&[(name, text)]), name), text);
    }
    let sandbox =
        Sandbox::with_git(&[(".gitignore", "NOTES.md\n"), ("NOTES.md", &real), ("src/login.py", &real)]);
    for name in ["NOTES.md", "src/login.py"] {
        assert_eq!(read(&sandbox, name), "token = '{{REDACTED:token}}'\n");
    }
}

#[test]
fn a_sample_is_left_alone_by_the_path_that_a_command_names_or_prints() {
    let (sample, real) = (format!("token = '{SECRET}'\nend\n"), format!("token = '{OTHER_SECRET}'\n"));
    for command in [
        "grep -rn token tests src",
        "grep -rn -B1 'end\\|token = .[^X]' .",
        "git grep token HEAD",
        "git grep -n --heading token",
        "git show",
        "head tests/* src/*",
        "cat tests/*.py src/login.py",
        "cd tests && sed -n 1p login-flow.py ../src/login.py",
    ] {
        let sandbox = Sandbox::with_git(&[("tests/login-flow.py", &sample), ("src/login.py", &real)]);
        sandbox.sh("git add -A && git commit -qm one");
        let sent = sent(&sandbox, command);
        assert!(sent.contains(SECRET) && !sent.contains(OTHER_SECRET), "{command}: {sent}");
    }
}

#[test]
fn what_a_test_prints_or_a_known_secret_in_it_is_no_sample() {
    let test = format!("token = '{SECRET}'\n");
    let sandbox = Sandbox::with_git(&[("tests/login.py", &test), (".env", &format!("API_KEY={SECRET}\n"))]);
    assert_eq!(read(&sandbox, "tests/login.py"), "token = '{{REDACTED:API_KEY}}'\n");
    let printed = format!("tests/login.py:3: token={OTHER_SECRET}");
    assert!(!sandbox.output_of("pytest tests/login.py", &printed).contains(OTHER_SECRET));
}

#[test]
fn lines_that_a_search_prints_from_a_secret_file_are_its_entries() {
    let sandbox = Sandbox::new(&[]);
    for printed in [
        "../api/.env:1:SIGNER=<S>\n../api/.env:2:PORT=3000\n",
        "/srv/my-api/.env.local-1-SIGNER=<S>\n/srv/my-api/.env.local:2:PORT=3000\n",
        "../api/.env:SIGNER=<S>\n",
        "../api/.env\n1:SIGNER=<S>\n\n../api/main.py\n4:BUILD=<O>\n",
        "==> ../api/.env <==\nSIGNER=<S>\n\n==> ../api/main.py <==\nBUILD=<O>\n",
        "../api/secrets.yaml:4:  signer: <S>\n../api/main.py:4:BUILD=<O>\n",
    ] {
        let printed = printed.replace("<S>", SECRET).replace("<O>", OTHER_SECRET);
        let sent = sandbox.output_of("./search.sh", &printed).replace("REDACTED:signer", "REDACTED:SIGNER");
        assert_eq!(sent, printed.replace(SECRET, "{{REDACTED:SIGNER}}"));
    }
}

#[test]
fn a_deleted_secret_file_does_not_come_back_through_git() {
    let sandbox = Sandbox::with_git(&[("old/.env", &format!("PORT=3000\nSIGNER={SECRET}\n"))]);
    sandbox.sh(&format!(
        "git add -Af && git commit -qm one && printf 'PORT=3000\\nSIGNER={OTHER_SECRET}\\n' > old/.env
        git commit -qam two && git rm -q old/.env && git commit -qm three"
    ));
    for command in [
        "git grep = HEAD~1 HEAD~2",
        "git show HEAD~1:old/.env",
        "git cat-file -p HEAD~2:old/.env",
        "git blame HEAD~1 -- old/.env",
        "git blame --porcelain HEAD~1 -- old/.env",
        "git log -p --word-diff",
        "git show HEAD~1 --word-diff",
        "git show HEAD~1 --word-diff=porcelain",
        "git show HEAD~1 --color-words",
    ] {
        let sent = sent(&sandbox, command);
        assert!(
            !sent.contains(SECRET) && !sent.contains(OTHER_SECRET) && sent.contains("PORT=3000"),
            "{command}: {sent}"
        );
    }
}

#[test]
fn a_public_value_or_a_dummy_in_a_secret_file_is_hidden_only_in_its_view() {
    let env =
        format!("VITE_MAPS_KEY={SECRET}\nPLAN=price_{OTHER_SECRET}\nJWT_SECRET=test-secret-do-not-use\n");
    let sandbox = Sandbox::new(&[(".env", &env)]);
    assert_eq!(sandbox.mask(&env), env);
    let view = sandbox.read(".env").unwrap();
    assert!([SECRET, OTHER_SECRET, "do-not-use"].iter().all(|value| !view.contains(value)), "{view}");
}
