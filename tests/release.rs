//! `install.sh` and the packaging scripts, against a server on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, thread};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const PROGRAM: &str = env!("CARGO_BIN_EXE_cc-redact");

/// An empty home, and a served folder to publish a release in.
struct Machine {
    root: TempDir,
    url: String,
}

impl Machine {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        for folder in ["my home", "served", "tmp", "tools"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let served = root.path().join("served");
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| answer(stream, &served)));
        Self { root, url }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn installed(&self) -> PathBuf {
        self.path("my home/.local/bin/cc-redact")
    }

    fn archive(&self) -> PathBuf {
        self.path(&format!("served/cc-redact-{}.tar.gz", platform()))
    }

    /// A shell with no Rust on its PATH, and no `~/.local/bin` either.
    fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]).env_clear().current_dir(self.root.path()).stdin(Stdio::null());
        command.env("HOME", self.path("my home")).env("TMPDIR", self.path("tmp"));
        command.env("PATH", format!("{}:/usr/bin:/bin:/sbin", self.path("tools").display()));
        command.env("CHECKOUT", CHECKOUT).env("PROGRAM", PROGRAM).env("URL", &self.url);
        command
    }

    fn run(&self, line: &str) -> Output {
        self.shell(line).output().unwrap()
    }

    /// Has a child write the file, so that no other test's child inherits it while it is open.
    fn script(&self, name: &str, body: &str) {
        let line = format!(r#"printf '#!/bin/sh\n%s\n' "$BODY" >{name} && chmod +x {name}"#);
        succeeded(&self.shell(&line).env("BODY", body).output().unwrap());
    }

    fn publish(&self, binary: &str) {
        let package = r#""$CHECKOUT/scripts/package.sh""#;
        let platform = platform();
        succeeded(&self.run(&format!(
            r#"{package} archive {binary} {platform} served && {package} installer "$URL" served"#
        )));
    }

    /// Publishes a stand-in that only prints its version, which is quicker to pack than the binary.
    fn publish_version(&self, version: &str) {
        self.script("stand-in", &format!("echo cc-redact {version}"));
        self.publish("stand-in");
    }

    fn install(&self) -> Output {
        self.run(r#"curl -fsSL "$URL/install.sh" | sh"#)
    }

    fn is_untouched(&self) -> bool {
        ["my home", "tmp"].iter().all(|folder| fs::read_dir(self.path(folder)).unwrap().count() == 0)
    }
}

fn answer(mut stream: TcpStream, served: &Path) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let (status, body) = match fs::read(served.join(&request[0].split(' ').nth(1).unwrap()[1..])) {
        Ok(body) => ("200 OK", body),
        Err(_) => ("404 Not Found", Vec::new()),
    };
    write!(stream, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
    stream.write_all(&body).unwrap();
}

fn platform() -> String {
    format!("{}-{}", env::consts::OS, env::consts::ARCH)
}

fn succeeded(output: &Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn assert_failed(output: &Output, cause: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && stderr.contains(cause), "{stderr}");
}

#[test]
fn one_line_installs_a_release_that_does_the_job() {
    let machine = Machine::new();
    machine.publish(r#""$PROGRAM""#);
    let said = succeeded(&machine.install());
    assert!(said.contains("Installed cc-redact") && said.contains("to your PATH"), "{said}");
    let settings = fs::read_to_string(machine.path("my home/.claude/settings.json")).unwrap();
    assert!(settings.contains("my home/.local/bin/cc-redact'"));
    assert_eq!(fs::read_dir(machine.path("tmp")).unwrap().count(), 0);
    assert_eq!(
        succeeded(&machine.run("echo A=b >.env && ~/.local/bin/cc-redact view .env")),
        "A={{REDACTED}}\n"
    );
}

#[test]
fn the_checksum_is_in_the_form_that_sha256sum_checks() {
    let machine = Machine::new();
    machine.publish_version("1");
    let digest = Sha256::digest(fs::read(machine.archive()).unwrap());
    let published = fs::read_to_string(machine.archive().with_added_extension("sha256")).unwrap();
    assert_eq!(published, format!("{digest:x}  cc-redact-{}.tar.gz\n", platform()));
}

#[test]
fn running_it_again_upgrades_without_writing_into_the_old_binary() {
    let machine = Machine::new();
    machine.publish_version("1");
    succeeded(&machine.install());
    let old = fs::File::open(machine.installed()).unwrap();
    machine.publish_version("2");
    succeeded(&machine.install());
    assert_eq!(succeeded(&machine.run("~/.local/bin/cc-redact")), "cc-redact 2\n");
    assert_ne!(fs::metadata(machine.installed()).unwrap().ino(), old.metadata().unwrap().ino());
}

#[test]
fn a_bad_download_changes_nothing() {
    let spoilers = [
        ("echo more >>served/$ARCHIVE", "doesn't match"),
        (": >served/$ARCHIVE.sha256", "doesn't match"),
        ("echo '<html>' >served/$ARCHIVE.sha256", "doesn't match"),
        ("rm served/$ARCHIVE.sha256", "couldn't download"),
        ("rm served/$ARCHIVE", "couldn't download"),
    ];
    for (spoiler, cause) in spoilers {
        let machine = Machine::new();
        machine.publish_version("1");
        succeeded(
            &machine.shell(spoiler).env("ARCHIVE", machine.archive().file_name().unwrap()).output().unwrap(),
        );
        assert_failed(&machine.install(), cause);
        assert!(machine.is_untouched(), "{spoiler}");
    }
}

#[test]
fn a_binary_that_does_not_run_leaves_the_old_one() {
    let machine = Machine::new();
    machine.publish_version("1");
    succeeded(&machine.install());
    machine.publish_version("2; exit 126");
    assert_failed(&machine.install(), "doesn't run");
    assert_eq!(
        succeeded(&machine.run("~/.local/bin/cc-redact; ls -A ~/.local/bin")),
        "cc-redact 1\ncc-redact\n"
    );
}

#[test]
fn a_script_cut_short_changes_nothing() {
    let machine = Machine::new();
    machine.publish_version("1");
    let whole = fs::read(machine.path("served/install.sh")).unwrap();
    let end = whole.trim_ascii_end().len();
    let cuts = (0..end).filter(|&cut| whole[cut] == b'\n' || cut % 41 == 0 || cut + 40 > end);
    for cut in cuts.chain([end]) {
        fs::write(machine.path("received"), &whole[..cut]).unwrap();
        machine.run("sh <received");
        assert_eq!(machine.is_untouched(), cut < end, "cut at {cut}");
    }
}

#[test]
fn the_address_comes_from_the_variable_and_is_never_guessed() {
    let machine = Machine::new();
    machine.publish_version("1");
    assert_failed(&machine.run(r#"cd "$CHECKOUT" && sh <install.sh"#), "set CC_REDACT_RELEASES");
    assert_failed(
        &machine.run(r#"CC_REDACT_RELEASES="$URL/other" sh served/install.sh"#),
        "/other/cc-redact-",
    );
    assert!(machine.is_untouched());
    succeeded(&machine.run(r#"CC_REDACT_RELEASES="$URL/" "$CHECKOUT/install.sh""#));
    assert!(machine.installed().exists());
}

#[test]
fn each_platform_asks_for_an_archive_that_the_workflow_builds() {
    let workflow = fs::read_to_string(Path::new(CHECKOUT).join(".github/workflows/release.yml")).unwrap();
    let machine = Machine::new();
    let install_on = |system: &str, processor: &str| {
        machine.script("tools/uname", &format!("[ $1 = -s ] && echo {system} || echo {processor}"));
        machine.run(r#"CC_REDACT_RELEASES=$URL "$CHECKOUT/install.sh""#)
    };
    for (system, processor, platform) in [
        ("Linux", "x86_64", "linux-x86_64"),
        ("Linux", "aarch64", "linux-aarch64"),
        ("Darwin", "x86_64", "macos-x86_64"),
        ("Darwin", "arm64", "macos-aarch64"),
    ] {
        assert_failed(&install_on(system, processor), &format!("/cc-redact-{platform}.tar.gz"));
        assert!(workflow.contains(&format!("platform: {platform},")));
    }
    assert_failed(&install_on("FreeBSD", "amd64"), "no release for FreeBSD");
    assert_failed(&install_on("Linux", "riscv64"), "no release for riscv64");
}

#[test]
fn in_a_checkout_it_installs_what_cargo_built() {
    let machine = Machine::new();
    let message = serde_json::to_string(PROGRAM)
        .map(|path| format!(r#"{{"executable":{path},"fresh":true}}"#))
        .unwrap();
    fs::write(machine.path("messages"), message).unwrap();

    machine.script("tools/cargo", "exit 101");
    assert_failed(&machine.run(r#""$CHECKOUT/install.sh""#), "the build failed");
    assert!(machine.is_untouched());

    machine.script("tools/cargo", r#"test -f Cargo.lock && cat "$HOME/../messages""#);
    succeeded(&machine.run(r#""$CHECKOUT/install.sh""#));
    assert!(fs::read(machine.installed()).unwrap() == fs::read(PROGRAM).unwrap());
    assert!(machine.path("my home/.claude/settings.json").exists());
}
