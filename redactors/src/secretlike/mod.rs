//! The one definition of "looks like a secret".
