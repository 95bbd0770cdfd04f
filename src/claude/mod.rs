//! All that knows the client: events, answers, settings and the mod.

pub mod plugin;
pub mod settings;
