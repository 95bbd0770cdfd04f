use super::Strength::{Distinct, Random, Weak};
use super::*;

const RANDOM: &str = "Xk3vQ9mTz7LpW2rBn5Hd";
const ALPHANUMERIC: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// A key, its value, and the secret parts of that.
type Case<'a> = (&'a str, &'a str, &'a [(&'a str, Strength)]);

fn drawn(rng: &mut fastrand::Rng, alphabet: &str, length: usize) -> String {
    (0..length).map(|_| char::from(rng.choice(alphabet.bytes()).unwrap())).collect()
}

fn spelled(text: &str, parts: Vec<Part>) -> Vec<(String, Strength)> {
    parts.into_iter().map(|part| (text[part.span].replace(RANDOM, "R"), part.strength)).collect()
}

#[track_caller]
fn assert_parts(evidence: Evidence, cases: &[Case]) {
    for (key, value, expected) in cases {
        let value = value.replace("{R}", RANDOM);
        let expected: Vec<_> =
            expected.iter().map(|(text, strength)| (text.to_string(), *strength)).collect();
        assert_eq!(spelled(&value, secret_parts(key, &value, evidence)), expected, "{key}={value}");
    }
}

#[test]
fn generated_strings_look_random() {
    let mut rng = fastrand::Rng::with_seed(7);
    let base64 = format!("{ALPHANUMERIC}+/");
    for alphabet in [ALPHANUMERIC, &ALPHANUMERIC[..26], &ALPHANUMERIC[26..], "0123456789abcdef", &base64] {
        for (length, least) in [(16, 970), (20, 985), (32, 998)] {
            let found = (0..1000).filter(|_| looks_random(&drawn(&mut rng, alphabet, length))).count();
            assert!(found >= least, "{found} of 1000 at length {length} from {alphabet}");
        }
    }
    assert!(looks_random("3f2b8c1e-9a47-4d05-b6e3-7c10d98a52f4"));
}

#[test]
fn names_that_people_choose_dont() {
    let names = "shop_development claude-3-5-sonnet-20241022 x86_64-unknown-linux-gnu 2024-01-05T10:00:00Z \
        TLS_AES_256_GCM_SHA384 postgresql+psycopg2 192.168.100.200 k8s-prod-eu-w1 correcthorsebatterystaple \
        AbstractSingletonProxyFactoryBean America/Los_Angeles xxxxxxxxxxxxxxxxxxxx abcdefghijklmnopqrstuvwxyz \
        internationalization config.settings.production 12345678901234567890 本番環境の設定ファイル";
    for name in names.split(' ') {
        assert!(!looks_random(name), "{name}");
    }
}

#[test]
fn a_key_says_secret_unless_it_names_a_fact_about_one() {
    let secret = "DB_PASSWORD LDAP_BINDPW REDIS_REQUIREPASS PGPASSWORD apiKey API_KEY_GITHUB SECRET_KEY_BASE //host/:_authToken TOKEN_2 APP_KEY_OLD \
        aws_secret_access_key Authorization DB_PASS client-key-data 2FA_SEED PASSWORD_RESET_SECRET URL_SIGNING_KEY \
        DB_PASSWORD_APP_USER PASSWORD_FOR_TEST_USER";
    let other = "TOKEN_TTL KEY_PATH PASSWORD_MIN_LENGTH AUTH_PROVIDER KEY_VAULT SORT_KEY PUBLIC_KEY NEXT_PUBLIC_STORAGE_KEY PASSWORD_HASHERS PORT KEYBOARD \
        SSH_AUTH_SOCK MONKEY AUTHOR TOKENIZER BYPASS GIT_CONFIG_KEY_0 apiKeyHelper SECRET_NAME \
        TOKEN_USER SECRET_ADMIN_USER PASSWORD_RESET_USER";
    secret.split(' ').for_each(|key| assert!(key_says_secret(key), "{key}"));
    other.split(' ').for_each(|key| assert!(!key_says_secret(key), "{key}"));
}

#[test]
fn whole_values_are_graded() {
    assert_parts(
        Evidence::Randomness,
        &[
            ("ANYTHING", "{R}", &[("R", Random)]),
            ("PASSWORD", "Summer2024!", &[("Summer2024!", Distinct)]),
            ("PASSWORD", "correct horse battery", &[("correct horse battery", Distinct)]),
            ("PASSWORD", "postgres", &[("postgres", Weak)]),
            ("SECRET_KEY", "secret_key", &[("secret_key", Weak)]),
            ("DATE_FORMAT", "yyyyMMddHHmmss", &[]),
            ("S3_KEY", "data/2024/file.csv", &[]),
            ("SIGNER", "g%3jp735_i9csl3q&35rt2!pw=x7k", &[("g%3jp735_i9csl3q&35rt2!pw=x7k", Random)]),
            ("ANYTHING", "Tiger2020!", &[("Tiger2020!", Distinct)]),
            ("ADMIN_LOGIN", "admin/Tiger2020!", &[("Tiger2020!", Distinct)]),
            ("DB_CRED", "tiger2020", &[("tiger2020", Distinct)]),
            ("PACKAGE", "Shop@1.2.3", &[]),
            ("CHANNEL", "#Release2024", &[]),
            ("MAX_TOKENS", "4096", &[]),
            ("PASSWORD_ENCRYPTION", "scram-sha-256", &[]),
            ("RANDOM_SEED", "1234", &[]),
            ("PIN", "4096", &[("4096", Weak)]),
            ("PASSWORD", "hunter2", &[("hunter2", Weak)]),
            ("PASSWORD", "12345678", &[("12345678", Weak)]),
            ("PASSWORD", "$uperS3cret", &[("$uperS3cret", Distinct)]),
            ("SECRET_KEY", "/{R}/{R}", &[("/R/R", Random)]),
            ("PASSWORD", "${OTHER:-Summer2024!}", &[("Summer2024!", Distinct)]),
        ],
    );
}

#[test]
fn ordinary_values_hold_no_secret() {
    let values = [
        "",
        "changeme",
        "your-api-key-here",
        "<token>",
        "sk-xxxxxxxxxxxx",
        "true",
        "${OTHER}",
        "$OTHER",
        "$(pass show db)",
        "op://vault/item/field",
        "/etc/ssl/app",
        "/Users/Bob/Library/Keys",
        "./certs/a.pem",
        "https://example.com/a?b=c",
        "{{REDACTED}}",
        "Bearer ${TOKEN}",
        "postgres://shop:${PASSWORD}@db/shop",
    ];
    for value in values {
        assert_parts(Evidence::Randomness, &[("API_KEY", value, &[])]);
    }
    for value in
        ["3000", "development", "c9x2kq7w1zr4.eu-west-1.rds.example.com", "http://localhost:3000/@me"]
    {
        assert_parts(Evidence::Randomness, &[("SETTING", value, &[])]);
    }
}

#[test]
fn only_the_secret_part_of_a_longer_value_counts() {
    let cases: &[Case] = &[
        ("URL", "postgres://shop:{R}@db:5432/shop", &[("R", Random)]),
        ("URL", "redis://:p@ss/w#rd1@cache:6379/0?name=a@b", &[("p@ss/w#rd1", Distinct)]),
        ("URL", "postgres://shop:postgres@db/shop", &[("postgres", Weak)]),
        ("URL", "https://hooks.example.com/services/T01/{R}", &[("R", Random)]),
        ("URL", "https://example.com/?page=2&code={R}", &[("R", Random)]),
        ("DSN", "https://{R}@errors:8080/4", &[("R", Random)]),
        ("URL", "ssh://git@forge:22/shop", &[]),
        ("URL", "smtp://me@example.com:Summer2024!@mail:587", &[("Summer2024!", Distinct)]),
        ("DSN", "https://{R}@errors.example.com/4", &[("R", Random)]),
        ("DSN", "shop:Summer2024!@tcp(db:3306)/shop", &[("Summer2024!", Distinct)]),
        ("DSN", "Server=db;User Id=sa;Password=Summer 2024!;", &[("Summer 2024!", Distinct)]),
        ("DSN", "jdbc:sqlserver://db;user=sa;password=Summer2024!", &[("Summer2024!", Distinct)]),
        ("URLS", "amqp://a:{R}@one,amqp://b:Summer2024!@two", &[("R", Random), ("Summer2024!", Distinct)]),
        (
            "OPTIONS",
            "-Xmx1g -Ddb.password=Summer2024! --token {R}",
            &[("Summer2024!", Distinct), ("R", Random)],
        ),
        ("CONFIG", r#"{"user": "shop", "password": "Summer2024!"}"#, &[("Summer2024!", Distinct)]),
        ("DSN", "Server=db;Password='Sum;mer2024!';", &[("Sum;mer2024!", Distinct)]),
        (
            "DSN",
            "sqlserver://db:1433;user=sa;password={Sum;mer@2024};encrypt=true",
            &[("Sum;mer@2024", Distinct)],
        ),
        ("DSN", "jdbc:oracle:thin:scott/Summer2024!@db:1521/orcl", &[("Summer2024!", Distinct)]),
        ("REDIS", "localhost:6379,password=Summer2024!,ssl=False", &[("Summer2024!", Distinct)]),
        ("JAAS", r#"a.Login required username="a" password="Summer2024!";"#, &[("Summer2024!", Distinct)]),
        ("URL", "postgres://postgres.xkqjzvbnwpmtrhdlcgfa:Summer2024!@db/shop", &[("Summer2024!", Distinct)]),
        ("", r#"alias db="PGPASSWORD={R} psql""#, &[("R", Random)]),
        ("", r#"alias api='curl -H "Authorization: Bearer {R}"'"#, &[("R", Random)]),
        ("app.yaml", "host: db\npassword: Summer2024!\n", &[("Summer2024!", Distinct)]),
        ("app.ini", "[db]\npassword = Summer2024!\nport = 1", &[("Summer2024!", Distinct)]),
        ("Authorization", "Bearer {R}", &[("R", Random)]),
    ];
    assert_parts(Evidence::Randomness, cases);
    assert_parts(Evidence::Shape, cases);
}

#[test]
fn among_harmless_ids_randomness_is_not_enough() {
    let token = format!("{}p_{RANDOM}{}", "gh", &RANDOM[..16]);
    assert_parts(Evidence::Shape, &[("SESSION_ID", "{R}", &[]), ("DEPLOY_TOKEN", "{R}", &[("R", Random)])]);
    assert_eq!(secret_parts("ANYTHING", &token, Evidence::Shape)[0].prefix, 4);
}

#[test]
fn opaque_text_gives_password_fields_and_random_words() {
    let block = |kind: &str| format!("-----BEGIN {kind}-----\n{RANDOM}\n-----END {kind}-----\n");
    let cases = [
        ("machine a login b password hunter2\n".to_string(), vec![("hunter2", Weak)]),
        ("password \"two words 1\" account c".to_string(), vec![("two words 1", Distinct)]),
        ("db:5432:shop:admin:Summer2024!\n".to_string(), vec![("Summer2024!", Distinct)]),
        (format!("https://me:{RANDOM}@example.com\n"), vec![("R", Random)]),
        (block("CERTIFICATE") + &block(&["PRIVATE", "KEY"].join(" ")), vec![("R", Random)]),
    ];
    for (text, expected) in cases {
        let expected: Vec<_> =
            expected.into_iter().map(|(text, strength)| (text.to_string(), strength)).collect();
        assert_eq!(spelled(&text, opaque_parts(&text)), expected);
    }
}

#[test]
fn tokens_are_found_by_prefix_and_shape() {
    let mut rng = fastrand::Rng::with_seed(3);
    let shapes = [
        ("gh", "p_", 36, "github-token"),
        ("sk-", "ant-api03-", 95, "anthropic-key"),
        ("AI", "za", 35, "google-api-key"),
    ];
    for (start, rest, length, name) in shapes {
        let token = format!("{start}{rest}{}", drawn(&mut rng, ALPHANUMERIC, length));
        for shift in 0..20 {
            let found = find_tokens(format!("{}{token}", " ".repeat(shift)).as_bytes());
            assert_eq!(
                (found.len(), found[0].name, found[0].span.clone()),
                (1, name, shift..shift + token.len())
            );
        }
        assert_eq!(find_tokens(format!("word{token}").as_bytes()), []);
    }
    let samples = [
        format!("{}p_{}", "gh", "x".repeat(36)),
        format!("{}IAIOSFODNN7EXAMPLE", "AK"),
        "npm_config_registry_of_the_current_project_url".into(),
    ];
    samples.iter().for_each(|sample| assert_eq!(find_tokens(sample.as_bytes()), [], "{sample}"));
}

#[test]
fn prose_loses_only_its_secret_words() {
    ["Summer2024!", "Hunter2000", RANDOM, "722953824577"]
        .iter()
        .for_each(|word| assert!(is_secret_word(word), "{word}"));
    for word in [
        "configuration",
        "2024-01-05",
        "https://example.com/docs/v2",
        "OAuth2",
        "us-east-1",
        "ops2@example.com",
    ] {
        assert!(!is_secret_word(word), "{word}");
    }
}

#[test]
fn any_text_gives_parts_inside_it() {
    let pieces = [
        "ab://",
        "22",
        "'",
        ",",
        "Bearer ",
        "://",
        "@",
        ":",
        "=",
        ";",
        " ",
        "\"",
        "{",
        "}",
        "password",
        "é",
        "\n",
        "-----BEGIN ",
        "${",
        "/",
        "?",
        RANDOM,
    ];
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..100_000 {
        let text: String = (0..rng.usize(..12)).map(|_| rng.choice(pieces).unwrap()).collect();
        let key = rng.choice(["TOKEN", "URL"]).unwrap();
        for part in [secret_parts(key, &text, Evidence::Randomness), opaque_parts(&text)].concat() {
            assert!(text.get(part.span.clone()).is_some_and(|secret| part.prefix < secret.len()), "{text:?}");
        }
    }
}

#[test]
fn a_generated_password_counts_whole_whatever_syntax_it_resembles() {
    let printable: String = ('!'..='~').collect();
    let base64 = format!("{ALPHANUMERIC}+/");
    let mut rng = fastrand::Rng::with_seed(13);
    let mut missed = Vec::new();
    for alphabet in [printable.as_str(), &base64, "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)"] {
        for _ in 0..10_000 {
            let length = rng.usize(12..48);
            let password = drawn(&mut rng, alphabet, length);
            for (key, before, after) in
                [("PASSWORD", "", ""), ("URL", "postgres://shop:", "@db:5432/shop?ssl=true")]
            {
                let parts = secret_parts(key, &format!("{before}{password}{after}"), Evidence::Shape);
                if !parts.iter().any(|part| part.span == (before.len()..before.len() + length)) {
                    missed.push(format!("{before}{password}"));
                }
            }
        }
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn a_public_value_or_a_dummy_is_no_secret() {
    let token = format!("{}p_{RANDOM}{RANDOM}", "gh");
    let bundle = "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0t{R}UFJJVkFURSBLRVktLS0tLQ";
    assert_parts(
        Evidence::Randomness,
        &[
            ("STRIPE_PRO_PLAN", "price_{R}", &[]),
            ("STRIPE_KEY", "pk_live_{R}", &[]),
            ("STRIPE_PRODUCT", "prod_Xk3vQ9mTz7LpW2", &[]),
            ("OAUTH_CLIENT_ID", "{R}", &[]),
            ("VITE_MAPS_KEY", "{R}", &[]),
            ("NEXT_PUBLIC_SENTRY_DSN", "https://{R}@o1.ingest.sentry.io/2", &[]),
            ("JWT_SECRET", "test-secret-do-not-use", &[]),
            ("API_KEY", "sk-dummy", &[]),
            ("EOS_TOKEN", "<|endoftext|>", &[]),
            ("API_KEY", "prod_Xk3vQ9mTz7LpW2", &[("prod_Xk3vQ9mTz7LpW2", Random)]),
            ("API_KEY", "test_key_{R}", &[("test_key_R", Random)]),
            ("VITE_CLIENT_SECRET", "{R}", &[("R", Random)]),
            ("VITE_DB_URL", "postgres://shop:{R}@db/shop", &[("R", Random)]),
            ("VITE_API_URL", "https://api.test/?client_secret={R}", &[("R", Random)]),
            ("VITE_TOKEN", &token, &[(&token.replace(RANDOM, "R"), Random)]),
            ("TLS", bundle, &[(&bundle.replace("{R}", "R"), Random)]),
        ],
    );
    assert!(is_secret_word(&format!("pk_live_{RANDOM}")));
}
