//! The mod as `install` writes it. Its source lies in `shipped/`, which is also the marketplace's plugin.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::version;
use crate::app::store::files;

const SOURCES: [&str; 11] = [
    include_str!("shipped/hooks/bridge.js"),
    include_str!("shipped/hooks/checked.js"),
    include_str!("shipped/hooks/opening.js"),
    include_str!("shipped/hooks/standby.js"),
    include_str!("shipped/hooks/masking.js"),
    include_str!("shipped/hooks/files.js"),
    include_str!("shipped/hooks/context.js"),
    include_str!("shipped/hooks/env-set.js"),
    include_str!("shipped/hooks/env-sync.js"),
    include_str!("shipped/hooks/overview.js"),
    include_str!("shipped/hooks/register.js"),
];
const MODULE: &str = "hooks/register.js";
const HOOKS: &str = "hooks/hooks.json";
/// The client loads nothing without it, so it is written last and removed first.
const MANIFEST: &str = ".claude-plugin/plugin.json";
/// The client makes this for the mod, which leaves it empty.
const DATA_FOLDER: &str = "plugins/data/cc-redact-skills-dir";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Missing,
    /// From another release, for a program at another path, or changed by hand.
    Outdated,
    Current,
}

/// The client loads a mod from here with no flag.
pub fn folder(config_dir: &Path) -> PathBuf {
    config_dir.join("skills/cc-redact")
}

/// Writes the mod, which will run the program at this absolute path.
pub fn install(config_dir: &Path, program: &Path) -> Result<()> {
    for (name, text) in contents(program)? {
        let path = folder(config_dir).join(name);
        // A running client reloads the mod when one of its files is saved.
        if !holds(&path, &text) {
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| files::write_atomic(&path, text.as_bytes(), 0o644))
                .with_context(|| format!("can't write {}", path.display()))?;
        }
    }
    Ok(())
}

/// Removes the mod's own files, and the folders that this leaves empty. True if there were any.
pub fn uninstall(config_dir: &Path) -> Result<bool> {
    let folder = folder(config_dir);
    let mut removed = false;
    for name in [MANIFEST, HOOKS, MODULE] {
        let path = folder.join(name);
        match fs::remove_file(&path) {
            Ok(()) => removed = true,
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error).with_context(|| format!("can't remove {}", path.display())),
        }
    }
    if removed {
        let own = [folder.join("hooks"), folder.join(".claude-plugin"), folder.clone()];
        for emptied in own.into_iter().chain([DATA_FOLDER, "skills"].map(|name| config_dir.join(name))) {
            // Fails where the user keeps something else, as it should.
            let _ = fs::remove_dir(emptied);
        }
    }
    Ok(removed)
}

pub fn state(config_dir: &Path, program: &Path) -> State {
    let folder = folder(config_dir);
    if !folder.join(MANIFEST).exists() {
        return State::Missing;
    }
    let is_current =
        contents(program).is_ok_and(|files| files.iter().all(|(name, text)| holds(&folder.join(name), text)));
    if is_current { State::Current } else { State::Outdated }
}

/// Each file's name and text, in the order of writing.
fn contents(program: &Path) -> Result<[(&'static str, String); 3]> {
    let program = program.to_str().context("the client can't run a program whose path isn't UTF-8")?;
    let manifest = include_str!("shipped/.claude-plugin/plugin.json");
    let hooks = json!({ "modules": ["./register.js"] });
    Ok([(MODULE, module(program)), (HOOKS, format!("{hooks:#}\n")), (MANIFEST, manifest.to_owned())])
}

/// The sources as one file: older clients refuse a mod that passes `$` across an import, and an
/// upgrade replaces one file at one stroke.
fn module(program: &str) -> String {
    let mut module =
        format!("const PROGRAM = {};\nconst NEEDED_CLIENT = {};\n", json!(program), json!(version::NEEDED));
    for source in SOURCES {
        module.push('\n');
        module.extend(source.split_inclusive('\n').filter(|line| !line.starts_with("import ")));
    }
    module
}

fn holds(path: &Path, text: &str) -> bool {
    files::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::app::agents::claude::settings::hooks::Launcher;
    use crate::app::agents::hook_file::Hooks;

    #[test]
    fn the_marketplace_s_plugin_has_what_install_writes() {
        let read = |text| serde_json::from_str::<Value>(text).unwrap();
        let hooks = &read(include_str!("shipped/hooks/hooks.json"))["hooks"];
        let groups = Launcher::Lookup.groups();
        assert_eq!(hooks.as_object().unwrap().len(), groups.len());
        for group in groups {
            let mut written = json!(group.hooks[0]);
            written["command"] = r#"exec sh "${CLAUDE_PLUGIN_ROOT}/bin/cc-redact" --as-hook"#.into();
            assert_eq!(hooks[group.event], json!([{ "hooks": [written] }]));
        }
        assert_eq!(
            read(include_str!("shipped/.claude-plugin/plugin.json"))["version"],
            env!("CARGO_PKG_VERSION")
        );
        assert!(
            include_str!("shipped/hooks/program.js")
                .contains(&format!("NEEDED_CLIENT = {};", json!(version::NEEDED)))
        );
    }

    #[test]
    fn the_state_follows_the_files() {
        let config = tempfile::tempdir().unwrap();
        let (config, program) = (config.path(), Path::new("/opt/cc-redact"));
        assert_eq!(state(config, program), State::Missing);

        install(config, program).unwrap();
        assert_eq!(state(config, program), State::Current);
        assert_eq!(state(config, Path::new("/moved/cc-redact")), State::Outdated);

        fs::write(folder(config).join(MODULE), "").unwrap();
        assert_eq!(state(config, program), State::Outdated);
        install(config, program).unwrap();
        assert_eq!(state(config, program), State::Current);

        assert!(uninstall(config).unwrap());
        assert_eq!(fs::read_dir(config).unwrap().count(), 0);
        assert!(!uninstall(config).unwrap());
    }

    #[test]
    fn uninstall_leaves_the_users_files() {
        let config = tempfile::tempdir().unwrap();
        install(config.path(), Path::new("/opt/cc-redact")).unwrap();
        let own = folder(config.path()).join("SKILL.md");
        fs::write(&own, "mine").unwrap();

        uninstall(config.path()).unwrap();

        assert_eq!(fs::read_to_string(own).unwrap(), "mine");
        assert_eq!(fs::read_dir(folder(config.path())).unwrap().count(), 1);
    }
}
