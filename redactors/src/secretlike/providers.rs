//! Tokens that a provider's fixed prefix and shape give away.

use std::ops::{Range, RangeInclusive};

use super::random::looks_random;

/// A provider's token in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub span: Range<usize>,
    /// Where the fixed prefix ends.
    pub body: usize,
    /// As a mask names it: `github-token`.
    pub name: &'static str,
}

#[derive(Clone, Copy)]
enum Body {
    Alphanumeric,
    Capitals,
    Hex,
    /// Letters, digits, `-` and `_`, which a name could be too: so it must look random.
    Base64Url,
    /// The same in sections with dots between them.
    Dotted,
}

struct Shape(&'static str, &'static str, Body, RangeInclusive<usize>);

const LONG: usize = 4096;

/// Where two shapes fit, the first counts. A search looks for a prefix's last two bytes, so those
/// should be rare: none ends as a date does.
const SHAPES: &[Shape] = &[
    Shape("github-token", "ghp_", Body::Alphanumeric, 30..=255),
    Shape("github-token", "gho_", Body::Alphanumeric, 30..=255),
    Shape("github-token", "ghu_", Body::Alphanumeric, 30..=255),
    Shape("github-token", "ghs_", Body::Alphanumeric, 30..=255),
    Shape("github-token", "ghr_", Body::Alphanumeric, 30..=255),
    Shape("github-token", "github_pat_", Body::Base64Url, 36..=255),
    Shape("gitlab-token", "glpat-", Body::Dotted, 20..=320),
    Shape("gitlab-token", "gldt-", Body::Dotted, 20..=320),
    Shape("gitlab-token", "glrt-", Body::Dotted, 20..=320),
    Shape("gitlab-token", "glptt-", Body::Base64Url, 20..=64),
    Shape("aws-access-key", "AKIA", Body::Capitals, 16..=16),
    Shape("aws-access-key", "ASIA", Body::Capitals, 16..=16),
    Shape("google-api-key", "AIza", Body::Base64Url, 35..=35),
    Shape("google-oauth-secret", "GOCSPX-", Body::Base64Url, 24..=40),
    Shape("google-oauth-token", "ya29.", Body::Dotted, 30..=LONG),
    Shape("stripe-key", "sk_live_", Body::Alphanumeric, 20..=255),
    Shape("stripe-key", "sk_test_", Body::Alphanumeric, 20..=255),
    Shape("stripe-key", "rk_live_", Body::Alphanumeric, 20..=255),
    Shape("stripe-key", "rk_test_", Body::Alphanumeric, 20..=255),
    Shape("stripe-webhook-secret", "whsec_", Body::Alphanumeric, 32..=128),
    Shape("slack-token", "xoxb-", Body::Base64Url, 24..=255),
    Shape("slack-token", "xoxp-", Body::Base64Url, 24..=255),
    Shape("slack-token", "xoxa-", Body::Base64Url, 24..=255),
    Shape("slack-token", "xoxr-", Body::Base64Url, 24..=255),
    Shape("slack-token", "xoxs-", Body::Base64Url, 24..=255),
    Shape("slack-token", "xoxc-", Body::Base64Url, 24..=255),
    Shape("slack-token", "xapp-", Body::Base64Url, 24..=255),
    Shape("anthropic-key", "sk-ant-", Body::Base64Url, 32..=255),
    Shape("openrouter-key", "sk-or-", Body::Base64Url, 67..=67),
    Shape("openai-key", "sk-proj-", Body::Base64Url, 32..=255),
    Shape("openai-key", "sk-svcacct-", Body::Base64Url, 32..=255),
    Shape("openai-key", "sk-admin-", Body::Base64Url, 32..=255),
    Shape("openai-key", "sk-", Body::Alphanumeric, 48..=48),
    Shape("groq-key", "gsk_", Body::Alphanumeric, 48..=56),
    Shape("xai-key", "xai-", Body::Alphanumeric, 80..=80),
    Shape("hugging-face-token", "hf_", Body::Alphanumeric, 34..=40),
    Shape("replicate-token", "r8_", Body::Alphanumeric, 37..=37),
    Shape("npm-token", "npm_", Body::Alphanumeric, 36..=48),
    Shape("pypi-token", "pypi-", Body::Base64Url, 50..=LONG),
    Shape("rubygems-token", "rubygems_", Body::Hex, 48..=48),
    Shape("docker-token", "dckr_pat_", Body::Base64Url, 24..=64),
    Shape("sendgrid-key", "SG.", Body::Dotted, 60..=80),
    Shape("shopify-token", "shpat_", Body::Hex, 32..=32),
    Shape("shopify-token", "shpss_", Body::Hex, 32..=32),
    Shape("digitalocean-token", "dop_v1_", Body::Hex, 64..=64),
    Shape("digitalocean-token", "doo_v1_", Body::Hex, 64..=64),
    Shape("vault-token", "hvs.", Body::Base64Url, 24..=LONG),
    Shape("doppler-token", "dp.pt.", Body::Alphanumeric, 40..=44),
    Shape("doppler-token", "dp.st.", Body::Dotted, 40..=90),
    Shape("supabase-token", "sbp_", Body::Hex, 40..=40),
    Shape("supabase-key", "sb_secret_", Body::Base64Url, 24..=64),
    Shape("netlify-token", "nfp_", Body::Alphanumeric, 36..=40),
    Shape("planetscale-token", "pscale_tkn_", Body::Base64Url, 32..=64),
    Shape("planetscale-password", "pscale_pw_", Body::Base64Url, 32..=64),
    Shape("pulumi-token", "pul-", Body::Hex, 40..=40),
    Shape("linear-key", "lin_api_", Body::Alphanumeric, 40..=40),
    Shape("notion-token", "ntn_", Body::Alphanumeric, 40..=50),
    Shape("grafana-token", "glsa_", Body::Base64Url, 41..=41),
    Shape("sentry-token", "sntryu_", Body::Hex, 64..=64),
    Shape("postman-key", "PMAK-", Body::Base64Url, 59..=59),
    Shape("atlassian-token", "ATATT3", Body::Base64Url, 100..=255),
    Shape("tailscale-key", "tskey-", Body::Base64Url, 32..=128),
    Shape("age-key", "AGE-SECRET-KEY-", Body::Capitals, 59..=59),
];

