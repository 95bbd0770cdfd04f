//! Finds the strings of a request that are text for the model. Everything counts as such unless it is listed
//! here, so a field that a provider adds tomorrow is masked too.
//!
//! serde_json checks the syntax, but can't say where a string lies, and the bytes round it must stay as they are.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::refusal::Refusal;

const DEEPEST: usize = 256;

/// An object under one of these keys is a tool's own data, in which no name has a provider's meaning.
const FREE_FORM: [&str; 9] = [
    "input",
    "args",
    "arguments",
    "response",
    "output",
    "structuredContent",
    "input_schema",
    "parameters",
    "parametersJsonSchema",
];
/// What the provider looks up or decrypts.
const OPAQUE: [&str; 14] = [
    "id",
    "model",
    "project",
    "cloudaicompanionProject",
    "duetProject",
    "cachedContent",
    "prompt_cache_key",
    "signature",
    "thoughtSignature",
    "thought_signature",
    "reasoning_opaque",
    "encrypted_content",
    "encrypted_index",
    "encrypted_stdout",
];
/// The same for one field of a block of this type.
const OPAQUE_IN_BLOCK: [(&str, &str); 4] = [
    ("base64", "data"),
    ("redacted_thinking", "data"),
    ("reasoning.encrypted", "data"),
    ("image_generation_call", "result"),
];
/// Text in a block of this type that its signature covers. The model wrote it, so the provider has it already.
const SIGNED: [(&str, &str); 2] = [("thinking", "thinking"), ("reasoning.text", "text")];
/// An object under one of these keys has base64 in `data`.
const MEDIA: [&str; 3] = ["inlineData", "inline_data", "input_audio"];
/// Where a `data:` URL is an attachment.
const ATTACHMENTS: [&str; 3] = ["url", "image_url", "file_data"];

pub struct Text<'a> {
    /// In the request, with the quotes.
    pub span: Range<usize>,
    /// The key that it stands under.
    pub key: &'a str,
}

/// The texts in their order.
pub fn find(json: &str) -> Result<Vec<Text<'_>>, Refusal> {
    serde_json::from_str::<IgnoredAny>(json).map_err(|error| {
        Refusal::unreadable(format!("isn't valid JSON (line {}, column {})", error.line(), error.column()))
    })?;
    let mut walk = Walk { json, at: 0, texts: Vec::new() };
    walk.value("", false, 0)?;
    walk.texts.sort_unstable_by_key(|text| text.span.start);
    Ok(walk.texts)
}

/// Goes through JSON that is known to be valid.
struct Walk<'a> {
    json: &'a str,
    at: usize,
    texts: Vec<Text<'a>>,
}

impl<'a> Walk<'a> {
    fn value(&mut self, key: &'a str, is_free: bool, depth: usize) -> Result<(), Refusal> {
        if depth > DEEPEST {
            return Err(Refusal::unreadable(format!("is nested deeper than the limit of {DEEPEST} levels")));
        }
        match self.peek() {
            b'"' => {
                let span = self.string();
                self.texts.push(Text { span, key });
            }
            b'{' => self.object(key, is_free, depth)?,
            b'[' => {
                self.at += 1;
                while self.peek() != b']' {
                    self.value(key, is_free, depth + 1)?;
                }
                self.at += 1;
            }
            _ => self.skip(|byte| !b",]}".contains(&byte)),
        }
        Ok(())
    }

    fn object(&mut self, parent: &str, is_free: bool, depth: usize) -> Result<(), Refusal> {
        let mut strings = Vec::new();
        self.at += 1;
        while self.peek() != b'}' {
            let name = self.string();
            let key = self.inside(&name);
            self.texts.extend(is_free.then_some(Text { span: name, key: "" }));
            match self.peek() {
                b'"' => strings.push(Text { span: self.string(), key }),
                first => {
                    self.value(key, is_free || (first == b'{' && FREE_FORM.contains(&key)), depth + 1)?
                }
            }
        }
        self.at += 1;
        let field = |key: &str| {
            strings.iter().find(|text| text.key == key).map_or("", |text| self.inside(&text.span))
        };
        let media_type = ["media_type", "mimeType", "mime_type"].map(field).concat();
        let block =
            Block { parent, kind: field("type"), is_signed: !field("signature").is_empty(), media_type };
        strings.retain(|text| is_free || !block.is_opaque(text.key, self.inside(&text.span)));
        self.texts.append(&mut strings);
        Ok(())
    }

    /// The first byte of the next value, key or closing bracket.
    fn peek(&mut self) -> u8 {
        self.skip(|byte| b" \t\r\n,:".contains(&byte));
        self.json.as_bytes()[self.at]
    }

    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) {
        self.at += self.json.as_bytes()[self.at..].iter().take_while(|&&byte| is_skipped(byte)).count();
    }

    fn string(&mut self) -> Range<usize> {
        let (start, rest) = (self.at, &self.json.as_bytes()[self.at + 1..]);
        let backslashes =
            |quote: usize| rest[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count();
        let length = memchr::memchr_iter(b'"', rest).find(|&quote| backslashes(quote) % 2 == 0);
        self.at += length.expect("the JSON is valid") + 2;
        start..self.at
    }

    fn inside(&self, string: &Range<usize>) -> &'a str {
        &self.json[string.start + 1..string.end - 1]
    }
}

/// What an object says of its own strings.
struct Block<'a> {
    parent: &'a str,
    kind: &'a str,
    is_signed: bool,
    media_type: String,
}

impl Block<'_> {
    fn is_opaque(&self, key: &str, value: &str) -> bool {
        let is_data =
            OPAQUE_IN_BLOCK.contains(&(self.kind, key)) || (key == "data" && MEDIA.contains(&self.parent));
        let is_attachment = ATTACHMENTS.contains(&key) && value.starts_with("data:");
        OPAQUE.contains(&key)
            || key.ends_with("_id")
            || (self.is_signed && SIGNED.contains(&(self.kind, key)))
            || (is_data && !self.media_type.starts_with("text"))
            || (is_attachment && !value.starts_with("data:text"))
    }
}
