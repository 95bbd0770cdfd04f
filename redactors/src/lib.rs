//! Text in, spans out: where the values of a configuration file lie. No I/O happens here.

mod secret;
pub mod secretlike;

pub use secret::Secret;