const fn pair(bytes: [u8; 2]) -> usize {
    u16::from_le_bytes(bytes) as usize
}

/// Which two bytes end a prefix. Built by the compiler, so it costs nothing at start-up.
static ENDS_A_PREFIX: [bool; 1 << 16] = {
    let mut table = [false; 1 << 16];
    let mut index = 0;
    while index < SHAPES.len() {
        let prefix = SHAPES[index].1.as_bytes();
        table[pair([prefix[prefix.len() - 2], prefix[prefix.len() - 1]])] = true;
        index += 1;
    }
    table
};

const SHORTEST_BODY: usize = 16;

/// The token that the whole word is.
pub fn provider_token(word: &str) -> Option<Token> {
    let text = word.as_bytes();
    let mut shapes = SHAPES.iter().filter(|shape| text.starts_with(shape.1.as_bytes()));
    shapes.find_map(|shape| shape.token(text, shape.1.len())).filter(|token| token.span.end == text.len())
}

/// All tokens in a text, in order.
pub fn find_tokens(text: &[u8]) -> Vec<Token> {
    const STEP: usize = 16;
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    // The last bytes can hold no prefix, as a body must follow it.
    while let Some(block) = text[start..].first_chunk::<{ STEP + 1 }>() {
        let ends_a_prefix = |at: usize| ENDS_A_PREFIX[pair(block[at..at + 2].try_into().unwrap_or_default())];
        if (0..STEP).map(|at| u8::from(ends_a_prefix(at))).sum::<u8>() > 0 {
            for body in (0..STEP).filter(|&at| ends_a_prefix(at)).map(|at| start + at + 2) {
                if tokens.last().is_none_or(|last| last.span.end < body) {
                    tokens.extend(token_with_body_at(text, body));
                }
            }
        }
        start += STEP;
    }
    tokens
}

fn token_with_body_at(text: &[u8], body: usize) -> Option<Token> {
    if !text.get(body..body + SHORTEST_BODY)?.iter().all(|&byte| Body::Dotted.allows(byte)) {
        return None;
    }
    let mut shapes = SHAPES.iter().filter(|shape| text[..body].ends_with(shape.1.as_bytes()));
    shapes.find_map(|shape| shape.token(text, body))
}

impl Shape {
    fn token(&self, text: &[u8], body: usize) -> Option<Token> {
        let Self(name, prefix, alphabet, lengths) = self;
        let start = body - prefix.len();
        if !ends_a_word(&text[..start]) {
            return None;
        }
        let run =
            text[body..].iter().take(lengths.end() + 1).take_while(|&&byte| alphabet.allows(byte)).count();
        let word = std::str::from_utf8(&text[body..body + run]).ok()?.trim_end_matches('.');
        let end = body + word.len();
        let stands_alone = !text.get(end).is_some_and(u8::is_ascii_alphanumeric);
        (lengths.contains(&word.len()) && stands_alone && alphabet.is_real(word)).then_some(Token {
            span: start..end,
            body,
            name,
        })
    }
}

/// Whether a token may start after this text: also after `\n`, `%3D` or a terminal's colour code.
fn ends_a_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', b'n' | b'r' | b't']
        | [.., b'%', _, _]
        | [.., b'[' | b'0'..=b'9', b'm']
        | [.., b'[', b'K'] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

impl Body {
    fn allows(self, byte: u8) -> bool {
        match self {
            Self::Alphanumeric => byte.is_ascii_alphanumeric(),
            Self::Capitals => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Self::Hex => byte.is_ascii_hexdigit(),
            Self::Base64Url => byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'),
            Self::Dotted => byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'),
        }
    }

    /// Manuals show tokens of the right shape, filled with `x` or the word EXAMPLE.
    fn is_real(self, body: &str) -> bool {
        let is_sample =
            ["EXAMPLE", "xxxxxxxx", "XXXXXXXX", "0000000000"].iter().any(|fill| body.contains(fill));
        let has = |test: fn(&u8) -> bool| body.as_bytes().iter().any(test);
        let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
        !is_sample && (!matches!(self, Self::Base64Url | Self::Dotted) || is_mixed || looks_random(body))
    }
}
