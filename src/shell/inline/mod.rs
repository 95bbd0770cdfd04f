//! Turns the obvious calls in `python -c`, `node -e` and their like into the commands that they amount to.

mod tokens;

use std::collections::BTreeMap;

use tokens::Token;

use super::walk::{Walked, Walker};
use super::{Arg, Fact, Facts, Input, Redirect, listed, locate};

const DELETES_TREE: &str =
    "rmtree rm_rf rm_r remove_dir remove_entry remove_tree rimraf rimrafSync removeSync emptyDirSync";
const DELETES: &str = "rm rmSync rmdirSync remove unlink unlinkSync rm_f";
const RUNS: &str = "system popen run call check_call check_output Popen getoutput exec execSync execFileSync \
    execFile execvp execlp qx spawn spawnSync shell_exec passthru";
const READS: &str = "open read readlines readFile readFileSync readTextFile readTextFileSync dotenv_values read_text read_bytes file_get_contents";
const WRITES: &str = "write writeFile writeFileSync writeTextFile write_text write_bytes file_put_contents";
const COPIES: &str = "copy copy2 copyfile copytree copyFile copyFileSync cp cpSync copySync";
const MOVES: &str = "move moveSync mv rename renameSync replace";
const PRINTS: &str = "print pprint log puts echo stdout var_dump print_r";

/// An argument list is read this far, which keeps nested calls linear.
const MAX_ARGUMENT_TOKENS: usize = 64;

/// The code, and the variables in it that hold a path or a string.
struct Code<'a> {
    tokens: Vec<Token<'a>>,
    strings: BTreeMap<&'a str, String>,
    home: String,
    /// What it last connected to.
    database: String,
}

impl Walker {
    /// Follows the code that an interpreter is given.
    pub fn run_inline(&mut self, facts: &Facts) -> Walked {
        let Some(code_options) = facts.get(Fact::Code) else { return Ok(()) };
        let options = &facts.options;
        let text = match (options.value(code_options), options.operand(0), self.state.input.clone()) {
            (Some(code), ..) => code.text.clone(),
            (None, Some(code), _) if code_options.is_empty() => code.to_owned(),
            (None, Some("eval"), _) => options.operand(1).unwrap_or_default().to_owned(),
            (None, None | Some("-"), Input::Text(code)) => code.text.clone(),
            _ => return Ok(()),
        };
        let mut code = Code {
            tokens: tokens::split(&text, facts.get(Fact::Comment).unwrap_or("#"), facts.has(Fact::Backticks)),
            strings: BTreeMap::new(),
            home: self.home(),
            database: super::UNKNOWN.into(),
        };
        let prints_all = facts.is(Fact::PrintsResult);
        self.subshell(|walker| {
            walker.state.input = Input::Nothing;
            (0..code.tokens.len()).try_for_each(|index| walker.inline_token(&mut code, index, prints_all))
        })
    }

    fn inline_token(&mut self, code: &mut Code<'_>, index: usize, prints_all: bool) -> Walked {
        let (name, rest) = match &code.tokens[index..] {
            [Token::Name(name), Token::Sign('='), rest @ ..] => {
                match code.string(rest) {
                    Some(value) => drop((self.spend(value.len())?, code.strings.insert(name, value))),
                    None => drop(code.strings.remove(name)),
                }
                return Ok(());
            }
            // awk's pipes from and to a command.
            [Token::Text(command), Token::Sign('|'), Token::Name("getline"), ..]
            | [Token::Name("print" | "printf"), Token::Text(command), Token::Sign('|'), Token::Text(_), ..] =>
            {
                return self.subshell(|walker| walker.shell(command));
            }
            [Token::Name(name), Token::Sign('('), rest @ ..] => (*name, rest),
            [Token::Name(name), rest @ ..] if matches!(rest.first(), Some(Token::Text(_))) => (*name, rest),
            _ => return Ok(()),
        };
        // Lists have a `remove` too, and regular expressions an `exec`.
        let follows = |token| code.tokens[..index].ends_with(&[token, Token::Sign('.')]);
        if (name == "remove" && !follows(Token::Name("os"))) || follows(Token::Sign('/')) {
            return Ok(());
        }
        let args = tokens::arguments(&rest[..rest.len().min(MAX_ARGUMENT_TOKENS)]);
        let texts = || args.iter().filter_map(Token::text);
        if listed(COPIES, name) || listed(MOVES, name) {
            return self.inline_copy(code, index, name, args);
        }
        if listed(RUNS, name) || (name == "execute" && follows(Token::Name("os"))) {
            // The program and its arguments one by one, or a whole command line.
            let is_list = args.contains(&Token::Sign('['))
                || matches!(args, [Token::Text(_), Token::Sign(','), Token::Text(_), ..]);
            let script = match args {
                [Token::Text(_), ..] => Some(tokens::joined(args)),
                _ => code.string(args),
            };
            return match script {
                _ if is_list && texts().next().is_some_and(|program| !program.contains(' ')) => {
                    self.start(&Vec::from_iter(texts().map(Arg::literal)))
                }
                Some(script) => self.subshell(|walker| walker.shell(&script)),
                None => Ok(()),
            };
        }
        let is_method = listed("unlink open read read_text read_bytes write_text write_bytes", name);
        let Some(subject) = code.receiver(index).filter(|_| is_method).or_else(|| code.string(args)) else {
            return Ok(());
        };
        self.spend(subject.len())?;
        let on_subject =
            |words: &[&str]| Vec::from_iter(words.iter().chain([&&*subject]).map(|word| Arg::literal(*word)));
        let is_mode = |text: &&str| text.len() <= 3 && text.chars().all(|c| "rwaxbt+".contains(c));
        let mode =
            texts().filter(|text| *text != subject && listed("open openSync fopen", name)).find(is_mode);
        let mode = mode.unwrap_or_default();
        if let [Token::Sign(')'), Token::Name("as"), Token::Name(file), ..] = &rest[args.len()..] {
            code.strings.insert(file, subject.clone());
        }
        if name == "connect" {
            code.database = subject;
            Ok(())
        } else if listed("execute executescript", name) {
            self.start(&on_subject(&["sqlite3", &code.database, "--"]))
        } else if listed(DELETES_TREE, name)
            || (listed(DELETES, name) && args.contains(&Token::Name("recursive")))
        {
            self.start(&on_subject(&["rm", "-r", "--"]))
        } else if listed(DELETES, name) {
            self.start(&on_subject(&["rm", "--"]))
        } else if mode.starts_with('w')
            || (mode.starts_with('r') && mode.contains('+'))
            || listed("createWriteStream truncateSync", name)
            || (listed(WRITES, name) && (is_method || args.contains(&Token::Sign(','))))
        {
            let path = locate(&self.state.cwd, &subject).into();
            self.run(&[], Vec::new(), vec![Redirect { path, append: false }])
        } else if mode.starts_with('a') || listed("appendFile appendFileSync", name) {
            let path = locate(&self.state.cwd, &subject).into();
            self.run(&[], Vec::new(), vec![Redirect { path, append: true }])
        } else if listed(READS, name) && (prints_all || code.is_printed(index)) {
            self.start(&on_subject(&["cat", "--"]))
        } else {
            Ok(())
        }
    }

