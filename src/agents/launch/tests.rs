//! Which address each agent would have used. Nothing here opens a connection.

use std::fs;

use serde_json::{Value, json};

use super::*;
use crate::app::agents;

const OURS: &str = "http://127.0.0.1:1/key";

/// `line` is variables, the agent and its arguments. Files lie in `home` and in `home/project`.
fn launch(line: &str, files: &[(&str, &str)]) -> Result<Launch, String> {
    let root = tempfile::tempdir().unwrap();
    let (home, project) = (root.path().to_owned(), root.path().join("project"));
    fs::create_dir_all(project.join(".git")).unwrap();
    for (name, content) in files {
        let file = name.strip_prefix("~/").map_or(project.join(name), |name| home.join(name));
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content.replace("PROJECT", project.to_str().unwrap())).unwrap();
    }
    let words: Vec<_> = line.split(' ').collect();
    let (variables, command) = words.split_at(words.iter().position(|word| !word.contains('=')).unwrap());
    let variables = variables.iter().filter_map(|word| word.split_once('='));
    let variables = variables.map(|(name, value)| (name.into(), value.into())).collect();
    let arguments = command[1..].iter().map(Into::into).collect();
    let mut launch = Launch::new(arguments, variables, home, project, OURS.into());
    agents::named(command[0])
        .unwrap()
        .redirect(&mut launch)
        .map(|()| launch)
        .map_err(|error| format!("{error:#}"))
}

#[track_caller]
fn goes_to(line: &str, files: &[(&str, &str)], address: &str) {
    let routes = launch(line, files).unwrap().routes;
    assert!(routes.iter().any(|route| route.address == address), "{routes:?}");
}

#[track_caller]
fn is_refused(line: &str, files: &[(&str, &str)], cause: &str) {
    let error = launch(line, files).err().expect("it is refused");
    assert!(error.contains(cause), "{error}");
}

fn arguments(launch: &Launch) -> Vec<&str> {
    launch.arguments.0.iter().map(|word| word.to_str().unwrap()).collect()
}

#[test]
fn claude_goes_where_its_strongest_setting_points() {
    let env = |host: &str| json!({"env": {"ANTHROPIC_BASE_URL": format!("https://{host}.test")}}).to_string();
    let line = "ANTHROPIC_BASE_URL=https://shell.test claude -p go";
    goes_to("claude", &[], "https://api.anthropic.com");
    goes_to("ANTHROPIC_BASE_URL= claude", &[], "https://api.anthropic.com");
    goes_to(line, &[], "https://shell.test");
    let layers =
        ["~/.claude.json", "~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"];
    let texts = ["a", "b", "c", "d"].map(|host| format!("\u{feff}{}\r\n", env(host)));
    let files: Vec<_> = layers.into_iter().zip(texts.iter().map(String::as_str)).collect();
    for (count, host) in (1..).zip(["a", "b", "c", "d"]) {
        goes_to(line, &files[..count], &format!("https://{host}.test"));
    }
    goes_to(&format!("{line} --setting-sources user"), &files, "https://b.test");
    goes_to(&format!("{line} --settings={}", env("flag")), &files, "https://flag.test");
    goes_to(
        "CLAUDE_CONFIG_DIR=moved claude -p go",
        &[("moved/settings.json", &env("moved"))],
        "https://moved.test",
    );
}

#[test]
fn claude_keeps_the_users_own_settings_under_ours() {
    let own = r#"{"model": "m", "env": {"A": "1", "ANTHROPIC_BASE_URL": "https://gateway.test/team/"}}"#;
    let launch = launch("claude --settings own.json -p -- --settings", &[("own.json", own)]).unwrap();
    let ["--settings", file, "-p", "--", "--settings"] = arguments(&launch)[..] else { panic!() };
    let ours = settings::json(file.as_ref()).unwrap();
    assert_eq!((&ours["model"], &ours["env"]["A"]), (&json!("m"), &json!("1")));
    assert_eq!(ours["env"]["ANTHROPIC_BASE_URL"], format!("{OURS}/0/team/"));
    assert_eq!(
        (&ours["env"]["CLAUDE_CODE_USE_BEDROCK"], &ours["env"]["NO_PROXY"]),
        (&json!(""), &json!(LOOPBACK))
    );
}

