//! Splits code in any of the usual scripting languages into names, strings and signs.

use crate::app::shell::UNKNOWN;

#[derive(Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    Text(String),
    Sign(char),
}

impl Token<'_> {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// `comment` is what starts a comment that runs to the end of its line.
pub fn split<'a>(mut code: &'a str, comment: &str, runs_backticks: bool) -> Vec<Token<'a>> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        if code.starts_with(comment) {
            code = code.trim_start_matches(|c| c != '\n');
        } else if is_in_name(first) {
            let name;
            (name, code) = code.split_at(code.find(|c| !is_in_name(c)).unwrap_or(code.len()));
            // Python's prefixes, as in r'...'.
            if !(matches!(name, "r" | "b" | "f") && code.starts_with(['"', '\''])) {
                tokens.push(Token::Name(name));
            }
        } else if let Some(quote) =
            ["\"\"\"", "'''", "\"", "'", "`"].iter().find(|quote| code.starts_with(**quote))
        {
            let text;
            (text, code) = string(&code[quote.len()..], quote);
            if runs_backticks && *quote == "`" {
                tokens.extend([Token::Name("system"), Token::Text(text), Token::Sign(';')]);
            } else {
                tokens.push(Token::Text(text));
            }
        } else {
            tokens.extend((first == '\n' || !first.is_whitespace()).then_some(Token::Sign(first)));
            code = &code[first.len_utf8()..];
        }
    }
    tokens
}

fn string<'a>(code: &'a str, quote: &str) -> (String, &'a str) {
    let mut text = String::new();
    let mut chars = code.chars();
    loop {
        if let Some(rest) = chars.as_str().strip_prefix(quote) {
            return (text, rest);
        }
        match chars.next() {
            Some('\\') => text.extend(chars.next().map(|c| if c == 'n' { '\n' } else { c })),
            Some(c) => text.push(c),
            None => return (text, ""),
        }
    }
}

/// The tokens up to the end of the call or the statement that they are in.
pub fn arguments<'a, 'b>(tokens: &'a [Token<'b>]) -> &'a [Token<'b>] {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        match token {
            Token::Sign('(') => depth += 1,
            Token::Sign(')') => depth -= 1,
            _ => {}
        }
        depth < 0 || *token == Token::Sign(';')
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

/// The first argument as one text, with [`UNKNOWN`] for each part that is joined to its strings.
pub fn joined(arguments: &[Token<'_>]) -> String {
    let first =
        second_argument(arguments).map_or(arguments, |rest| &arguments[..arguments.len() - rest.len() - 1]);
    let mut text = String::new();
    for token in first
        .iter()
        .take_while(|token| !matches!(token, Token::Sign('\n' | '}') | Token::Name("split" | "or")))
    {
        match token {
            Token::Text(part) => text += part,
            Token::Name(_) if !text.ends_with(UNKNOWN) => text.push(UNKNOWN),
            _ => {}
        }
    }
    text
}

/// What follows the first comma of an argument list.
pub fn second_argument<'a, 'b>(arguments: &'a [Token<'b>]) -> Option<&'a [Token<'b>]> {
    let mut depth = 0;
    let comma = arguments.iter().position(|token| {
        match token {
            Token::Sign('(' | '[' | '{') => depth += 1,
            Token::Sign(')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        depth == 0 && *token == Token::Sign(',')
    });
    Some(&arguments[comma? + 1..])
}
