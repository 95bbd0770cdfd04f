//! Tells from the plain parts of a regular expression whether a text can match it.

pub struct Pattern {
    /// For each alternative, the pieces that a match must have.
    choices: Vec<Vec<String>>,
    ignores_case: bool,
}

impl Pattern {
    /// Any of the expressions may match. They can be in any of the usual dialects.
    pub fn new<'a>(expressions: impl IntoIterator<Item = &'a str>, ignores_case: bool) -> Self {
        let choices = expressions.into_iter().flat_map(|expression| expression.split('|')).map(pieces);
        Self { choices: choices.collect(), ignores_case }
    }

    pub fn may_match(&self, text: &str) -> bool {
        let fold = |text: &str| if self.ignores_case { text.to_lowercase() } else { text.to_owned() };
        let text = fold(text);
        self.choices.iter().any(|pieces| pieces.iter().all(|piece| text.contains(&fold(piece))))
    }
}

fn pieces(expression: &str) -> Vec<String> {
    let mut plain = String::new();
    let mut chars = expression.chars();
    while let Some(c) = chars.next() {
        match c {
            // What comes before may be left out, and so may a whole group.
            '*' | '?' | '{' if plain.ends_with(')') => return Vec::new(),
            '*' | '?' | '{' => {
                plain.pop();
                if c == '{' {
                    chars.find(|end| *end == '}');
                }
                plain.push('.');
            }
            '[' => plain.extend(chars.find(|end| *end == ']').map(|_| '.')),
            '\\' if chars.as_str().starts_with(['?', '{', ')']) => {}
            '\\' => plain.extend(chars.next().map(|next| if "/-".contains(next) { next } else { '.' })),
            _ => plain.push(c),
        }
    }
    plain.split(['.', '^', '$', '+', '(', ')', ']', crate::app::shell::UNKNOWN]).map(str::to_owned).collect()
}
