//! The mod: its source, and where the client loads it from.
