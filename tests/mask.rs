//! What `cc-redact mask` replaces, and what it leaves alone.

mod support;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use support::{BINARY, OTHER_SECRET, SECRET, Sandbox, drawn, private_key};

const MASK: &str = "{{REDACTED:API_KEY}}";

fn with_env(env: &str) -> Sandbox {
    Sandbox::new(&[(".env", &env.replace("<S>", SECRET))])
}

#[track_caller]
fn assert_masks(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let text = text.replace("<S>", SECRET).replace("<O>", OTHER_SECRET);
        assert_eq!(sandbox.mask(&text), expected.replace("<M>", MASK), "{text}");
    }
}

#[track_caller]
fn assert_keeps(sandbox: &Sandbox, texts: &[&str]) {
    for text in texts {
        let text = text.replace("<O>", OTHER_SECRET);
        assert_eq!(sandbox.mask(&text), text);
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn wrapped(text: &str, width: usize, gap: &str) -> String {
    text.as_bytes().chunks(width).map(String::from_utf8_lossy).collect::<Vec<_>>().join(gap)
}

fn shares_a_run(text: &str, secret: &str, length: usize) -> bool {
    secret.as_bytes().windows(length).any(|run| text.as_bytes().windows(length).any(|other| other == run))
}

#[test]
fn a_secret_is_masked_whole_and_from_sixteen_characters() {
    let sandbox = with_env("PORT=3000\nNODE_ENV=development\nAPI_KEY=<S>\n");
    assert_masks(
        &sandbox,
        &[
            ("a<S>b <S><S>\r\n", "a<M>b <M><M>\r\n"),
            (&SECRET[2..18], "<M>"),
            (&format!("{}...", &SECRET[..19]), "<M>..."),
        ],
    );
    assert_keeps(&sandbox, &[&SECRET[..15], "3000 development", "<O>", ""]);
}

#[test]
fn escaped_spellings_are_masked() {
    let sandbox = with_env("API_KEY='Zoë\"s p@ss/&word<1'\n");
    let spellings = [
        r#"Zoë"s p@ss/&word<1"#,
        r#"Zoë\"s p@ss/&word<1"#,
        r#"Zo\u00eb\"s p@ss\/&word<1"#,
        r#"Zoë\"s p@ss/\u0026word\u003c1"#,
        "Zo%C3%AB%22s%20p%40ss%2F%26word%3C1",
        "Zo%c3%ab%22s+p%40ss%2f%26word%3c1",
        "Zo%C3%AB%22s%20p%40ss/%26word%3C1",
    ];
    spellings.iter().for_each(|spelling| assert_masks(&sandbox, &[(&format!("[{spelling}]"), "[<M>]")]));
}

#[test]
fn the_escapes_of_shells_and_html_are_masked() {
    let sandbox = with_env("API_KEY=\"Rex's Ball99!\"\n");
    assert_masks(
        &sandbox,
        &[(r#"Rex\'s\ Ball99\! 'Rex'"'"'s Ball99!' Rex&#x27;s Ball99!"#, "<M> '<M>' <M>")],
    );
}

#[test]
fn a_value_counts_as_written_and_as_a_loader_reads_it() {
    assert_masks(&with_env(r#"API_KEY="Sum\"mer2024!""#), &[(r#"Sum"mer2024! Sum\"mer2024!"#, "<M> <M>")]);
    assert_masks(&with_env("API_KEY=<S> # rotate in May"), &[("<S> # rotate in May", "<M> # rotate in May")]);
    assert_masks(&with_env("API_KEY=redis://:Sum%40mer2024@db"), &[("Sum%40mer2024 Sum@mer2024", "<M> <M>")]);
}

#[test]
fn hex_and_base64_are_masked_at_any_alignment_and_wrap() {
    for secret in [SECRET, "Summer2024!", "a?b>c~d?e>f~9"] {
        let sandbox = with_env(&format!("API_KEY='{secret}'"));
        for shift in 0..6 {
            let plain = format!("{}{secret}:the rest", "x".repeat(shift));
            for (encoded, per_three) in [
                (STANDARD.encode(&plain), 4),
                (URL_SAFE.encode(&plain), 4),
                (hex(plain.as_bytes()).to_uppercase(), 6),
            ] {
                let of_secret =
                    &encoded[(shift * per_three).div_ceil(3)..(shift + secret.len()) * per_three / 3];
                for (width, gap) in [(999, ""), (13, "\n"), (7, "\r\n    "), (11, "\\n"), (12, "\n   12\t")] {
                    let text = wrapped(&encoded, width, gap);
                    let masked = sandbox.mask(&text);
                    assert!(
                        masked.contains(MASK) && !shares_a_run(&masked.replace(MASK, " "), of_secret, 4),
                        "{text} -> {masked}"
                    );
                    assert_eq!(masked.lines().count(), text.lines().count());
                }
            }
        }
    }
}

#[test]
fn dumps_and_colour_codes_dont_hide_a_secret_from_the_masker() {
    let sandbox = with_env("API_KEY=<S>\n");
    assert_masks(
        &sandbox,
        &[
            ("Xk3v\u{1b}[01;31m\u{1b}[KQ9\u{1b}[m\u{1b}[KmTz7LpW2rBn5Hd", "<M>"),
            (
                "00000000: 4b3d 586b 3376 5139 6d54 7a37 4c70 5732  K=Xk3vQ9mTz7LpW2\n00000010: 7242 6e35 4864 200a                      rBn5Hd .\n",
                "00000000: 4b3d <M>  K=<M>\n00000010: <M> 200a                      <M> .\n",
            ),
            (
                "00000000  4b 3d 58 6b 33 76 51 39  6d 54 7a 37 4c 70 57 32  |K=Xk3vQ9mTz7LpW2|\n00000010  72 42 6e 35 48 64 0a                              |rBn5Hd.|\n",
                "00000000  4b 3d <M>  |K=<M>|\n00000010  <M> 0a                              |<M>.|\n",
            ),
            (
                "0000000   X   k   3   v   Q   9   m   T   z   7   L   p   W   2   r   B\n0000020   n   5   H   d  \\r\n",
                "0000000   <M>\n0000020   <M>  \\r\n",
            ),
        ],
    );
}

#[test]
fn a_weak_password_is_masked_only_as_its_keys_value() {
    let sandbox = with_env("API_KEY=postgres\nURL=postgres://shop:abc123@db/shop\n");
    assert_masks(
        &sandbox,
        &[
            ("API_KEY=postgres\n", "API_KEY=<M>\n"),
            (
                "\u{1b}[01;31m\u{1b}[KAPI\u{1b}[m\u{1b}[K_KEY=postgres",
                "\u{1b}[01;31m\u{1b}[KAPI\u{1b}[m\u{1b}[K_KEY=<M>",
            ),
            ("Settings(api_key='postgres')", "Settings(api_key='<M>')"),
            ("+  API_KEY: 'postgres',", "+  API_KEY: '<M>',"),
            (r#"{\"API_KEY\":\"postgres\"}"#, r#"{\"API_KEY\":\"<M>\"}"#),
            ("mysql://shop:abc123@other", "mysql://shop:{{REDACTED:URL}}@other"),
        ],
    );
    assert_keeps(
        &sandbox,
        &["image: postgres:16", "MY_API_KEY=postgres", "API_KEY=postgresql", "abc123", "shop:abc123"],
    );
}

#[test]
fn a_weak_password_is_told_from_a_word_diffs_mark() {
    assert_masks(&with_env("API_KEY='[-ab1'"), &[("API_KEY=[-ab1", "API_KEY=<M>")]);
    assert_masks(&with_env("API_KEY=ab1"), &[("API_KEY=[-ab1-]{+x+}", "API_KEY=[-<M>-]{+x+}")]);
}

#[test]
fn another_random_literal_after_a_known_key_is_masked() {
    let sandbox = with_env("API_KEY=<S>\nDATABASE_URL=postgres://shop:<S>@db/shop\n");
    assert_masks(
        &sandbox,
        &[
            ("-API_KEY=<O>\n+API_KEY=<S>", "-API_KEY=<M>\n+API_KEY=<M>"),
            ("[-API_KEY=<O>-]{+API_KEY=<S>+}", "[-API_KEY=<M>-]{+API_KEY=<M>+}"),
            (r#"API_KEY = [-"<O>"-]{+"<S>"+}"#, r#"API_KEY = [-"<M>"-]{+"<M>"+}"#),
            (r#"API_KEY="[-<O>-]{+<S>+}""#, r#"API_KEY="[-<M>-]{+<M>+}""#),
            ("API_KEY: [-Winter2023!-]{+<S>+}", "API_KEY: [-<M>-]{+<M>+}"),
            ("API_KEY=[-<O>-]{+<S>+}", "API_KEY=[-<M>-]{+<M>+}"),
            ("\u{1b}[31m-API_KEY=\u{1b}[1m<O>\u{1b}[m", "\u{1b}[31m-API_KEY=\u{1b}[1m<M>\u{1b}[m"),
            ("-API_KEY=Winter2023!\n", "-API_KEY=<M>\n"),
            ("env['API_KEY'] = \"<O>\";", "env['API_KEY'] = \"<M>\";"),
            (
                "DATABASE_URL=postgres://shop:<O>@old/shop",
                "DATABASE_URL=postgres://shop:{{REDACTED:DATABASE_URL}}@old/shop",
            ),
        ],
    );
    let expressions = [
        "API_KEY=$OTHER_KEY_2",
        "API_KEY=${<O>}",
        "API_KEY = process.env.API_KEY;",
        "API_KEY = b64decode(k8sCfg.x509Key)",
        "API_KEY: z.string().min(32)",
        "API_KEY=changeme",
        "API_KEY == <O>",
        "OTHER_ID=<O>",
        "API_KEY = 'Test1234!'",
    ];
    assert_keeps(&sandbox, &expressions);
}

#[test]
fn unknown_secrets_are_masked_only_by_their_shape() {
    let sandbox = Sandbox::new(&[]);
    let rng = &mut fastrand::Rng::with_seed(1);
    let token = format!("{}p_{}", "gh", drawn(rng, 36));
    let key = private_key(&[&drawn(rng, 64), &drawn(rng, 64), "Ab3="]);
    let masked = private_key(&["{{REDACTED:private-key}}"; 3]);
    let prefixed =
        |text: &str, margin: &str| text.lines().map(|line| format!("{margin}{line}\n")).collect::<String>();
    assert_masks(&sandbox, &[(&format!("token {token}."), "token {{REDACTED:github-token}}.")]);
    for margin in ["", "+", "-", "  1204\t", "keys/host:12:"] {
        assert_masks(&sandbox, &[(&prefixed(&key, margin), &prefixed(&masked, margin))]);
    }
    assert_masks(&sandbox, &[(&key.replace('\n', " "), &masked.replace('\n', " "))]);
    assert_masks(&sandbox, &[(&key.replace('\n', "\\n"), &masked.replace('\n', "\\n"))]);
    let commit = hex(drawn(rng, 20).as_bytes());
    assert_keeps(
        &sandbox,
        &[
            &private_key(&["..."]),
            &private_key(&["<your key here>"]),
            &commit,
            &format!("sha512-{}==", drawn(rng, 86)),
        ],
    );
}

#[test]
fn a_shared_prefix_or_a_public_half_is_no_secret() {
    let rng = &mut fastrand::Rng::with_seed(2);
    let header = URL_SAFE.encode(r#"{"alg":"HS256","typ":"JWT"}"#);
    let (public, private) = (drawn(rng, 64), drawn(rng, 64));
    let sandbox = with_env(&format!(
        "JWT={header}.{}.{}\nAPI_KEY=shop-production-eu-<S>\n",
        drawn(rng, 40),
        drawn(rng, 43)
    ));
    sandbox.write("tls.key", private_key(&[&public, &private]));
    let certificate = format!("-----BEGIN CERTIFICATE-----\nMIIB{public}\n-----END CERTIFICATE-----\n");
    assert_keeps(
        &sandbox,
        &[
            &format!("{header}.e30.x"),
            "shop-production-eu-1",
            &certificate,
            &format!("ssh-rsa AAAA{public} me"),
        ],
    );
    assert_masks(&sandbox, &[(&private[10..40], "{{REDACTED:tls.key}}")]);
}

#[test]
fn a_secret_is_found_however_many_longer_values_hold_it() {
    let longer = |number| format!("A{number}_KEY=Y-----(<S>: c/d?x=y;word=\\\"é{number}\"\n");
    let sandbox = with_env(&("API_KEY=<S>\n".to_owned() + &(0..20).map(longer).collect::<String>()));
    assert_masks(&sandbox, &[(" <S> ", " <M> ")]);
}

#[test]
fn a_secret_with_a_line_break_gets_a_mask_on_each_line() {
    let sandbox = with_env("API_KEY=\"redis://:Summer\\n2024!@db\"\n");
    assert_masks(&sandbox, &[("Summer\n2024!", "<M>\n<M>")]);
}

#[test]
fn bytes_that_arent_text_pass_through() {
    let sandbox = with_env("API_KEY=<S>\n");
    sandbox.write("in", [b"\xff\0", SECRET.as_bytes(), b"\xfe"].concat());
    sandbox.sh(&format!("{BINARY} mask < in > out"));
    assert_eq!(std::fs::read(sandbox.path("out")).unwrap(), [b"\xff\0", MASK.as_bytes(), b"\xfe"].concat());
}

#[test]
fn no_secret_slips_through_between_two_windows_of_a_stream() {
    let sandbox = with_env("API_KEY=<S>\n");
    for filler in [" ", "\n", " API_KEY= "] {
        let (piece, masked) = (format!("{SECRET}{filler}"), format!("{MASK}{filler}"));
        // Enough for three windows.
        let count = 1_100_000 / piece.len();
        assert!(sandbox.mask(&piece.repeat(count)) == masked.repeat(count), "{filler:?}");
    }
}

#[test]
fn a_followed_log_shows_its_lines_before_it_ends() {
    let sandbox = with_env("API_KEY=<S>\n");
    let mut child =
        sandbox.command(BINARY).arg("mask").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    write!(input, "one {SECRET}\ntwo {}", &SECRET[..9]).unwrap();
    assert_eq!(output.next().unwrap().unwrap(), format!("one {MASK}"));
    writeln!(input, "{}", &SECRET[9..]).unwrap();
    assert_eq!(output.next().unwrap().unwrap(), format!("two {MASK}"));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn masking_keeps_the_lines_and_changes_nothing_the_second_time() {
    let sandbox = with_env("API_KEY=<S>\nDB_PASSWORD=DB_PASSWORD\nPIN=1234\nTOKEN=Summer2024!\n");
    let encoded = STANDARD.encode(SECRET);
    let pieces = [
        SECRET,
        &SECRET[..17],
        OTHER_SECRET,
        &encoded,
        "Summer2024!",
        "DB_PASSWORD",
        "API_KEY",
        "PIN",
        "1234",
        "=",
        ": ",
        "\"",
        "é",
        "\n",
        "\r\n",
        " ",
        MASK,
    ];
    let rng = &mut fastrand::Rng::with_seed(5);
    let line = |rng: &mut fastrand::Rng| {
        (0..rng.usize(..8)).map(|_| rng.choice(pieces).unwrap()).collect::<String>() + " .\n"
    };
    let text: String = (0..5000).map(|_| line(rng)).collect();
    let masked = sandbox.mask(&text);
    assert_eq!(masked.lines().count(), text.lines().count());
    assert!(!shares_a_run(&masked, SECRET, 16) && !masked.contains("Summer2024!"));
    sandbox.mask(&masked).lines().zip(masked.lines()).for_each(|(second, first)| assert_eq!(second, first));
}
