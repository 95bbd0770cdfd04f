//! Takes the words out of a script, and leaves a skeleton that the grammar can read.
//!
//! The grammar knows statements and expressions, but rejects or misreads everyday words such as `./gradlew`,
//! `$HOME\a`, `a >b` and `A="b c"`. So each word is replaced by its number in a list: `rm $HOME\a, b` becomes
//! `c ('0') ($w.j('1',$2,'3'),'4')`, where `c` starts a command and `$w.j` joins the parts of a word.

mod words;

use std::ops::Range;

pub use words::redirection;
use words::{ends_word, is_in_name, split_while, variable};

use crate::app::shell::limits::MAX_NESTING;
use crate::app::shell::walk::Walked;
use crate::app::shell::{Limit, fits, listed};

/// Others, such as `switch` and `process`, are read as commands that are given blocks.
const KEYWORDS: &str = "if elseif else foreach for while do until try catch finally function filter param \
    return throw exit break continue";

#[derive(Default)]
pub struct Skeleton {
    pub text: String,
    /// Each without its quotes, and whether it starts with none.
    pub words: Vec<(String, bool)>,
    /// Where in `text` each command lies.
    pub commands: Vec<Range<usize>>,
}

/// What a pair of brackets holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Body {
    Statements,
    Table,
    Cases,
}

struct Scanner<'a> {
    rest: &'a str,
    depth: usize,
    out: Skeleton,
}

pub fn of(script: &str) -> Walked<Skeleton> {
    let mut scanner = Scanner { rest: script, depth: 0, out: Skeleton::default() };
    scanner.statements(Body::Statements)?;
    // A stray bracket stays, so that the text doesn't parse.
    while let Some(stray) = scanner.next() {
        scanner.out.text.extend([stray, ';']);
        scanner.statements(Body::Statements)?;
    }
    scanner.put(";\n");
    Ok(scanner.out)
}

