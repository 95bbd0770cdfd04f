//! Operators and members. What matters is the paths that they build, and whether they still show a secret.

use super::syntax::Node;
use super::value::{Value, joined};
use super::{Reader, cmdlets};
use crate::app::shell::walk::Walked;
use crate::app::shell::{Arg, UNKNOWN, fits};

/// Members that tell nothing of the values in a text.
const SUMMARIES: &str = "count|length|keys|key|name|linenumber|filename|path|contains*|startswith|endswith|equals\
    |indexof|isnullor*|ismatch|gettype|add";
/// Members that leave a path as it is.
const SAME: &str = "fullname|path|pspath|providerpath|tostring|trim*|getenumerator";
const COMPARISONS: &str =
    "*eq|*ne|*gt|*ge|*lt|*le|*like|*match|*contains|-in|-notin|-is|-isnot|-or|-xor|-not|!|-and";

impl Reader<'_> {
    pub fn operator(&mut self, sign: &str, operands: &[Node]) -> Walked<Vec<Value>> {
        let Some((first, others)) = operands.split_first() else { return Ok(Vec::new()) };
        let is_list = self.is_list(first);
        let (left, right) = (self.evaluate(first)?, self.evaluate_all(others)?);
        let text = |index: usize| right.get(index).map(|value| value.arg().text).unwrap_or_default();
        Ok(match (sign, &left[..]) {
            ("void", _) => Vec::new(),
            ("cast", _) => match first {
                Node::Type(name) if fits("void|bool", name) => Vec::new(),
                _ => right,
            },
            ("index", [Value::Table(_)]) => self.member(&text(0).to_lowercase(), left, Vec::new())?,
            ("index", _) => self.element(&left, text(0).parse().ok())?,
            ("-not" | "!", [Value::Test { path, exists }]) => {
                vec![Value::Test { path: path.clone(), exists: !exists }]
            }
            ("+", [one]) if !is_list && !right.iter().any(Value::is_file) => {
                vec![Value::Text(joined(&[one.clone(), Value::Text(joined(&right, " "))], ""))]
            }
            ("+" | "," | "array", _) => [left, right].concat(),
            ("-join", _) => {
                self.walker.spend(left.len() * text(0).len())?;
                vec![Value::Text(joined(&left, &text(0)))]
            }
            ("-f", [format]) => {
                let mut filled = format.arg();
                for (index, value) in right.iter().map(Value::arg).enumerate() {
                    let slot = format!("{{{index}}}");
                    self.walker
                        .spend(filled.text.len() + filled.text.matches(&slot).count() * value.text.len())?;
                    filled.text = filled.text.replace(&slot, &value.text);
                    filled.sources.extend(value.sources);
                }
                vec![Value::Text(filled)]
            }
            ("-split", _) => vec![Value::Fields(joined(&left, "\n"), text(0))],
            ("-replace" | "-creplace" | "-ireplace", _) => {
                let script = format!("s/{}/{}/", text(0).replace("(?<==)", "="), text(1).replace("$0", "&"));
                self.filter(&["sed", &script], &left)?
            }
            _ if fits(COMPARISONS, sign) => self.compare(sign, first, left, &text(0))?,
            _ => Value::made_of(&[left, right].concat()),
        })
    }

    fn compare(&mut self, sign: &str, first: &Node, left: Vec<Value>, pattern: &str) -> Walked<Vec<Value>> {
        if sign == "-match" {
            // In `(.*)=(.*)`, the first group is a key.
            let has_key = pattern.split_once(')').is_some_and(|(_, rest)| fits(r"=*|\s*=*", rest));
            let groups = if has_key { "(=)" } else { "" };
            self.set("matches", vec![Value::Fields(joined(&left, "\n"), groups.into())])?;
        }
        // On the lines of a file it gives those that match, and on one text true or false.
        let reads_lines = |&id: &usize| {
            let call = &self.walker.calls[id];
            call.program == "cat" && call.args.iter().all(|arg| arg.text != "--raw")
        };
        let is_item = matches!(first, Node::Variable(name) if name == "_");
        let picks =
            fits("*like|*match", sign) && !is_item && joined(&left, "").sources.iter().any(reads_lines);
        Ok(if picks { left } else { Value::unknown() })
    }

    /// Sends a text through the program that does the same to it, since the rules know which ones drop values.
    fn filter(&mut self, words: &[&str], input: &[Value]) -> Walked<Vec<Value>> {
        if input.iter().all(|value| value.is_file() || value.arg().sources.is_empty()) {
            return Ok(Value::unknown());
        }
        self.program(&Vec::from_iter(words.iter().copied().map(Arg::literal)), Some(input))
    }

    pub fn element(&mut self, values: &[Value], index: Option<usize>) -> Walked<Vec<Value>> {
        self.spend_on(values)?;
        match (values, index) {
            ([Value::Fields(_, groups)], Some(1)) if groups == "(=)" => {
                self.filter(&["cut", "-d=", "-f1"], values)
            }
            ([Value::Fields(_, separator)], Some(0)) => {
                self.filter(&["cut", "-d", &separator.replace(r"\s*", ""), "-f1"], values)
            }
            ([Value::Fields(..)], _) => Ok(Value::made_of(values)),
            (_, Some(index))
                if values.iter().all(|value| value.arg().known().is_some()) && values.len() > 1 =>
            {
                Ok(Vec::from_iter(values.get(index).cloned()))
            }
            // Any element may be meant, so all of them stand for it.
            _ => Ok(values.to_vec()),
        }
    }

    pub fn member_of(&mut self, name: &str, operands: &[Node]) -> Walked<Vec<Value>> {
        let mut values = operands.iter().map(|operand| self.evaluate(operand)).collect::<Walked<Vec<_>>>()?;
        let full_name = match operands.first() {
            Some(Node::Type(of)) => format!("[{}]::{name}", of.trim_start_matches("system.")),
            _ => format!(".{name}"),
        };
        if let Some(row) = cmdlets::find(&full_name) {
            let arguments = values.into_iter().skip(usize::from(full_name.starts_with('[')));
            return self.cmdlet(&row, arguments.map(|values| (None, values)).collect(), None);
        }
        let arguments = values.split_off(1).concat();
        self.member(name, values.concat(), arguments)
    }

    pub fn member(&mut self, name: &str, of: Vec<Value>, arguments: Vec<Value>) -> Walked<Vec<Value>> {
        let text = |index: usize| arguments.get(index).map(|value| value.arg().text).unwrap_or_default();
        let is_path = |value: &Value| value.is_file() || value.arg().known().is_some();
        Ok(match (name, &of[..]) {
            (_, [Value::Table(entries)]) if entries.iter().any(|(key, _)| key.eq_ignore_ascii_case(name)) => {
                let entries = entries.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
                entries.map(|(_, value)| value.clone()).collect()
            }
            ("invoke", [Value::Block(block)]) => self.call(block, vec![(None, arguments)])?,
            // Of the lines that `Select-String` found, the parts that its pattern fits.
            ("matches", [Value::Text(found)]) if found.sources.len() == 1 => {
                let search = &self.walker.calls[found.sources[0]];
                let pattern =
                    search.options("").value("--regexp").map_or(".*".into(), |pattern| pattern.text.clone());
                self.filter(&["grep", "-o", "-e", &pattern], &of)?
            }
            ("split", _) => vec![Value::Fields(joined(&of, "\n"), text(0))],
            // As in `Substring(0, $_.IndexOf('='))`.
            ("substring", _) if text(0) == "0" && text(1).contains(UNKNOWN) => {
                self.filter(&["cut", "-d=", "-f1"], &of)?
            }
            ("substring", _) if text(0) == "0" => self.filter(&["head", "-c", &text(1)], &of)?,
            ("name", _) if of.iter().all(Value::is_file) => {
                let last = |path: Arg| path.with_text(path.text.rsplit('/').next().unwrap_or_default());
                of.iter().map(|file| Value::Text(last(file.arg()))).collect()
            }
            _ if fits(SAME, name) && of.iter().all(is_path) => of,
            _ if fits(SUMMARIES, name) || of.iter().any(Value::is_file) => Value::unknown(),
            _ => Value::made_of(&[of, arguments].concat()),
        })
    }
}
