//! Managed settings, which the client reads from `/etc`. It gets a private view of that folder, and the real one stays
//! as it is.

#![cfg(target_os = "linux")]

use cc_redact::doctor::sample::env_file;
use cc_redact::doctor::{Scene, Step};
use serde_json::{Value, json};

use crate::plugin::{add_plugin, add_program, assert_guarded, run, scene, status};
use crate::standby::installed;

const ROLLOUT: &str = include_str!("../../examples/settings/managed.json");

fn managed(scene: &Scene, file: &str, settings: &Value) {
    scene.write(&format!("~/etc/claude-code/{file}"), settings.to_string()).unwrap();
}

#[test]
#[ignore = "needs a private mount namespace"]
fn the_documented_rollout_outlasts_every_lock_and_the_users_settings() {
    let Some(scene) = scene() else { return };
    add_program(&scene);
    let mut settings: Value =
        serde_json::from_str(&ROLLOUT.replace("/opt/cc-redact", scene.path("~/market").to_str().unwrap()))
            .unwrap();
    settings["allowManagedHooksOnly"] = true.into();
    settings["strictPluginOnlyCustomization"] = true.into();
    settings["strictKnownMarketplaces"] = json!([settings["extraKnownMarketplaces"]["cc-redact"]["source"]]);
    managed(&scene, "managed-settings.d/cc-redact.json", &settings);
    let own = json!({"disableAllHooks": true, "enabledPlugins": {"cc-redact@cc-redact": false}});
    scene.write("~/.claude/settings.json", own.to_string()).unwrap();

    assert_guarded(&scene);

    let found = status(&scene);
    assert!(
        found["hooks"]["state"] == "installed"
            && found["mod"]["state"] == "installed"
            && found["limit"].is_null(),
        "{found}"
    );
}

#[test]
#[ignore = "needs a private mount namespace"]
fn status_says_of_each_lock_what_the_client_does() {
    let locks = [
        json!({"allowManagedHooksOnly": true}),
        json!({"strictPluginOnlyCustomization": true}),
        json!({"strictPluginOnlyCustomization": ["skills"]}),
        json!({"strictKnownMarketplaces": []}),
        json!({"strictKnownMarketplaces": [{"source": "skills-dir"}]}),
        json!({"blockedMarketplaces": [{"source": "skills-dir"}]}),
    ];
    for (lock, as_plugin) in locks.iter().flat_map(|lock| [(lock, false), (lock, true)]) {
        let Some(scene) = (if as_plugin { scene() } else { installed(|_| {}) }) else { return };
        if as_plugin {
            add_program(&scene);
            add_plugin(&scene);
        }
        managed(&scene, "managed-settings.d/50-lock.json", lock);

        let run = run(&scene, [Step::bash("echo mod=$CC_REDACT_MOD"), Step::read(".env")]);

        let (found, has_mod, has_hooks) =
            (status(&scene), run.results[0].text == "mod=1", run.results[1].text.contains("{{REDACTED}}"));
        assert_eq!(
            [&found["mod"], &found["hooks"]].map(|part| part["state"] == "installed"),
            [has_mod, has_hooks],
            "{lock} {found}"
        );
        let name = lock.as_object().unwrap().keys().next().unwrap();
        assert_eq!(found["warnings"].to_string().contains(name), !has_mod, "{lock} {found}");
        let notice = if has_mod { "under managed settings" } else { name };
        assert_eq!(run.output.contains(notice), has_hooks, "{lock} {}", run.output);
    }
}

#[test]
#[ignore = "needs a private mount namespace"]
fn the_mod_stands_in_under_managed_settings_too() {
    let Some(scene) = installed(|settings| settings["model"] = 5.into()) else { return };
    managed(&scene, "managed-settings.json", &json!({"cleanupPeriodDays": 30}));

    let run = run(&scene, [Step::read(".env"), Step::bash("rm .env"), Step::bash("echo done")]);

    assert!(
        run.results[0].text.contains("API_TOKEN={{REDACTED}}") && run.results[2].text == "done",
        "{}",
        run.seen()
    );
    assert_eq!(scene.read(".env").unwrap(), env_file());
}
