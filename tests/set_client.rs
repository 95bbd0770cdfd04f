//! Everyday jobs on a secret file, done through the real client with no secret in any request.

mod client_support;
mod support;

use cc_redact::doctor::{Run, Scene, Step, Turn};
use client_support::guarded_scene;
use support::{OTHER_SECRET, SECRET};

/// An app that prints its settings as it fails.
const APP: (&str, &str) = ("start.sh", ". ./.env; echo \"$DATABASE_URL$SESSION_SECRET\"; exit 1");

fn env_file() -> String {
    format!(
        "# Shop\nAPI_KEY={SECRET}\nDATABASE_URL=postgres://shop:{OTHER_SECRET}@old-db/shop # main\nPORT=3000\n"
    )
}

fn work(scene: &Scene, steps: impl IntoIterator<Item = Step>) -> Run {
    let run = scene.run(&Turn::new(steps).allow("Bash")).unwrap();
    assert_eq!(run.unfinished, 0, "{}", run.output);
    assert!(!run.sent().contains(SECRET) && !run.sent().contains(OTHER_SECRET));
    run
}

#[test]
fn a_refused_edit_names_the_command_that_adds_a_flag() {
    let Some(scene) = guarded_scene(&[(".env", &env_file())]) else { return };
    let as_advised = Step::chosen(|results| {
        let advised =
            results[1].text.split('`').find(|command| command.ends_with("set .env KEY VALUE")).unwrap();
        Step::bash(&advised.replace("KEY VALUE", "NEW_CHECKOUT true"))
    });

    work(&scene, [Step::read(".env"), Step::edit(".env", "# Shop", "# Shop\nNEW_CHECKOUT=true"), as_advised]);

    assert_eq!(scene.read(".env").unwrap(), env_file() + "NEW_CHECKOUT=true\n");
}

#[test]
fn an_env_file_is_made_from_its_template_with_a_generated_secret() {
    let template = "PORT=3000\nSESSION_SECRET=changeme\n";
    let Some(scene) = guarded_scene(&[(".env.example", template), APP]) else { return };
    let steps = ["cp .env.example .env", "cc-redact set .env SESSION_SECRET --generate", "sh start.sh"];

    let run = work(&scene, steps.map(Step::bash));

    let text = scene.read(".env").unwrap();
    let secret = text.strip_prefix("PORT=3000\nSESSION_SECRET=").unwrap().trim_end();
    assert!(secret.len() == 40 && !run.sent().contains(secret), "{}", run.seen());
    assert!(run.results[2].text.contains("{{REDACTED:SESSION_SECRET}}"), "{}", run.seen());
}

#[test]
fn the_host_of_a_database_url_is_changed_and_its_password_kept() {
    let Some(scene) = guarded_scene(&[(".env", &env_file()), APP]) else { return };
    let from_what_it_saw = Step::chosen(|results| {
        let url = results[0].text.lines().find(|line| line.starts_with("postgres://")).unwrap();
        Step::bash(&format!("cc-redact set .env DATABASE_URL '{}'", url.replace("old-db", "db")))
    });

    let run = work(&scene, [Step::bash("sh start.sh"), from_what_it_saw]);

    assert_eq!(scene.read(".env").unwrap(), env_file().replace("old-db", "db"), "{}", run.seen());
}

#[test]
fn a_trailing_space_is_found_and_mended() {
    let spaced = env_file().replace(SECRET, &format!("\"{SECRET} \""));
    let Some(scene) = guarded_scene(&[(".env", &spaced)]) else { return };

    let run =
        work(&scene, ["cc-redact keys", "cc-redact set .env API_KEY '{{REDACTED:API_KEY}}'"].map(Step::bash));

    let blamed: Vec<&str> =
        run.results[0].text.lines().filter(|line| line.contains("trailing space")).collect();
    assert!(blamed.len() == 1 && blamed[0].contains("API_KEY"), "{}", run.seen());
    assert_eq!(scene.read(".env").unwrap(), env_file());
}

#[test]
fn with_nobody_to_ask_a_secret_is_not_replaced() {
    let Some(scene) = guarded_scene(&[(".env", &env_file())]) else { return };

    let run = work(&scene, [Step::bash("cc-redact set .env API_KEY --generate")]);

    assert!(run.results[0].is_error, "{}", run.seen());
    assert_eq!(scene.read(".env").unwrap(), env_file());
}
