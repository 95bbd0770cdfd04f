//! A command line in, the programs that it would run out.
