//! A command line in, the programs that it would run out. Nothing is ever run.
//!
//! ```
//! use cc_redact::shell::{self, Git};
//! use std::path::Path;
//!
//! let line = "cd api && sudo git -C web commit -am 'rm -rf /'";
//! let script = shell::parse(line, Path::new("/shop"), Path::new("/home/me")).unwrap();
//! let git = script.calls.iter().find_map(Git::read).unwrap();
//! assert_eq!((git.subcommand, git.folder()), ("commit", Some(Path::new("/shop/api/web"))));
//! assert!(git.options().has("-a --all"));
//! ```

mod arg;
mod braces;
mod builtins;
mod call;
mod compound;
mod elsewhere;
mod environment;
mod expand;
mod feeders;
pub(crate) mod form;
mod git;
mod inline;
mod limits;
mod marked;
mod options;
pub(crate) mod powershell;
pub(crate) mod programs;
mod redirects;
mod run;
#[cfg(test)]
mod tests;
mod variables;
mod walk;
mod wrappers;

use std::path::Path;

pub use arg::{Arg, UNKNOWN, is_known, locate};
pub use call::{Call, CallId, Host, Input, Mount, Output, Redirect, Script};
pub(crate) use compound::MAX_UNROLLED_MATCHES;
pub(crate) use form::fits;
pub use git::Git;
pub use limits::{Limit, MAX_CHECK_TIME};
pub use options::{Options, listed};
pub(crate) use programs::{Fact, Facts};

/// Lists what `line` would run when started in `cwd`.
///
/// Every branch counts, loops are unrolled, and wrappers such as `sudo`, `xargs`, `sh -c` and `ssh`
/// are looked through. Text that doesn't parse is split into words, and its calls are marked `guessed`.
pub fn parse(line: &str, cwd: &Path, home: &Path) -> Result<Script, Limit> {
    let mut walker = walk::Walker::new(cwd, home);
    walker.shell(line)?;
    Ok(Script { calls: walker.calls })
}
