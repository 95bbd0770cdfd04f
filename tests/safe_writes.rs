//! What `set` keeps of a file besides its content: another program's lines, the group and the ACL.

mod support;

use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;

use support::{BINARY, SECRET, Sandbox, finish};

fn succeeds(sandbox: &Sandbox, script: &str) -> bool {
    let has_run = finish(sandbox.command("sh").args(["-c", script]), b"").code == 0;
    if !has_run {
        eprintln!("skipped: `{script}` doesn't work here");
    }
    has_run
}

#[test]
fn a_line_that_is_appended_while_set_works_stays() {
    let padding = "# padding\n".repeat(20_000);
    let sandbox = Sandbox::new(&[(".env", &padding)]);
    let mut set =
        sandbox.command(BINARY).args(["set", ".env", "PORT", "2"]).stdout(Stdio::null()).spawn().unwrap();
    // The backup is made after the file was read, and before it is replaced.
    while !sandbox.path("~/.local/state/cc-redact/backups").exists() {
        assert!(set.try_wait().unwrap().is_none_or(|status| status.success()));
        std::thread::yield_now();
    }
    fs::File::options().append(true).open(sandbox.path(".env")).unwrap().write_all(b"ADDED=1\n").unwrap();
    assert!(set.wait().unwrap().success());
    let text = sandbox.text(".env");
    assert!(text.contains("ADDED=1\n") && text.contains("PORT=2\n"));
}

#[test]
fn the_acl_stays_and_the_folders_default_is_not_added() {
    let sandbox = Sandbox::new(&[(".env", "PORT=1\n"), (".env.test", "PORT=1\n")]);
    if succeeds(&sandbox, "setfacl -m u:4242:r .env && setfacl -d -m u:4243:r .") {
        let before = sandbox.sh("getfacl .env .env.test");
        sandbox.sh(&format!("'{BINARY}' set .env PORT 2 && '{BINARY}' set .env.test PORT 2"));
        assert_eq!(sandbox.sh("getfacl .env .env.test"), before);
    }
}

#[test]
fn the_group_stays_whether_or_not_the_user_is_a_member() {
    for (owner, groups) in [(4243, "--groups=4300"), (4242, "--clear-groups")] {
        let sandbox = Sandbox::new(&[(".env", "PORT=1000\n")]);
        let user = format!("setpriv --reuid=4242 --regid=4242 {groups}");
        let handing_over = format!("cp '{BINARY}' ../program && chown -R 4242 .. && chown {owner}:4300 .env");
        if succeeds(&sandbox, &format!("{user} true && {handing_over} && chmod 660 .env")) {
            sandbox.sh(&format!("{user} ../program set .env PORT 2"));
            let metadata = fs::metadata(sandbox.path(".env")).unwrap();
            assert_eq!(
                (metadata.gid(), metadata.mode() & 0o777, &*sandbox.text(".env")),
                (4300, 0o660, "PORT=2\n")
            );
        }
    }
}

#[test]
fn the_draft_of_a_killed_set_goes_after_its_call_or_after_a_minute() {
    let sandbox = Sandbox::new(&[(".env", &format!("API_KEY={SECRET}\n"))]);
    let kill = || {
        let script = "ulimit -c 0; ulimit -f 16; exec \"$0\" set .env BIG --stdin";
        finish(sandbox.command("sh").args(["-c", script, BINARY]), &[b'x'; 50_000]);
        sandbox.output_of("make", "");
        assert_eq!(sandbox.files_in(&sandbox.project).len(), 2);
    };
    kill();
    sandbox.output_of("cc-redact set .env BIG --stdin", "");
    assert_eq!(sandbox.files_in(&sandbox.project), [sandbox.path(".env")]);
    kill();
    sandbox.sh("touch -t 202001010000 .cc-redact-*");
    sandbox.output_of("make", "");
    assert_eq!(sandbox.files_in(&sandbox.project), [sandbox.path(".env")]);
}