#[test]
fn claude_is_refused_where_it_would_go_round_us() {
    let user = "~/.claude/settings.json";
    is_refused("CLAUDE_CODE_USE_BEDROCK=1 claude", &[], "CLAUDE_CODE_USE_BEDROCK");
    is_refused("ANTHROPIC_UNIX_SOCKET=s claude", &[], "ANTHROPIC_UNIX_SOCKET");
    is_refused("claude", &[(user, r#"{"env": {"CLAUDE_CODE_USE_VERTEX": 1}}"#)], "CLAUDE_CODE_USE_VERTEX");
    goes_to("CLAUDE_CODE_USE_BEDROCK=0 claude -p attach", &[], "https://api.anthropic.com");
    is_refused("claude", &[(user, "{\n\"env\": {")], "settings.json isn't valid JSON");
    let managed = ("~/.claude/remote-settings.json", r#"{"env": {"ANTHROPIC_BASE_URL": "https://a.test"}}"#);
    is_refused("claude", &[managed], "nothing overrides that");
    is_refused("claude --bg go", &[], "`--bg`");
    is_refused("claude attach 1", &[], "`attach`");
    is_refused(
        "claude --settings s.json",
        &[("s.json", r#"{"permissions": {"deny": ["Read(/a)"]}}"#)],
        "whole path",
    );
    is_refused("claude --settings missing.json", &[], "doesn't exist");
}

#[test]
fn a_bad_address_is_named_and_not_quoted() {
    for address in ["gateway.test", "ftp://gateway.test", "https://", "https://me:word@gateway.test"] {
        let error = launch(&format!("ANTHROPIC_BASE_URL={address} claude"), &[]).err().unwrap();
        assert!(error.starts_with("ANTHROPIC_BASE_URL") && !error.contains("gateway"), "{error}");
    }
}

#[test]
fn the_agent_reaches_us_past_the_users_proxy() {
    for (given, expected) in [("", "127.0.0.1"), (".corp", ".corp,127.0.0.1"), ("*", "*")] {
        let overrides = launch(&format!("no_proxy={given} claude"), &[]).unwrap().overrides;
        assert_eq!([&overrides["NO_PROXY"], &overrides["no_proxy"]], [expected; 2]);
    }
}

const CODEX: (&str, &str) = (
    "~/.codex/config.toml",
    "model_provider = 'a'\n[model_providers.a]\nbase_url = 'https://a.test/v1/'\n\
     [model_providers.b]\nbase_url = 'https://b.test'\n[model_providers.c.aws]\nregion = 'r'\n",
);

#[test]
fn codex_gets_an_address_for_each_provider() {
    let plain = launch("codex", &[]).unwrap();
    let login = Some(("chatgpt-account-id", "https://chatgpt.com/backend-api/codex"));
    assert_eq!(plain.routes, [Route { address: "https://api.openai.com/v1".into(), by_header: login }]);

    let launch = launch("codex exec -cmodel_provider=b -- go", &[CODEX]).unwrap();
    let expected = format!(
        "exec -cmodel_provider=b -c model_provider=\"b\" -c openai_base_url=\"{OURS}/0\" \
         -c model_providers.a.base_url=\"{OURS}/1\" -c model_providers.b.base_url=\"{OURS}/2\" -- go"
    );
    assert_eq!(arguments(&launch).join(" "), expected);
    assert_eq!(
        [&launch.routes[1].address, &launch.routes[2].address],
        ["https://a.test/v1", "https://b.test"]
    );
}

#[test]
fn codex_follows_profiles_and_options() {
    let profile = ("~/.codex/work.config.toml", "model_providers.a = { base_url = 'https://work.test' }");
    goes_to("codex -p work", &[CODEX, profile], "https://work.test");
    goes_to("codex --config openai_base_url=\"https://c.test\"", &[], "https://c.test");
    goes_to("codex -c model_providers.n={base_url='https://n.test'}", &[], "https://n.test");
    assert_eq!(launch("codex exec --ignore-user-config", &[CODEX]).unwrap().routes.len(), 1);
    assert!(launch("codex -C api", &[]).unwrap().folder.ends_with("project/api"));
    for provider in ["c", "amazon-bedrock", "ollama"] {
        is_refused(
            &format!("codex -c model_provider={provider}"),
            &[CODEX],
            &format!("the provider {provider} "),
        );
    }
    is_refused("codex --oss", &[], "--oss");
    is_refused("codex --remote ws://a.test", &[], "`--remote`");
    is_refused("codex", &[(CODEX.0, "model =")], "isn't valid TOML");
    is_refused("codex", &[("~/.codex/.env", "NO_PROXY=.corp")], "lacks 127.0.0.1");
}

#[test]
fn gemini_gets_an_address_for_each_way_to_sign_in() {
    for host in ["generativelanguage", "cloudcode-pa", "aiplatform"] {
        goes_to("gemini", &[], &format!("https://{host}.googleapis.com"));
    }
    let region = "GOOGLE_CLOUD_PROJECT=p GOOGLE_CLOUD_LOCATION=asia-east1 gemini";
    goes_to(region, &[], "https://asia-east1-aiplatform.googleapis.com");
    goes_to(&format!("GOOGLE_API_KEY=k {region}"), &[], "https://aiplatform.googleapis.com");
    goes_to("GOOGLE_CLOUD_LOCATION=eu gemini", &[], "https://aiplatform.eu.rep.googleapis.com");
    is_refused("gemini -s", &[], "sandbox");
    is_refused(
        "gemini",
        &[(".gemini/settings.json", "// mine\n{\"tools\": {\"sandbox\": \"docker\"}}")],
        "sandbox",
    );
    is_refused("GEMINI_API_KEY=k gemini", &[], "selectedType");
}

#[test]
fn gemini_loads_the_nearest_env_file_of_a_trusted_folder() {
    let user = ("~/.gemini/.env", "export GOOGLE_GEMINI_BASE_URL='https://user.test'\r\n");
    let project = (".env", "GOOGLE_GEMINI_BASE_URL=https://project.test\n");
    let trust = ("~/.gemini/trustedFolders.json", r#"{"PROJECT": "TRUST_FOLDER"}"#);
    goes_to("gemini", &[user], "https://user.test");
    goes_to("gemini", &[user, (".env", "A=1")], "https://generativelanguage.googleapis.com");
    goes_to("gemini", &[user, project, trust], "https://project.test");
    goes_to("gemini --ignore-env", &[user, project], "https://user.test");
    goes_to("GOOGLE_GEMINI_BASE_URL=https://shell.test gemini", &[project], "https://shell.test");
    is_refused("gemini", &[project], "haven't trusted");
}

#[test]
fn opencode_keeps_only_the_providers_that_we_stand_before() {
    let files = [
        (
            "~/.config/opencode/opencode.jsonc",
            r#"{"provider": {"mine": {"options": {"baseURL": "https://old.test"}},}}"#,
        ),
        (
            "opencode.json",
            r#"{"provider": {"mine": {"options": {"baseURL": "https://{env:HOST}/v1"}}, "other": {}}}"#,
        ),
        ("~/.local/share/opencode/auth.json", r#"{"openai": {"type": "oauth"}, "groq": {"type": "api"}}"#),
    ];
    let variables = r#"HOST=new.test OPENCODE_CONFIG_CONTENT={"share":"manual"}"#;
    let launch = launch(&format!("{variables} opencode"), &files).unwrap();
    let content: Value = launch.overrides["OPENCODE_CONFIG_CONTENT"].parse().unwrap();
    assert_eq!(
        (&content["enabled_providers"], &content["share"]),
        (&json!(["groq", "mine"]), &json!("manual"))
    );
    assert_eq!(content["provider"]["mine"]["options"]["baseURL"], format!("{OURS}/1/v1"));
    assert_eq!(
        [&launch.routes[0].address, &launch.routes[1].address],
        ["https://api.groq.com", "https://new.test"]
    );
    for provider in ["openai", "other", "amazon-bedrock"] {
        is_refused(
            &format!("{variables} opencode -m {provider}/m"),
            &files,
            &format!("the provider {provider} "),
        );
    }
    goes_to("ANTHROPIC_API_KEY=k opencode", &[], "https://api.anthropic.com");
    is_refused("opencode", &[], "a provider needs");
}

#[test]
fn copilot_needs_a_provider_of_the_users_own() {
    let line = "COPILOT_PROVIDER_BASE_URL=https://mine.test/v1 copilot";
    goes_to(line, &[], "https://mine.test");
    is_refused("copilot", &[], "COPILOT_PROVIDER_BASE_URL isn't set");
    is_refused(line, &[("~/.copilot/providers.json", "{}")], "providers.json");
}
