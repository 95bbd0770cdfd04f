//! Starting the agent, and ending with it.

use std::net::TcpStream;
use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::agent::{Agent, WAITS, project};
use crate::http::Server;
use crate::support::{OTHER_SECRET, SECRET};

#[test]
fn arguments_input_output_and_the_exit_code_pass() {
    let sandbox = project(&Server::start(), "shift 2; printf '[%s]' \"$@\"; cat; echo oh >&2; exit 7");
    let reply = sandbox.run_with(&["run", "--", "claude", "--help", "two words", "--", ""], "typed");
    assert_eq!((reply.code, &*reply.stdout), (7, "[--help][two words][--][]typed"));
    assert!(
        reply.stderr.contains("\noh\n") && reply.stderr.contains("no request of Claude Code came"),
        "{reply:?}"
    );
}

#[test]
fn it_says_what_is_missing_without_the_hooks() {
    let sandbox = project(&Server::start(), "true");
    assert!(sandbox.run(&["run", "claude"]).stderr.contains("hooks of Claude Code are not installed"));
    assert_eq!(sandbox.run(&["install"]).code, 0);
    assert!(!sandbox.run(&["run", "claude"]).stderr.contains("hooks"));
}

#[test]
fn what_we_cant_stand_before_is_not_started() {
    let mut sandbox = project(&Server::start(), "echo started");
    assert_eq!(sandbox.run(&["run", "--agent", "claude", "--", "other"]).stdout, "started\n");
    let missing = sandbox.run(&["run", "--", "./missing/claude"]);
    assert!(missing.code == 2 && missing.stderr.contains("can't start ./missing/claude"), "{missing:?}");
    sandbox.set_env("CLAUDE_CODE_USE_BEDROCK", "1");
    for (name, cause) in
        [("other", "no agent that `run` knows"), ("claude", "CLAUDE_CODE_USE_BEDROCK is set")]
    {
        let reply = sandbox.run(&["run", "--", name]);
        assert!(reply.code == 2 && reply.stdout.is_empty() && reply.stderr.contains(cause), "{reply:?}");
    }
}

#[test]
fn signals_reach_the_agent_and_the_proxy_outlives_them() {
    let provider = Server::start();
    let traps = "for name in INT QUIT HUP TERM USR1; do trap \"echo $name; again=1\" $name; done";
    let sandbox = project(
        &provider,
        &format!(
            "{traps}; exec 3<&0; cat <&3 & echo $ANTHROPIC_BASE_URL; again=1; while [ $again ]; do again=; wait; done"
        ),
    );
    let mut agent = Agent::start(&sandbox);
    let signals = [Signal::INT, Signal::QUIT, Signal::HUP, Signal::TERM, Signal::USR1];
    for (signal, name) in signals.into_iter().zip(["INT", "QUIT", "HUP", "TERM", "USR1"]) {
        kill_process(Pid::from_child(&agent.run), signal).unwrap();
        assert_eq!(agent.line(), name);
        assert_eq!(agent.sent(&provider, "{}"), "{}");
    }
}

#[test]
fn it_dies_of_the_signal_that_ended_the_agent() {
    let sandbox = project(&Server::start(), WAITS);
    let mut agent = Agent::start(&sandbox);
    let (_input, mut connection) = (agent.run.stdin.take(), TcpStream::connect(&agent.host).unwrap());
    kill_process(Pid::from_child(&agent.run), Signal::TERM).unwrap();
    assert_eq!(agent.run.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    assert!(!matches!(std::io::Read::read(&mut connection, &mut [0]), Ok(1)));
    assert!(sandbox.files_in(&sandbox.temp).is_empty());
}

#[test]
fn it_stops_and_goes_on_with_the_agent() {
    let sandbox = project(&Server::start(), "echo $ANTHROPIC_BASE_URL; kill -STOP $$; echo back");
    let mut agent = Agent::start(&sandbox);
    let run = Pid::from_child(&agent.run);
    assert!(waitpid(Some(run), WaitOptions::UNTRACED).unwrap().unwrap().1.stopped());
    kill_process(run, Signal::CONT).unwrap();
    assert_eq!(agent.line(), "back");
    assert!(agent.run.wait().unwrap().success());
}

/// `script` gives `run` a terminal. `setsid` takes the agent out of its reach, so a Ctrl-C could come only from us.
#[cfg(target_os = "linux")]
#[test]
fn in_a_terminal_ctrl_c_is_not_repeated_and_notices_wait() {
    use std::io::Write;

    use crate::support::BINARY;

    let provider = Server::start();
    let agent = "trap 'echo INT' INT; trap 'echo WINCH; kill $!; exit' WINCH; sleep 200 & echo $ANTHROPIC_BASE_URL; echo $PPID; wait";
    let mut sandbox = project(&provider, "exec setsid sh -c \"$AGENT\"");
    sandbox.set_env("AGENT", agent);
    assert_eq!(sandbox.run(&["install"]).code, 0);
    let mut agent = Agent::spawn(sandbox.command("script").args([
        "-qec",
        &format!("exec '{BINARY}' run claude"),
        "/dev/null",
    ]));
    let run = Pid::from_raw(agent.line().parse().unwrap()).unwrap();
    agent.sent(&provider, &format!("[\"{SECRET}\"]"));
    agent.run.stdin.as_mut().unwrap().write_all(b"\x03\n").unwrap();
    assert_eq!(agent.line(), "^C");
    kill_process(run, Signal::WINCH).unwrap();
    assert_eq!(agent.line(), "WINCH");
    assert!(agent.line().starts_with("cc-redact: kept DB_PASSWORD"));
}

#[test]
fn a_secret_that_vanishes_is_told_of_stays_masked_and_can_be_restored() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    sandbox.write(".env", "DB_PASSWORD={{REDACTED:DB_PASSWORD}}\n");
    sandbox.write(".env.local", format!("API_KEY={OTHER_SECRET}\n"));
    assert!(!agent.sent(&provider, &format!("[\"{SECRET}\"]")).contains(SECRET));
    sandbox.sh("rm .env.local");
    let told = agent.finish();
    for (file, secret) in [(".env", SECRET), (".env.local", OTHER_SECRET)] {
        assert!(told.contains(&format!(" restore {file}`")) && !told.contains(secret), "{told}");
        assert_eq!(sandbox.run(&["restore", file]).code, 0);
        assert!(sandbox.text(file).contains(secret));
    }
}
