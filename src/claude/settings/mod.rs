//! Our hooks in the client's settings file.
