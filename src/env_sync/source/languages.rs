//! The languages: which files are theirs, how they read a variable, and how they quote and comment.

use std::path::Path;

use super::declared::{self, Reader};
use super::syntax::{Pair, Quote, Syntax};
use crate::app::{names, paths};

/// What follows the words that start a read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `.X`, `['X']`, or a destructuring before it.
    Object,
    /// `['X']`
    Index,
    /// `['X']`, where the web server puts the request's values too.
    ServerIndex,
    /// `('X')`
    Call,
    /// `('X')`, but not as a method of something else.
    BareCall,
    /// The same in PHP, where a dot joins strings.
    PhpCall,
}

pub struct Language {
    /// Extensions, and names that have none.
    files: &'static [&'static str],
    reads: &'static [(&'static str, Form)],
    pub readers: &'static [Reader],
    pub syntax: Syntax,
}

/// Data and generated text, which can quote a read but never make one.
const INERT: &str = "json jsonl jsonc lock map snap csv tsv log patch diff svg po pot rdoc pod tex";

const SLASHES: Pair = ("//", "\n");
const STARS: Pair = ("/*", "*/");
const HASH: Pair = ("#", "\n");
const MARKUP: Pair = ("<!--", "-->");
const BRACES: &[Pair] = &[("{", "}")];
const DOLLAR_BRACES: &[Pair] = &[("${", "}")];
const PHP_HOLES: &[Pair] = &[("{$", "}"), ("{{", "}"), ("{!!", "}"), ("<?", "?>")];
const DOUBLE: Quote = Quote::new("\"", "\"");
const SINGLE: Quote = Quote::new("'", "'");
const TRIPLE: Quote = Quote::new("\"\"\"", "\"\"\"").long();
const BACKTICK: Quote = Quote::new("`", "`").long();

const C_LIKE: Syntax = Syntax {
    comments: &[SLASHES, STARS],
    quotes: &[DOUBLE, SINGLE],
    lookalikes: &[],
    has_regexes: false,
    comments_follow_space: false,
};

const JAVASCRIPT: Language = Language {
    files: &[names::JAVASCRIPT],
    reads: &[
        ("process.env", Form::Object),
        ("process?.env", Form::Object),
        ("import.meta.env", Form::Object),
        ("Bun.env", Form::Object),
        ("Deno.env.get", Form::Call),
    ],
    readers: declared::JAVASCRIPT,
    syntax: Syntax {
        quotes: &[DOUBLE, SINGLE, BACKTICK.with(DOLLAR_BRACES)],
        lookalikes: &["://"],
        has_regexes: true,
        ..C_LIKE
    },
};

