//! The files in which a labelled value is a sample, not a secret.

use std::path::Path;

use crate::secretlike::words::{is_any, words};

const FOLDERS: &str = "test tests __tests__ spec specs e2e cypress testdata test-data test_data testing fixture \
    fixtures __fixtures__ mocks __mocks__ __snapshots__ snapshots cassettes factories seed seeds seeders doc docs \
    documentation example examples samples stories locale locales translations i18n lang";
/// The first or last word of a name without its extension: `test_login.py`, `LoginTest.java`, `login.spec.ts`.
const MARKS: &str =
    "test tests spec conftest fixture fixtures mock mocks seed seeds seeder factory factories stories";
/// The last word of a template: `.env.example`, `config.sample.json`.
const TEMPLATES: &str = "example sample";
/// A setting such as `application-test.yml` is for a server on which tests run, and its secrets are real.
const SETTINGS: &str = "yml yaml json toml properties ini conf cfg env xml config tfvars";
const EXTENSIONS: &str = "md mdx markdown rst adoc snap po pot xlf xliff lock sum feature";

/// Whether a path inside a project is that of a test, a fixture, a seed, a doc, a template, a translation or a lock file.
pub fn is_sample_path(path: &Path) -> bool {
    let [stem, extension] =
        [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().as_encoded_bytes());
    let is_folder =
        |name: &[u8]| is_any(name, FOLDERS) || name.ends_with(b"Tests") || name.ends_with(b"Test");
    let marks = [words(stem).next(), words(stem).last()];
    let has_mark = marks.into_iter().flatten().any(|word| is_any(&stem[word], MARKS));
    path.parent().is_some_and(|folder| folder.iter().any(|name| is_folder(name.as_encoded_bytes())))
        || is_any(extension, EXTENSIONS)
        || [extension, stem.rsplit(|&byte| byte == b'.').next().unwrap_or(stem)]
            .iter()
            .any(|word| is_any(word, TEMPLATES))
        || is_any(stem, "readme changelog changes pkg-info openapi swagger")
        || (has_mark && (!is_any(extension, SETTINGS) || is_any(stem, "fixtures seed seeds")))
}
