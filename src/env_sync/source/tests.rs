//! What counts as a read in each language, and what doesn't.

use std::path::Path;

use super::{Language, reads};

fn found(file: &str, text: &str) -> Vec<(String, usize)> {
    let found = Language::of(Path::new(file)).map(|language| reads(text, language)).unwrap_or_default();
    found.into_iter().map(|read| (read.name, read.line)).collect()
}

/// Each sample must read `YES` as often as it spells it, and nothing else.
#[track_caller]
fn check(file: &str, samples: &[&str]) {
    for sample in samples {
        for text in ["\n", "\r\n", "\r"].map(|ending| sample.replace('\n', ending)) {
            let names: Vec<String> = found(file, &text).into_iter().map(|(name, _)| name).collect();
            assert_eq!(names, vec!["YES"; text.matches("YES").count()], "{file}: {text}");
        }
    }
}

#[test]
fn javascript() {
    check(
        "a.ts",
        &[
            "f(process.env.YES, process.env['YES'], process.env[\"YES\"], process.env[`YES`])",
            "import.meta.env.YES + Bun.env.YES + Deno.env.get('YES') + Deno.env.get(\"YES\")",
            "process.env?.YES ?? process?.env?.['YES'] ?? globalThis.process.env.YES! ?? process.env\n  .YES",
            "if (process.env.YES === '1' || process.env.YES == 2) process.env.YES ||= 'x'",
            "process.env.NO = 1; process.env['NO'] = process.env.YES; delete process.env.NO",
            "process.env.Mixed; process.env.NO_lower; process.env._NO; process.env[NO]; process.env['NO_' + x]",
            "myprocess.env.NO; process.environment.NO; env('NO'); process.env\nNO",
            "// process.env.NO\n/* process.env.NO\n * process.env.NO */ process.env.YES // process.env.NO",
            "fail('set process.env.NO'); define({\"process.env.NO\": process.env.YES})",
            "`process.env.NO ${process.env.YES} ${f({a: `${process.env.YES}`})} process.env.NO`",
            "get('http://host/*', process.env.YES); glob(\"src/**/*.js\"); process.env.YES",
            "s.replace(/['`]/g, process.env.YES); x = /\\/*/; process.env.YES; a / b + process.env.YES / 2",
            "<p>It's at https://{process.env.YES}</p><b>{process.env.YES}</b>",
            "<p>Matches src/* files</p>\n{process.env.YES} {/* process.env.NO */}",
            "<p>Matches /* files</p>\n{process.env.YES}",
            "<p>src/**/*.js</p>\n{process.env.YES} /* a */ f(a/* process.env.NO */)",
            "import.meta.env.DEV || import.meta.env['MODE']; const { SSR, BASE_URL, YES } = import.meta.env",
            "const open = 'no end\nprocess.env.YES",
        ],
    );
    check(
        "a.vue",
        &[
            "<!-- import.meta.env.NO -->\n<input accept=\"image/*\" :a=\"import.meta.env.YES\">\nprocess.env.YES",
        ],
    );
}

#[test]
fn the_names_that_vite_sets_count_in_other_objects() {
    assert_eq!(found("a.js", "process.env.BASE_URL"), [("BASE_URL".to_owned(), 1)]);
}

#[test]
fn destructuring() {
    check(
        "a.ts",
        &[
            "const { YES } = process.env",
            "const {YES,YES:NO,YES='a,NO',lower,...NO}=import.meta.env;",
            "let { 'YES': a, YES = f(1, NO), YES = { a, NO }, [NO]: b, YES = '}' } = Bun.env",
            "const { YES = process.env.YES, YES } = process.env as Env",
            "const { YES }: Record<string, string> = process.env",
            "const { YES }: { NO: string, NO?: string } = process.env",
            "function f({ YES } = process.env) {}",
            "const { NO } = process.env.YES; const { NO } = other; if (x) { NO }\nconst env = process.env",
            "if (x) { NO }\nenv = process.env; ({ NO }) == process.env; f({ NO, ...process.env })",
        ],
    );
    let lines = "const {\n  FIRST, // OLD,\n  /* GONE, */\n  SECOND: b = 1,\n} = process.env;\n";
    assert_eq!(found("a.js", lines), [("FIRST".to_owned(), 2), ("SECOND".to_owned(), 4)]);
}

#[test]
fn python() {
    check(
        "a.py",
        &[
            "os.getenv('YES'), os.environ[\"YES\"], os.environ.get('YES', 1), getenv(\"YES\"), os.getenv(key='YES')",
            "os.environ.get(\n    \"YES\",  # os.getenv('NO')\n)",
            "os.environ['NO'] = '1'\ndel os.environ['NO']\nself.getenv('NO'); my_getenv('NO'); os.getenv('NO_' + x)",
            "'''Use os.getenv('NO').\nos.environ['NO']'''\nx = 4 // 2 + int(os.getenv('YES'))",
            "f\"#{os.getenv('YES')} {{os.getenv('NO')}} {os.environ[\"YES\"]:>{n}}\" + r'os.getenv(\"NO\")'",
        ],
    );
}

