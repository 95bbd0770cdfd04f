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

/// The names that a text reads, with a `?` for a default.
#[track_caller]
fn assert_reads(file: &str, samples: &[(&str, &str)]) {
    for (sample, expected) in samples {
        for text in ["\n", "\r\n"].map(|ending| sample.replace('\n', ending)) {
            let reads = reads(&text, Language::of(Path::new(file)).unwrap());
            let names = reads.iter().map(|read| read.name.clone() + if read.has_default { "?" } else { "" });
            assert_eq!(names.collect::<Vec<_>>().join(" "), *expected, "{text}");
        }
    }
}

#[test]
fn a_direct_read_can_have_a_default() {
    assert_reads(
        "a.py",
        &[("os.getenv('A', 1); os.getenv('B',); os.environ['C']; os.getenv('D') or 2", "A? B C D?")],
    );
    assert_reads(
        "a.js",
        &[("f(process.env.A, process.env.B ?? 1); const { C = 1, D } = process.env", "A B? C? D")],
    );
    assert_reads("a.rs", &[("env::var(\"A\").unwrap_or_default(); env::var(\"B\").unwrap()", "A? B")]);
    assert_reads("a.cs", &[("Environment.GetEnvironmentVariable(\"A\", t)", "A")]);
}

#[test]
fn pydantic_fields() {
    let class = |body: &str| {
        format!("import pydantic_settings\nclass S(BaseSettings):\n    {}\n", body.replace('\n', "\n    "))
    };
    for (body, expected) in [
        (
            "\"\"\"Doc\nno: str\n\"\"\"\na: str  # why\nb: int = 1\nc: str | None\n_d: int\ne: ClassVar[int]",
            "A B? C",
        ),
        (
            "a: int = Field(1)\nb: int = Field(..., gt=1)\nc: list = Field(\n  default_factory=list)",
            "A? B C?",
        ),
        ("a: Annotated[int, Field(gt=1)]\nb: Annotated[int, Field(default=1)]\nc: int = ...", "A B? C"),
        ("a: str\ndef f(self):\n    no: int = 1\n    try:\n        pass\ndb: DbSettings", "A"),
        (
            "model_config = SettingsConfigDict(env_prefix='app_')\na: str\nb: str = Field(alias='Own')",
            "APP_A OWN",
        ),
        (
            "model_config = {'env_prefix': 'X_'}\na: str = Field('', validation_alias=AliasChoices('b', 'c'))\nd: int",
            "B? X_D",
        ),
        ("a: str = Field(env='B')\nc: int\nclass Config:\n    env_prefix = \"X_\"\nd: int", "B X_C X_D"),
        ("model_config = SettingsConfigDict(case_sensitive=True)\na: str\nB: str", "B"),
        ("model_config = SettingsConfigDict(env_prefix=PREFIX)\na: str", ""),
        ("model_config = shared('x')\na: str", ""),
        ("a: str = Field(alias=NAME)", ""),
    ] {
        assert_reads("a.py", &[(&class(body), expected)]);
    }
    assert_reads(
        "a.py",
        &[
            (
                "class A(BaseSettings):\n a: int\n b: int\nclass B(A, env_prefix='B_'):\n b: int = 1\nclass C(BaseModel):\n no: int",
                "B_A B_B?",
            ),
            ("from pydantic import BaseSettings\nclass A(BaseSettings):\n a: Optional[int]\nno: int", "A?"),
            ("class A(MySettings):\n no: int\nclass B(MySettings, env_prefix='B_'):\n a: int", "B_A"),
        ],
    );
}

#[test]
fn django_environ_and_decouple() {
    assert_reads(
        "a.py",
        &[
            (
                "env('A'); env.bool('B', False); env.list('C', str); env.int(\n'D', default=1); env(var='E')",
                "A B? C D? E",
            ),
            (
                "env.db(); env.cache(default='x'); env.db_url('A'); env.read_env('NO'); self.env('NO')",
                "DATABASE_URL CACHE_URL? A",
            ),
            (
                "e = environ.Env(A=(bool, False), B=int)\ne.prefix = 'X_'\ne('A'); e('B'); e('NO' + x)",
                "X_A? X_B",
            ),
            (
                "from decouple import Csv, config\nconfig('A', cast=Csv()); config('B', 1); app.config('NO')",
                "A B?",
            ),
            ("from decouple import config as c\nc('A', default=None) # c('NO')", "A?"),
            ("import decouple\ndecouple.config('A')", "A"),
            ("config('NO'); env.get('NO'); env['NO']", ""),
        ],
    );
}

#[test]
fn placeholders_of_compose_and_spring() {
    let services = "a: ${A} '${B:-x}' \"${C-x}\" ${D:?x} ${E:+x} # ${NO}\nb: $${NO} $$NO $$${F} $G_1 ${H:-${I}} pa$NO $N0 ${J}";
    for file in ["compose.yaml", "ops/docker-compose.prod.yml", "dev.compose.yml"] {
        assert_reads(file, &[(services, "A B? C? D E? F G_1 H? I? J")]);
    }
    let settings = "a=${A}/${B:}/${no.no:${C}}\n#${NO}\n! ${NO}\nb=\\${NO} ${NO.x} $NO ${D:http://h}";
    for file in ["application.properties", "application-prod.yml"] {
        assert_reads(file, &[(settings, "A B? C? D?")]);
    }
    assert_reads("A.kt", &[("@Value(\"\\${A:1}\") val a; \"${NO}\"", "A?")]);
    assert_reads("composer.yml", &[("${NO}", "")]);
}

#[test]
fn schemas_of_the_environment() {
    assert_reads(
        "env.ts",
        &[
            (
                "createEnv({ server: { A: z.url(`${x}`), B: z.string().default('a,b'), C: z.enum(['default']), N: z.url() },\n\
                 client: { 'D': v.optional(s) }, runtimeEnv: { A: process.env.A, B: process.env.B, N: process.env.E } })",
                "A B? C D? E",
            ),
            ("cleanEnv(process.env, { A: str(), B: port({ devDefault: 1 }), ...rest })", "A B?"),
            (
                "const s = z.object({ A: z.string(), /* NO: x, */ B: z.string().optional() }); s.parse(process.env)",
                "A B?",
            ),
            (
                "Joi.object().keys({ A: Joi.string().required(), B: Joi.string() }).validate(process.env)",
                "A B?",
            ),
            ("z.object({ NO: z.string() }).parse(body); createEnv({ NO: 1 })", ""),
        ],
    );
}

#[test]
fn broken_declarations_are_survived() {
    let tokens = "class A(BaseSettings):\n |a: |Field(|alias=|env|.db|createEnv(|server|${|$|(|)|[|]|{|}|'|\"|`|=|:|,|#|\n| |é|\u{a0}|AB|\\";
    let tokens: Vec<&str> = tokens.split('|').collect();
    let mut rng = fastrand::Rng::with_seed(13);
    for _ in 0..5000 {
        let text: String = (0..rng.usize(..24)).map(|_| tokens[rng.usize(..tokens.len())]).collect();
        for file in ["a.js", "a.py", "compose.yml", "application.yml"] {
            assert!(found(file, &text).iter().all(|(_, line)| *line <= text.split('\n').count()), "{text:?}");
        }
    }
    for piece in
        ["env(", "env('A', ", "class A(A, A, BaseSettings):\n a: int\n", "createEnv({server: {A: 1}})"]
    {
        found("a.py", &piece.repeat(20_000));
        found("a.js", &piece.repeat(20_000));
    }
}
