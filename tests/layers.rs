//! Holds the shape of the source: imports run one way, and systems and clients each have their place.

use std::fs;
use std::path::Path;

/// A module may import only those after it.
const ORDER: &str = "compat cli doctor wire leaks agents dispatch guard opening outgoing env_sync entries secrets outcome \
    event policy shell store places git paths names message sys";

/// Each file's name, top module and code, without comments and unit tests.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let files =
        files.filter(|file| file.extension().is_some_and(|end| end == "rs") && !file.ends_with("tests.rs"));
    let source = |file: &Path| {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        let text = fs::read_to_string(file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        (name.clone(), name.split(['/', '.']).next().unwrap().to_owned(), code)
    };
    files.map(|file| source(&file)).filter(|(_, module, _)| module != "lib" && module != "main").collect()
}

/// The modules that the path after `crate::app::` names: one, or a list in braces.
fn modules_in(path: &str) -> Vec<&str> {
    let is_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
    match path.strip_prefix('{') {
        Some(list) => list
            .split('}')
            .next()
            .unwrap()
            .split(',')
            .filter_map(|item| item.trim().split(is_break).next())
            .collect(),
        None => path.split(is_break).take(1).collect(),
    }
}

#[test]
fn imports_run_one_way() {
    let rank = |module: &str| ORDER.split_whitespace().position(|name| name == module);
    for (file, module, code) in sources().iter().filter(|(_, module, _)| module != "compat") {
        let own = rank(module).unwrap_or_else(|| panic!("{module} has no place in the order"));
        assert!(file.contains('/') || !code.contains("super::"), "{file} goes round the check by `super`");
        for path in code.split("crate::").skip(1) {
            let path = path.strip_prefix("app::").unwrap_or_else(|| panic!("{file} uses a released alias"));
            for imported in modules_in(path).into_iter().filter(|name| !name.is_empty()) {
                assert!(rank(imported) >= Some(own), "{file} imports {imported}, which lies above it");
            }
        }
    }
}

#[test]
fn only_sys_knows_the_operating_system() {
    for (file, _, code) in sources().iter().filter(|(_, module, _)| module != "sys") {
        for word in ["std::os::", "rustix", "libc", "target_os", "cfg(unix"] {
            assert!(!code.contains(word), "{file} has {word}");
        }
    }
}

#[test]
fn the_core_names_no_clients_tool() {
    let core = ORDER.split_once("agents").unwrap().1;
    for (file, _, code) in
        sources().iter().filter(|(_, module, _)| core.split_whitespace().any(|name| name == module))
    {
        for word in [
            "Claude Code",
            "CLAUDE",
            "Read tool",
            "Write tool",
            "use Read",
            "se Edit",
            "old_string",
            "the mod ",
        ] {
            assert!(!code.contains(word), "{file} has {word:?}");
        }
    }
}