#[test]
fn go_java_kotlin_and_csharp() {
    check(
        "a.go",
        &[
            "os.Getenv(\"YES\"); r := '\"'; os.LookupEnv(\"YES\"); `\\`; os.Getenv(`YES`) // os.Getenv(\"NO\")",
        ],
    );
    check(
        "A.java",
        &["System.getenv(\"YES\"); s = \"${\"; /** System.getenv(\"NO\") */ System.getenv(\"YES\")"],
    );
    check("a.kt", &["val url = \"https://${System.getenv(\"YES\")}/\" + System.getenv(\"YES\")"]);
    check(
        "A.cs",
        &[
            "p = @\"C:\\\"; System.Environment.GetEnvironmentVariable(\"YES\", target);",
            "$\"{Environment.GetEnvironmentVariable(\"YES\")}\" /// Environment.GetEnvironmentVariable(\"NO\")",
        ],
    );
}

#[test]
fn php() {
    check(
        "a.php",
        &[
            "env('YES', 1) . getenv(\"YES\") . \\getenv('YES') . $_ENV['YES'] . $_SERVER[\"YES\"]",
            "'a'.env('YES').getenv('YES'); [$_ENV['YES'] => 1]",
            "$_SERVER['HTTP_HOST'] . $_SERVER['REQUEST_URI'] . $_SERVER['SERVER_NAME'] . $_SERVER['REMOTE_ADDR']",
            "$_SERVER['HTTPS'] . $_SERVER['DOCUMENT_ROOT'] . $_SERVER['QUERY_STRING'] . $_SERVER['PHP_SELF']",
            "$app->env('NO'); App::env('NO'); $env('NO'); putenv('NO'); $_ENV['NO'] = 1; unset($_ENV['NO']);",
            "# env('NO')\n#[Attribute(env('YES'))] \"{$_ENV['YES']} env('NO')\"",
            "<a href=\"{{ env('YES') }}\" id=\"<?= getenv('YES') ?>\"> {{-- env('NO') --}}",
        ],
    );
    assert_eq!(found("a.php", "getenv('HTTP_PROXY')"), [("HTTP_PROXY".to_owned(), 1)]);
}

#[test]
fn rust() {
    check(
        "a.rs",
        &[
            "env::var(\"YES\"); std::env::var(\"YES\"); env::var_os(\"YES\"); std::env::var_os(\n\"YES\",\n)",
            "fn f<'a>(x: &'a str) { x.split('\"'); env::var(\"YES\"); r\"\\\"; env::var(\"YES\") }",
            "/// env::var(\"NO\")\nr#\"env::var(\"NO\")\"#; env::set_var(\"NO\", 1); env::vars(\"NO\")",
        ],
    );
}

#[test]
fn ruby() {
    check(
        "Gemfile",
        &[
            "ENV['YES'] || ENV[\"YES\"] || ENV.fetch('YES') { 1 } || ENV.fetch 'YES', 2",
            "ENV['NO'] = 'x'; ENV['YES'] ||= 'y'; ENV['YES'] =~ /'/; MY_ENV['NO'] # ENV['NO']",
            "\"#{ENV['YES']} ENV['NO']\"\n<<~TEXT\n  #{ENV['YES']}\nTEXT",
            "=begin\nENV['NO']\n=end\nx=begin ENV['YES'] end",
        ],
    );
}

#[test]
fn other_files_can_embed_any_language() {
    check(
        "config/database.yml",
        &["url: \"<%= ENV['YES'] %>\"\n# <%= ENV['NO'] %>\nat: a://b#<%= ENV.fetch('YES') %>"],
    );
    check("bin/serve", &["#!/usr/bin/env node\n// process.env.NO\nlisten(process.env.YES)"]);
    check("schema.prisma", &["url = env(\"YES\")"]);
}

#[test]
fn prose_data_dependencies_and_binaries_read_nothing() {
    for file in [
        "README.md",
        "a.txt",
        "docs/A.RST",
        "CHANGELOG",
        "a/PKG-INFO",
        "a.js.map",
        "web/node_modules/a/a.js",
        "vendor/a.js",
    ] {
        check(file, &["process.env.NO"]);
    }
    check("a.js", &["\0process.env.NO"]);
}

#[test]
fn any_mix_of_tokens_gives_names_that_are_on_their_line() {
    let tokens = "process.env|ENV|env(|os.getenv(|.|[|]|'|\"|`|\\|{|}|${|#{|f\"|=|:|,|/|/*|#|\n|\r\n| |é|AB|)|r#\"|=begin";
    let tokens: Vec<&str> = tokens.split('|').collect();
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..3000 {
        let text: String = (0..rng.usize(..24)).map(|_| tokens[rng.usize(..tokens.len())]).collect();
        for file in ["a.js", "a.py", "a.php", "a.rb", "a.rs", "a"] {
            for (name, line) in found(file, &text) {
                assert!(text.split('\n').nth(line - 1).unwrap().contains(&name), "{file}: {text:?}");
            }
        }
    }
}