    /// `copy(from, to)`, or `from.rename(to)` on a path.
    fn inline_copy(&mut self, code: &Code<'_>, index: usize, name: &str, args: &[Token<'_>]) -> Walked {
        // Strings have a `replace` too.
        let is_of_os = code.tokens[..index].ends_with(&[Token::Name("os"), Token::Sign('.')]);
        let paths = match tokens::second_argument(args) {
            Some(_) if name == "replace" && !is_of_os => return Ok(()),
            Some(second) => [code.string(args), code.string(second)],
            None if args.is_empty() || code.receiver(index).is_none() => return Ok(()),
            None => [code.receiver(index), code.string(args)],
        };
        let program = if listed(COPIES, name) { "cp" } else { "mv" };
        let [from, to] = paths.map(|path| path.map_or(Arg::unknown(Vec::new()), Arg::literal));
        self.start(&[Arg::literal(program), Arg::literal("--"), from, to])
    }
}

impl Code<'_> {
    /// The string that an expression starts with: a literal, a variable, or a path made of one.
    fn string(&self, mut tokens: &[Token<'_>]) -> Option<String> {
        loop {
            tokens = match tokens {
                [Token::Text(_) | Token::Name(_), Token::Sign('+' | '/' | '%'), ..] => return None,
                [Token::Text(text), ..] if text == "~" || text.starts_with("~/") => {
                    return Some(format!("{}{}", self.home, &text[1..]));
                }
                [Token::Text(text), ..] => return Some(text.clone()),
                [
                    Token::Name(name @ ("homedir" | "home" | "getcwd" | "cwd")),
                    Token::Sign('('),
                    Token::Sign(')'),
                    rest @ ..,
                ] => {
                    let is_whole = matches!(rest, [] | [Token::Sign(')' | ',' | ';' | '\n'), ..]);
                    return is_whole
                        .then(|| if name.starts_with("home") { self.home.clone() } else { ".".into() });
                }
                [
                    Token::Name("os" | "process" | "path" | "pathlib" | "Path"),
                    Token::Sign('.'),
                    rest @ ..,
                ]
                | [Token::Name("Path" | "expanduser" | "abspath" | "resolve"), Token::Sign('('), rest @ ..] => {
                    rest
                }
                [Token::Name(name), ..] => return self.strings.get(name).cloned(),
                _ => return None,
            };
        }
    }

    /// The path in `Path('x').method` or `variable.method`.
    fn receiver(&self, method: usize) -> Option<String> {
        match &self.tokens[..method] {
            [.., Token::Name("Path"), Token::Sign('('), path, Token::Sign(')'), Token::Sign('.')]
            | [.., path @ Token::Name(_), Token::Sign('.')] => self.string(std::slice::from_ref(path)),
            _ => None,
        }
    }

    /// Whether the call at `index` is the first thing inside a print.
    fn is_printed(&self, index: usize) -> bool {
        let before = self.tokens[..index].iter().rev().take(12);
        let mut names =
            before.take_while(|token| !matches!(token, Token::Sign(';' | '\n' | ',' | '=' | '[')));
        let summed_up = |name| listed("len in bool sorted keys", name);
        names.find_map(|token| match token {
            Token::Name(name) if summed_up(name) => Some(false),
            Token::Name(name) => listed(PRINTS, name).then_some(true),
            _ => None,
        }) == Some(true)
    }
}
