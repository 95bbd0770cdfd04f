//! Arguments in, exit code out.

use std::io::{self, ErrorKind};
use std::panic;
use std::process::ExitCode;

use cc_redact::cli::{self, Exit};

fn main() -> ExitCode {
    // A panic's own message can quote the text that was being read.
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        eprintln!("cc-redact: internal fault at {place}");
    }));
    ExitCode::from(match panic::catch_unwind(|| cli::run(std::env::args_os().collect())) {
        Ok(Ok(Exit::Success)) => 0,
        Ok(Ok(Exit::Finding)) => 1,
        Ok(Err(error)) if is_closed_pipe(&error) => 0,
        Ok(Err(error)) => {
            eprintln!("cc-redact: {error:#}");
            2
        }
        Ok(Ok(Exit::Blocked)) | Err(_) => 2,
    })
}

/// `cc-redact view .env | head` is no fault.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
