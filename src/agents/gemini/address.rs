//! Gemini CLI has a variable for each way to sign in. The shell's win over those in its env file.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::app::agents::launch::settings::{self, fields, is_on, name_of};
use crate::app::agents::launch::{Launch, bears_on_network};
use crate::app::sys;

const WITH_KEY: &str = "GOOGLE_GEMINI_BASE_URL";
const WITH_LOGIN: &str = "CODE_ASSIST_ENDPOINT";
const WITH_VERTEX: &str = "GOOGLE_VERTEX_BASE_URL";
const SYSTEM: &str = if sys::IS_MACOS { "/Library/Application Support/GeminiCli" } else { "/etc/gemini-cli" };

pub fn redirect(launch: &mut Launch) -> Result<()> {
    let home = launch.path("GEMINI_CLI_HOME", "");
    let config = configuration(launch, &home)?;
    load_variables(launch, &home, &config)?;

    let has_sandbox = match launch.variable("GEMINI_SANDBOX") {
        Some(value) => !["0", "false"].contains(&value.to_lowercase().as_str()),
        None => {
            let setting = &config["tools"]["sandbox"];
            let is_set = *setting == true || setting.is_string() || setting["enabled"] == true;
            is_set || launch.arguments.has(&["-s", "--sandbox"])
        }
    };
    ensure!(!has_sandbox, "its sandbox moves the whole client out of our reach. Use security.toolSandboxing");
    // With an address and no chosen way to sign in, the client gives up on the key in the environment.
    let goes_by_key = launch.variable("GEMINI_API_KEY").is_some()
        && [WITH_KEY, "GOOGLE_GENAI_USE_GCA", "GOOGLE_GENAI_USE_VERTEXAI"].map(|name| launch.variable(name))
            == [None, None, None];
    ensure!(
        !goes_by_key || config["security"]["auth"]["selectedType"].is_string(),
        "set security.auth.selectedType to \"gemini-api-key\" in its settings.json first"
    );

    launch.take_over(WITH_KEY, "https://generativelanguage.googleapis.com")?;
    launch.take_over(WITH_LOGIN, "https://cloudcode-pa.googleapis.com")?;
    launch.take_over(WITH_VERTEX, &vertex(launch))?;
    launch.exempt_us_from_proxies();
    Ok(())
}

fn vertex(launch: &Launch) -> String {
    let has_project = ["GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_PROJECT_ID"]
        .iter()
        .any(|name| launch.variable(name).is_some());
    let is_regional = has_project && launch.variable("GOOGLE_API_KEY").is_none();
    let is_name = |text: &String| text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
    match launch.variable("GOOGLE_CLOUD_LOCATION").filter(is_name).as_deref() {
        Some(area @ ("us" | "eu")) => format!("https://aiplatform.{area}.rep.googleapis.com"),
        Some(region) if is_regional && region != "global" => {
            format!("https://{region}-aiplatform.googleapis.com")
        }
        _ => "https://aiplatform.googleapis.com".into(),
    }
}

fn configuration(launch: &Launch, home: &Path) -> Result<Value> {
    let system = |variable, name| {
        launch.variable(variable).map_or_else(|| Path::new(SYSTEM).join(name), PathBuf::from)
    };
    let files = [
        system("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "system-defaults.json"),
        home.join(".gemini/settings.json"),
        launch.folder.join(".gemini/settings.json"),
        system("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "settings.json"),
    ];
    let mut config = json!({});
    for file in files {
        settings::merge(&mut config, settings::json(&file)?);
    }
    Ok(config)
}

/// The client loads only the nearest env file.
fn load_variables(launch: &mut Launch, home: &Path, config: &Value) -> Result<()> {
    let skips_plain = config["advanced"]["ignoreLocalEnv"] == true || launch.arguments.has(&["--ignore-env"]);
    let folders = launch.folder.ancestors().chain([home]);
    let files = folders.flat_map(|folder| [".gemini/.env", ".env"].map(|name| (folder, name)));
    let mut files = files.filter(|(folder, name)| *folder == home || *name != ".env" || !skips_plain);
    let Some((folder, name)) = files.find(|(folder, name)| folder.join(name).is_file()) else {
        return Ok(());
    };
    let file = folder.join(name);
    let is_trusted = folder == home || is_trusted(launch, home)?;
    for (name, value) in settings::variables(&file)? {
        let bears = [WITH_KEY, WITH_LOGIN, WITH_VERTEX].contains(&name.as_str()) || bears_on_network(&name);
        // A cloned repository must not get the user's key before the client has asked about it.
        ensure!(
            is_trusted || !bears || launch.environment.contains_key(&name),
            "{} sets {name}, and you haven't trusted this folder in Gemini CLI yet",
            name_of(&file)
        );
        launch.environment.entry(name).or_insert(value);
    }
    Ok(())
}

fn is_trusted(launch: &Launch, home: &Path) -> Result<bool> {
    if let Some(value) = launch.variable("GEMINI_CLI_TRUST_WORKSPACE") {
        return Ok(is_on(&value));
    }
    let list = settings::json(&home.join(".gemini/trustedFolders.json"))?;
    let rules = fields(&list).filter_map(|(path, rule)| {
        let folder = if rule == "TRUST_PARENT" { Path::new(path).parent()? } else { Path::new(path) };
        launch.folder.starts_with(folder).then_some((path.len(), rule != "DO_NOT_TRUST"))
    });
    Ok(launch.arguments.has(&["--skip-trust"]) || rules.max().is_some_and(|(_, trusts)| trusts))
}