static LANGUAGES: [Language; 9] = [
    JAVASCRIPT,
    Language {
        files: &[names::COMPONENTS, "astro"],
        reads: JAVASCRIPT.reads,
        readers: &[],
        syntax: Syntax {
            comments: &[SLASHES, STARS, MARKUP],
            quotes: &[DOUBLE.or_code(), SINGLE, BACKTICK.with(DOLLAR_BRACES)],
            ..JAVASCRIPT.syntax
        },
    },
    Language {
        files: &[names::PYTHON, "pyw"],
        reads: &[
            ("os.getenv", Form::Call),
            ("os.environ", Form::Index),
            ("os.environ.get", Form::Call),
            ("getenv", Form::BareCall),
        ],
        readers: declared::PYTHON,
        syntax: Syntax {
            comments: &[HASH],
            quotes: &[
                Quote::new("f\"\"\"", "\"\"\"").long().with(BRACES),
                Quote::new("f'''", "'''").long().with(BRACES),
                Quote::new("f\"", "\"").with(BRACES),
                Quote::new("f'", "'").with(BRACES),
                Quote::new("fr\"\"\"", "\"\"\"").long().with(BRACES),
                Quote::new("fr\"", "\"").with(BRACES),
                TRIPLE,
                Quote::new("'''", "'''").long(),
                DOUBLE,
                SINGLE,
            ],
            ..C_LIKE
        },
    },
    Language {
        files: &["go"],
        reads: &[("os.Getenv", Form::Call), ("os.LookupEnv", Form::Call)],
        readers: &[],
        syntax: Syntax { quotes: &[DOUBLE, SINGLE, BACKTICK.raw()], ..C_LIKE },
    },
    Language {
        files: &["php phtml"],
        reads: &[
            ("env", Form::PhpCall),
            ("getenv", Form::PhpCall),
            ("$_ENV", Form::Index),
            ("$_SERVER", Form::ServerIndex),
        ],
        readers: &[],
        syntax: Syntax {
            comments: &[SLASHES, STARS, HASH, ("{{--", "--}}")],
            quotes: &[DOUBLE.with(PHP_HOLES), SINGLE.with(PHP_HOLES.split_at(1).1)],
            lookalikes: &["#[", "://"],
            ..C_LIKE
        },
    },
    Language {
        files: &["rs"],
        reads: &[("env::var", Form::Call), ("env::var_os", Form::Call)],
        readers: &[],
        syntax: Syntax {
            quotes: &[
                Quote::new("r###\"", "\"###").long().raw(),
                Quote::new("r##\"", "\"##").long().raw(),
                Quote::new("r#\"", "\"#").long().raw(),
                Quote::new("r\"", "\"").long().raw(),
                DOUBLE.long(),
            ],
            lookalikes: &["'\"'", "'\\\"'"],
            ..C_LIKE
        },
    },
    Language {
        files: &["rb rake ru gemspec gemfile rakefile"],
        reads: &[("ENV", Form::Index), ("ENV.fetch", Form::Call)],
        readers: &[],
        syntax: Syntax {
            comments: &[HASH, ("=begin", "\n=end")],
            quotes: &[DOUBLE.with(&[("#{", "}")]), SINGLE],
            lookalikes: &["#{"],
            has_regexes: true,
            ..C_LIKE
        },
    },
    Language {
        files: &[names::JVM, "kts groovy gradle scala"],
        reads: &[("System.getenv", Form::Call)],
        readers: declared::JVM,
        syntax: Syntax {
            quotes: &[TRIPLE.raw().with(DOLLAR_BRACES), DOUBLE.with(DOLLAR_BRACES), SINGLE],
            lookalikes: &["\"${\""],
            ..C_LIKE
        },
    },
    Language {
        files: &["cs csx"],
        reads: &[("Environment.GetEnvironmentVariable", Form::Call)],
        readers: &[],
        syntax: Syntax {
            quotes: &[
                Quote::new("$\"\"\"", "\"\"\"").long().raw().with(BRACES),
                Quote::new("$@\"", "\"").long().raw().with(BRACES),
                Quote::new("@$\"", "\"").long().raw().with(BRACES),
                Quote::new("$\"", "\"").with(BRACES),
                Quote::new("@\"", "\"").long().raw(),
                TRIPLE.raw(),
                DOUBLE,
                SINGLE,
            ],
            ..C_LIKE
        },
    },
];

/// Scripts with no extension, and files such as `database.yml` that embed any language.
const MIXED: Language = Language {
    files: &[],
    reads: &[],
    readers: &[],
    syntax: Syntax {
        comments: &[SLASHES, STARS, HASH, MARKUP],
        quotes: &[DOUBLE.or_code()],
        lookalikes: &["#{"],
        comments_follow_space: true,
        ..C_LIKE
    },
};

/// Configuration files that are known by how their name starts and ends.
static NAMED: [(&[&str], &str, Language); 2] = [
    (
        &["compose", "docker-compose", "podman-compose"],
        "yml yaml",
        Language { readers: declared::COMPOSE, ..MIXED },
    ),
    (&["application", "bootstrap"], "yml yaml properties", Language { readers: declared::SPRING, ..MIXED }),
];

impl Language {
    /// `None` for a file whose text is never a read of this project. The path is from the repository's root.
    pub fn of(file: &Path) -> Option<&'static Self> {
        let name = paths::file_name(file).to_lowercase();
        let ending = name.rsplit('.').next().unwrap_or_default();
        let is_in = |endings: &[&str]| names::is_in(endings, ending);
        let is_fetched = |part: &str| names::is_in(&[names::DEPENDENCY_FOLDERS, ".yarn"], part);
        let is_dependency =
            file.starts_with("vendor") || file.iter().any(|part| part.to_str().is_some_and(is_fetched));
        // As METADATA and PKG-INFO, which hold a package's README.
        let is_notice = paths::file_name(file).bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-');
        let is_skipped = paths::is_prose(file) || is_notice || is_in(&[INERT]) || is_dependency;
        // As in `compose.prod.yaml`, `dev.compose.yaml` and `application-prod.yml`.
        let starts = |start: &&str| {
            name.split('.').any(|part| {
                part.strip_prefix(start).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
            })
        };
        let named = NAMED.iter().find(|(names, endings, _)| is_in(&[endings]) && names.iter().any(starts));
        let by_ending = || LANGUAGES.iter().find(|language| is_in(language.files));
        (!is_skipped).then(|| named.map(|(.., language)| language).or_else(by_ending).unwrap_or(&MIXED))
    }

    pub fn reads(&self) -> impl Iterator<Item = (&'static str, Form)> {
        let languages = if self.reads.is_empty() { &LANGUAGES[..] } else { std::slice::from_ref(self) };
        languages.iter().flat_map(|language| language.reads).copied()
    }
}
