//! The names that more than one part of the program goes by, each listed once, with spaces between.

/// Other people's code, which a package manager fetches again.
pub const DEPENDENCY_FOLDERS: &str =
    "node_modules bower_components site-packages .venv venv .tox .nox .pnpm-store Pods .terraform";
pub const BUILD_FOLDERS: &str = "target dist build _build obj";
pub const CACHE_FOLDERS: &str = "__pycache__ .mypy_cache .cache .next .nuxt .svelte-kit .turbo .gradle";

/// What marks a file as a template, in the order of preference.
pub const TEMPLATE_MARKS: [&str; 4] = ["example", "sample", "dist", "template"];

// The usual extensions of source files.
pub const JAVASCRIPT: &str = "js jsx mjs cjs ts tsx mts cts";
pub const COMPONENTS: &str = "vue svelte";
pub const PYTHON: &str = "py pyi";
pub const JVM: &str = "java kt";
pub const SOURCE: [&str; 5] = [JAVASCRIPT, COMPONENTS, PYTHON, JVM, "rb go rs swift cs c h cpp dart ex php"];

pub fn is_in(lists: &[&str], name: &str) -> bool {
    lists
        .iter()
        .any(|list| list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == name.as_bytes()))
}
