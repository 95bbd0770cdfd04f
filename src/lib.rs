//! Lets a coding agent work in a project that holds secrets, without sending them to the model.
