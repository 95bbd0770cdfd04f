//! Why a change can't be made. No refusal holds a key or a value.

use std::fmt;

use super::{LONGEST_KEY, MOST_REPEATS};
use crate::{Format, Kind, Limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The line of the first error.
    Syntax(usize),
    Limit(Limit),
    LongKey,
    Repeated,
    Format(Format),
    BadKey,
    Missing,
    /// The dots of the key can be read in two ways that the file both has.
    Ambiguous,
    SeveralDocuments,
    IsGroup,
    BelowValue,
    NoSuchItem,
    NeedsSection,
    OtherCase,
    Tagged,
    /// The type that the old value has and the new one hasn't.
    WrongType(Kind),
    NotWhole,
    /// What in the value the format has no spelling for.
    Unwritable(&'static str),
    NotExact,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const AS_TEXT: &str = "Give one, or add `--string` to store text";
        match self {
            Self::Syntax(line) => write!(f, "it doesn't parse (line {line}). The person must mend that first"),
            Self::Limit(limit) => limit.fmt(f),
            Self::LongKey => write!(f, "it has a key longer than the limit of {LONGEST_KEY} bytes"),
            Self::Repeated => write!(f, "it repeats the key more often than the limit of {MOST_REPEATS} times"),
            Self::Format(format) => {
                write!(f, "single entries of {} files can't be changed", format.name())
            }
            Self::BadKey => f.write_str(
                "KEY isn't a name that this format allows. Give KEY and VALUE as two arguments, or each entry as KEY=VALUE",
            ),
            Self::Missing => f.write_str("it has no such entry. A nested key is written `database.port`"),
            Self::Ambiguous => f.write_str(
                "the key fits both a name with a dot in it and a nested one. Quote each name: '\"a.b\"' or '\"a\".\"b\"'",
            ),
            Self::SeveralDocuments => {
                f.write_str("it holds several YAML documents, and the key doesn't name one entry among them")
            }
            Self::IsGroup => f.write_str("the key names a group of entries. Name one of them, as in `database.port`"),
            Self::BelowValue => f.write_str(
                "the start of the key names a value or an alias, not a group. For a name with a dot in it, write '\"a.b\"'",
            ),
            Self::NoSuchItem => {
                f.write_str("the key leads into a list. Give an item's number from 0, or the next number to add one")
            }
            Self::OtherCase => f.write_str("it has this key in other upper and lower case. Spell it as the file does"),
            Self::NeedsSection => f.write_str("its keys lie in sections. Name one, as in `section.key`"),
            Self::Tagged => f.write_str("the value has a YAML tag, which would change what a loader reads. Unset it first"),
            Self::WrongType(Kind::Boolean) => write!(f, "the key holds a boolean (`true` or `false`). {AS_TEXT}"),
            Self::WrongType(Kind::DateTime) => write!(f, "the key holds a date or a time. {AS_TEXT}"),
            Self::WrongType(_) => write!(f, "the key holds a number (plain decimal digits). {AS_TEXT}"),
            Self::NotWhole => write!(f, "the key holds a whole number of 64 bits. {AS_TEXT}"),
            Self::Unwritable(what) => write!(f, "the value has {what}, which this format's loaders wouldn't read back"),
            Self::NotExact => f.write_str(
                "the result wouldn't read back exactly. An unclosed quote, a shared line or an anchor near the key can \
                 cause that, and the person must make this change",
            ),
        }
    }
}

impl std::error::Error for Refusal {}
