//! Runs a program as though we weren't between it and the shell.

use std::io;
use std::process::{self, Command};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use signal_hook::consts::signal::*;
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use signal_hook::low_level::{emulate_default_handler, raise};

/// A terminal sends these to the program as well, and a second Ctrl-C would end many an agent.
const OF_TERMINAL: [i32; 4] = [SIGINT, SIGQUIT, SIGTSTP, SIGWINCH];
const OTHERS: [i32; 5] = [SIGHUP, SIGTERM, SIGUSR1, SIGUSR2, SIGCONT];
/// Linux's `SI_KERNEL`.
const SENT_BY_KERNEL: i32 = 0x80;

pub enum Ending {
    Code(i32),
    Signal(i32),
}

/// Starts the program, hands signals on to it, stops when it stops, and waits for its end.
pub fn supervise(command: &mut Command) -> io::Result<Ending> {
    let mut signals =
        SignalsInfo::<WithRawSiginfo>::new(OF_TERMINAL.iter().chain(&OTHERS).chain(&[SIGCHLD]))?;
    let child = Pid::from_child(&command.spawn()?);
    loop {
        for signal in signals.wait() {
            let is_shared = OF_TERMINAL.contains(&signal.si_signo) && is_from_terminal(signal.si_code);
            if let Some(signal) =
                Signal::from_named_raw(signal.si_signo).filter(|&s| s != Signal::CHILD && !is_shared)
            {
                kill_process(child, signal).ok();
            }
        }
        let Some((_, status)) = waitpid(Some(child), WaitOptions::NOHANG | WaitOptions::UNTRACED)? else {
            continue;
        };
        match (status.exit_status(), status.terminating_signal()) {
            (Some(code), _) => return Ok(Ending::Code(code)),
            (_, Some(signal)) => return Ok(Ending::Signal(signal)),
            _ => raise(SIGSTOP)?,
        }
    }
}

/// macOS doesn't say who sent a signal, so there it counts as the terminal's while we are in its foreground.
fn is_from_terminal(code: i32) -> bool {
    let foreground = || rustix::termios::tcgetpgrp(std::fs::File::open("/dev/tty").ok()?).ok();
    if super::IS_MACOS { foreground() == Some(rustix::process::getpgrp()) } else { code == SENT_BY_KERNEL }
}

impl Ending {
    /// Ends this process in the same way. A signal that dumps core becomes a code: our memory holds secrets.
    pub fn repeat(self) -> ! {
        match self {
            Self::Code(code) => process::exit(code),
            Self::Signal(signal) => {
                if [SIGHUP, SIGINT, SIGTERM, SIGKILL, SIGUSR1, SIGUSR2].contains(&signal) {
                    emulate_default_handler(signal).ok();
                }
                process::exit(128 + signal)
            }
        }
    }
}
