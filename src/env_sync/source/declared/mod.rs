//! Variables that a project declares to a library or a tool, which then reads them.

mod environ;
mod piece;
mod placeholders;
mod pydantic;
mod schemas;

pub use piece::Source;

use super::Read;

pub struct Reader {
    /// A text with none of these words is passed over.
    pub signs: &'static [&'static str],
    pub read: fn(&Source, &mut Vec<Read>),
}

pub const PYTHON: &[Reader] = &[
    Reader { signs: &["Settings"], read: pydantic::read },
    Reader { signs: &["env(", "env.", "Env(", "decouple", "starlette.config"], read: environ::read },
];
pub const JAVASCRIPT: &[Reader] =
    &[Reader { signs: &["Env", "envsafe", "object(", "Object("], read: schemas::read }];
pub const JVM: &[Reader] = &[Reader { signs: &["@Value"], read: placeholders::annotations }];
pub const COMPOSE: &[Reader] = &[Reader { signs: &["$"], read: placeholders::compose }];
pub const SPRING: &[Reader] = &[Reader { signs: &["${"], read: placeholders::spring }];

fn declared(name: impl Into<String>, at: usize, has_default: bool) -> Read {
    Read { is_declared: true, ..Read::new(name, at, has_default) }
}
