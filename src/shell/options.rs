//! The one reader of options: clustered, long, with values, in any order.

use std::borrow::Cow;

use super::Arg;

/// Whether `word` is in a list of words separated by spaces.
pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|item| item == word)
}

/// A program's arguments, sorted into options and operands.
///
/// Options are named by lists such as `"-f --force"`. A long name after one dash, as in
/// `-auto-approve`, works too.
#[derive(Debug, Default)]
pub struct Options<'a> {
    flags: Vec<Flag<'a>>,
    pub operands: Vec<&'a Arg>,
    /// How many operands came before `--`, if there is one.
    pub separator: Option<usize>,
    /// The long options that the program also takes in a shortened form.
    shortened: Vec<&'static str>,
}

#[derive(Debug)]
struct Flag<'a> {
    /// Without its dashes.
    name: &'a str,
    value: Option<Cow<'a, Arg>>,
}

impl Flag<'_> {
    fn is_in(&self, names: &str) -> bool {
        names.split_ascii_whitespace().any(|name| name.trim_start_matches('-') == self.name)
    }
}

impl<'a> Options<'a> {
    /// Reads all of `args`. `valued` lists the options whose value may be the next argument.
    pub fn read(args: &'a [Arg], valued: &str) -> Self {
        Self::default().take_all(args, valued)
    }

    /// With nothing read yet, for a program that takes any start of these long options.
    pub(super) fn shortening(shortened: Vec<&'static str>) -> Self {
        Self { shortened, ..Self::default() }
    }

    pub(super) fn take_all(mut self, args: &'a [Arg], valued: &str) -> Self {
        let mut rest = self.take_flags(args, valued);
        while let (None, Some((operand, after))) = (self.separator, rest.split_first()) {
            self.operands.push(operand);
            rest = self.take_flags(after, valued);
        }
        self.operands.extend(rest);
        self
    }

    /// Reads up to the first operand, and returns the arguments from there on.
    pub fn leading(args: &'a [Arg], valued: &str) -> (Self, &'a [Arg]) {
        let mut options = Self::default();
        let rest = options.take_flags(args, valued);
        (options, rest)
    }

    /// Whether one of the options is given, and not turned off as in `--force=false`.
    pub fn has(&self, names: &str) -> bool {
        let is_off = |value: &Arg| matches!(value.text.as_str(), "false" | "none");
        self.flags.iter().any(|flag| flag.is_in(names) && !flag.value.as_deref().is_some_and(is_off))
    }

    /// The last value given to one of the options.
    pub fn value(&self, names: &str) -> Option<&Arg> {
        self.values(names).last()
    }

    pub fn values<'s>(&'s self, names: &str) -> impl Iterator<Item = &'s Arg> {
        self.flags.iter().filter(move |flag| flag.is_in(names)).filter_map(|flag| flag.value.as_deref())
    }

    /// The text of an operand.
    pub fn operand(&self, index: usize) -> Option<&'a str> {
        self.operands.get(index).map(|arg| arg.text.as_str())
    }

    /// Adds the options up to the next operand, and returns the arguments from there on.
    pub(super) fn take_flags(&mut self, mut args: &'a [Arg], valued: &str) -> &'a [Arg] {
        while let Some((arg, rest)) = args.split_first() {
            if arg.text == "--" {
                self.separator = Some(self.operands.len());
                return rest;
            }
            if arg.text.len() < 2 || !arg.text.starts_with('-') {
                break;
            }
            args = rest;
            if let (true, Some(flag), Some((value, rest))) =
                (self.take_flag(arg, valued), self.flags.last_mut(), args.split_first())
            {
                flag.value = Some(Cow::Borrowed(value));
                args = rest;
            }
        }
        args
    }

    /// The shortest long option that starts so. Where several do, the program refuses the call or means that one.
    fn completed(&self, start: &str) -> Option<&'static str> {
        let fitting = self.shortened.iter().filter(|name| start.len() > 2 && name.starts_with(start));
        fitting.copied().min_by_key(|name| name.len())
    }

    /// Returns whether the next argument is its value.
    fn take_flag(&mut self, arg: &'a Arg, valued: &str) -> bool {
        let part = |text: &str| Cow::Owned(arg.with_text(text));
        let (spelled, value) = arg.text.split_once('=').map_or((&*arg.text, None), |(a, b)| (a, Some(b)));
        let spelled = self.completed(spelled).unwrap_or(spelled);
        let takes_value = listed(valued, spelled);
        // In `cut -d=`, the sign is the value.
        let value = value.map(|value| if value.is_empty() && spelled.len() == 2 { "=" } else { value });
        self.flags.push(Flag { name: spelled.trim_start_matches('-'), value: value.map(part) });
        if takes_value || spelled.starts_with("--") || spelled.len() == 2 {
            return takes_value && value.is_none();
        }
        for (start, letter) in spelled.char_indices().skip(1).take(MAX_CLUSTER) {
            let (name, attached) = arg.text[start..].split_at(letter.len_utf8());
            let takes_value =
                valued.split_ascii_whitespace().any(|item| item.strip_prefix('-') == Some(name));
            self.flags
                .push(Flag { name, value: (takes_value && !attached.is_empty()).then(|| part(attached)) });
            if takes_value {
                return attached.is_empty();
            }
        }
        false
    }
}

/// No program has more one-letter options than this.
const MAX_CLUSTER: usize = 62;
