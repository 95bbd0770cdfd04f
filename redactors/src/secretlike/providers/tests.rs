use std::collections::BTreeSet;

use fastrand::Rng;

use super::shape::{Extent, Shape};
use super::{SHAPES, find_tokens, provider_token};

/// Draws what stands in braces: `d`igits, `h`ex, `C`apitals, `l`ower case, `a`lphanumerics, `b`ase64 or its `u`rl form.
fn drawn(rng: &mut Rng, example: &str) -> String {
    const DIGITS: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let example = example.replace("{uuid}", "{h8}-{h4}-{h4}-{h4}-{h12}");
    let mut draw = |field: &str| -> String {
        let (kind, count) = field.split_at(1);
        let alphabet = match kind {
            "d" => DIGITS[..10].to_owned(),
            "h" => DIGITS[..16].to_owned(),
            "l" => DIGITS[..36].to_owned(),
            "C" => DIGITS[..36].to_uppercase(),
            "a" => DIGITS.to_owned(),
            "b" => format!("{DIGITS}+/"),
            "u" => format!("{DIGITS}-_"),
            _ => panic!("{field} names no alphabet"),
        };
        (0..count.parse().unwrap()).map(|_| char::from(rng.choice(alphabet.bytes()).unwrap())).collect()
    };
    let parts = example.split(['{', '}']).enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { draw(part) } else { part.to_owned() }).collect()
}

/// A text of the row's shape, and where its secret starts.
fn example(rng: &mut Rng, shape: &Shape) -> (String, usize) {
    let text = format!("{}{}", shape.prefix, drawn(rng, shape.example));
    match shape.extent {
        Extent::Whole => (text, 0),
        Extent::Body => (text, shape.prefix.len()),
        Extent::LastSegment => (text.clone(), text.rfind('/').unwrap() + 1),
        Extent::WithLead(_, _, most) => (drawn(rng, &format!("{{d{most}}}")) + &text, 0),
    }
}

fn found(text: &str) -> Vec<(&'static str, &str)> {
    find_tokens(text.as_bytes()).into_iter().map(|token| (token.name, &text[token.span])).collect()
}

#[test]
fn each_rows_example_is_found_wherever_it_stands() {
    let rng = &mut Rng::with_seed(1);
    for shape in SHAPES {
        let (token, start) = example(rng, shape);
        for shift in (0..9).chain([505, 511]) {
            for after in ["", "\"", ". Next"] {
                let text = format!("{}{token}{after}", " ".repeat(shift));
                assert_eq!(found(&text), [(shape.name, &token[start..])], "{text}");
            }
        }
        assert_eq!(provider_token(&token).is_some(), start == 0, "{token}");
    }
    assert!(SHAPES.iter().map(|shape| shape.prefix).collect::<BTreeSet<_>>().len() >= 150);
}

#[test]
fn nearly_every_draw_of_a_row_is_found() {
    let rng = &mut Rng::with_seed(2);
    let misses = |shape| (0..100).filter(|_| found(&example(rng, shape).0).is_empty()).count();
    let rows = SHAPES.iter().map(|shape| shape.prefix).zip(SHAPES.iter().map(misses));
    assert_eq!(rows.filter(|(_, misses)| *misses > 2).collect::<Vec<_>>(), []);
}

#[test]
fn placeholders_names_and_publishable_keys_stay() {
    let rng = &mut Rng::with_seed(3);
    for shape in SHAPES {
        for filler in ["x", "X", "0", "your_token_goes_here_"] {
            let length = drawn(rng, shape.example).len();
            let text = format!("{}{}", shape.prefix, &filler.repeat(length)[..length]);
            assert_eq!(found(&text), []);
        }
    }
    let others = [
        "pk_live_{a99}",
        "sb_publishable_{a31}",
        "phc_{a43}",
        "pk.eyJ{u80}.{u22}",
        "pubkey-{h32}",
        "cache-key-{h32}",
        "4b1d{h36}",
        "{b40}/EAAA{a60}+{b40}",
        "ACCAGTTGACCATGGTCAAT",
        "re_compile_the_pattern_for_utf8_Text",
        "patterns.{h64}",
    ];
    for other in others {
        assert_eq!(found(&drawn(rng, other)), []);
    }
}

#[test]
fn a_bots_token_is_found_in_its_url() {
    let token = drawn(&mut Rng::with_seed(4), "{d10}:AA{u33}");
    assert_eq!(found(&format!("https://api.telegram.org/bot{token}/getMe")), [("telegram-token", &*token)]);
}

#[test]
fn an_aws_secret_key_is_found_beside_its_id() {
    let rng = &mut Rng::with_seed(5);
    for gap in [",", ":", "\n", "\\n", "\", \"", "\t2026-01-05T10:00:07+00:00\t", " | Active | "] {
        let (id, key) = (drawn(rng, "AKIA{C16}"), drawn(rng, "{b40}"));
        assert_eq!(found(&format!("{id}{gap}{key}\n")), [("aws-access-key", &*id), ("aws-secret-key", &key)]);
        assert_eq!(found(&key), []);
        for other in ["{h40}", "{a20}/{a40}"] {
            assert_eq!(found(&format!("{id}{gap}{}", drawn(rng, other))).len(), 1);
        }
    }
}