impl<'a> Scanner<'a> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.rest = &self.rest[c.len_utf8()..])
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).inspect(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = split_while(self.rest, test);
        taken
    }

    fn put(&mut self, text: &str) {
        self.out.text += text;
    }

    /// Writes a word's number between two signs.
    fn put_word(&mut self, before: &str, word: &str, is_bare: bool, after: &str) {
        self.put(&format!("{before}{}{after}", self.out.words.len()));
        self.out.words.push((word.to_owned(), is_bare));
    }

    /// Skips blanks and comments, up to the end of the line.
    fn skip(&mut self) {
        loop {
            self.take_while(|c| c.is_whitespace() && c != '\n');
            if self.eat("<#") {
                self.rest = self.rest.split_once("#>").map_or("", |(_, rest)| rest);
            } else if self.eat("#") {
                self.take_while(|c| c != '\n');
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return;
            }
        }
    }

    /// Reads up to a closing bracket.
    fn statements(&mut self, body: Body) -> Walked {
        let mut last = ';';
        loop {
            self.skip();
            let (word, _) = split_while(self.rest, |c| !ends_word(c) && c != '[');
            let digits = split_while(word, is_in_name).0.trim_end_matches(|c| "kmgtbKMGTB".contains(c));
            let is_keyword = last != '|' && listed(KEYWORDS, &word.to_ascii_lowercase());
            match self.peek() {
                None | Some(')' | '}' | ']') => return Ok(()),
                Some('\n') => {
                    self.take_while(char::is_whitespace);
                    self.put(if self.rest.starts_with('|') { " " } else { "\n" });
                    continue;
                }
                _ if self.eat("&&") => self.put(" &&"),
                _ if self.eat("||") => self.put(" ||"),
                _ if self.eat("|") => self.put(" |"),
                _ if self.eat(";") => self.put(";"),
                Some(c)
                    if body == Body::Table && last != '=' && is_in_name(c) && !fits("else|elseif", word) =>
                {
                    let key = self.take_while(|c| !ends_word(c) && c != '=');
                    self.put_word("'", key, false, "'");
                    self.expression()?;
                }
                _ if body == Body::Cases => self.command()?,
                Some('$' | '(' | '@' | '[' | '{' | '\'' | '"' | '-' | '+' | '!' | ',') => {
                    self.expression()?
                }
                _ if is_keyword || digits.parse::<u64>().is_ok() => self.expression()?,
                _ => self.command()?,
            }
            last = self.out.text.chars().next_back().unwrap_or(';');
        }
    }

    /// Reads up to where a command may start.
    fn expression(&mut self) -> Walked {
        loop {
            self.skip();
            self.put(" ");
            match self.peek() {
                None | Some('\n' | ';' | '|' | '&' | ')' | '}' | ']') => return Ok(()),
                _ if redirection(self.rest).is_some() => {
                    self.put("|");
                    self.put_word(" c ('", "Write-Output", true, "')");
                    return self.arguments(Body::Statements);
                }
                _ if self.eat("=") || self.eat("??=") => break self.put("="),
                _ if self.eat("+=") => break self.put("+="),
                _ if self.eat("-=") || self.eat("*=") || self.eat("/=") => break self.put("*="),
                // The grammar lacks these operators. Like `*`, they give a value that isn't known.
                _ if self.eat("??") || self.eat("?") || self.eat(":") => self.put("*"),
                // The grammar knows no empty list of parameters.
                _ if self.eat("param()") || self.eat("Param()") => return Ok(()),
                _ if self.eat("++") || self.eat("--") => {}
                _ if self.eat("..") => self.put(".."),
                _ if self.value()? => {}
                Some(c) if c.is_alphabetic() || c == '-' => {
                    self.next();
                    let word = format!("{c}{}", self.take_while(char::is_alphabetic)).to_ascii_lowercase();
                    self.put(&word);
                    self.skip();
                    if listed("function filter", &word) {
                        let name = self.take_while(|c| !ends_word(c));
                        self.put_word(" f", name, false, "");
                    } else if word == "param" && self.value()? {
                        break self.put(";");
                    } else if listed("in return throw exit", &word) {
                        break self.put(" ");
                    }
                }
                Some(_) => {
                    let sign = self.next();
                    self.out.text.extend(sign);
                }
            }
            // What follows a block may be the next statement.
            if self.out.text.ends_with('}')
                && self.rest.trim_start_matches(' ').starts_with(char::is_alphabetic)
            {
                break;
            }
        }
        Ok(())
    }

    /// Reads a variable, a string, a number, a type or brackets, and the members after it. False if none is there.
    fn value(&mut self) -> Walked<bool> {
        if let Some((name, rest)) = variable(self.rest) {
            self.rest = rest;
            self.put_word("$", name, false, "");
        } else if self.rest.starts_with(['\'', '"'])
            || self.rest.starts_with("@'")
            || self.rest.starts_with("@\"")
        {
            self.word(false)?;
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            let number = self.take_while(is_in_name);
            self.put_word("'", number, false, "'");
        } else if self.rest.starts_with('[') {
            let mut open = 0;
            let end = self.rest.find(|c| {
                open += i32::from(c == '[') - i32::from(c == ']');
                open == 0
            });
            let (name, rest) = self.rest.split_at(end.map_or(self.rest.len(), |end| end + 1));
            self.rest = rest;
            // An attribute, such as `[Parameter()]`, changes nothing here.
            if !name.contains('(') {
                self.put_word("[t", name.trim_matches(['[', ']']), false, "]");
            }
            if !rest.starts_with("::") {
                return Ok(true);
            }
        } else if !self.brackets(Body::Statements)? {
            return Ok(false);
        }
        self.members().map(|()| true)
    }

    fn members(&mut self) -> Walked {
        loop {
            let dot = [".", "?.", "::"].iter().find_map(|dot| self.rest.strip_prefix(dot));
            if let Some(rest) = dot.filter(|rest| rest.starts_with(|c| is_in_name(c) || c == '$')) {
                self.rest = rest.trim_start_matches('$');
                let name = self.take_while(is_in_name);
                self.put_word(".'", name, false, "'");
                // As in `.Where{ }`.
                if self.rest.starts_with('{') && listed("where foreach", &name.to_ascii_lowercase()) {
                    self.put("(");
                    self.brackets(Body::Statements)?;
                    self.put(")");
                } else if self.rest.starts_with('(') {
                    self.brackets(Body::Statements)?;
                }
            } else if (self.rest.starts_with(".'") || self.rest.starts_with(".\"")) && self.eat(".") {
                self.put(".");
                self.word(false)?;
            } else if self.rest.starts_with('[') {
                self.enclosed("[", Body::Statements, "]")?;
            } else {
                return Ok(());
            }
        }
    }

    /// False if none open here. The grammar wants a statement where PowerShell doesn't, so some get an empty one.
    fn brackets(&mut self, block: Body) -> Walked<bool> {
        let pairs = [
            ("(", Body::Statements, ")"),
            ("$(", Body::Statements, ";)"),
            ("@(", Body::Statements, ";)"),
            ("@{", Body::Table, "}"),
            ("{", block, ";}"),
        ];
        let Some((open, body, close)) = pairs.into_iter().find(|pair| self.rest.starts_with(pair.0)) else {
            return Ok(false);
        };
        self.enclosed(open, body, close).map(|()| true)
    }

    fn enclosed(&mut self, open: &str, body: Body, close: &str) -> Walked {
        if self.depth == MAX_NESTING {
            return Err(Limit::Nesting);
        }
        self.eat(open);
        self.put(open);
        self.depth += 1;
        self.statements(body)?;
        self.depth -= 1;
        if self.eat(close.trim_start_matches(';')) {
            self.put(close);
        }
        Ok(())
    }

    fn command(&mut self) -> Walked {
        // The operators that call a command add nothing to it.
        let _ = self.eat("&") || self.eat(". ");
        let is_switch = split_while(self.rest, |c| !ends_word(c)).0.eq_ignore_ascii_case("switch");
        self.put(" ");
        let start = self.out.text.len();
        self.put("c");
        self.arguments(if is_switch { Body::Cases } else { Body::Statements })?;
        self.out.commands.push(start..self.out.text.len());
        Ok(())
    }

    fn arguments(&mut self, block: Body) -> Walked {
        loop {
            self.skip();
            if block == Body::Cases && self.rest.trim_start().starts_with('{') {
                self.take_while(char::is_whitespace);
            }
            match self.peek() {
                // A job in the background.
                _ if !self.rest.starts_with("&&") && self.eat("&") => {
                    self.put(";");
                    return Ok(());
                }
                None | Some('\n' | ';' | '|' | '&' | ')' | '}') => return Ok(()),
                _ => self.put(" ("),
            }
            self.argument(block)?;
            self.skip();
            while self.eat(",") {
                self.put(",");
                self.take_while(char::is_whitespace);
                self.skip();
                self.argument(block)?;
                self.skip();
            }
            self.put(")");
        }
    }
}
