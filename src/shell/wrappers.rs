//! Programs that run the rest of their arguments: `sudo`, `timeout`, `npx`, `uv run` and their like.

use super::walk::{Walked, Walker};
use super::{Arg, Options, listed, locate};

#[derive(Clone, Copy)]
struct Wrapper {
    /// The subcommands that run a command. Empty if the program needs none.
    verbs: &'static str,
    /// The options that take a value.
    valued: &'static str,
    /// How many operands come before the command.
    skipped: usize,
    /// The options that change the working directory.
    chdir: &'static str,
    /// The options whose value is a shell script.
    script: &'static str,
    /// The options with which nothing runs.
    inert: &'static str,
}

const PLAIN: Wrapper = Wrapper { verbs: "", valued: "", skipped: 0, chdir: "", script: "", inert: "--help" };

const fn plain(valued: &'static str) -> Wrapper {
    Wrapper { valued, ..PLAIN }
}

const fn after(verbs: &'static str, valued: &'static str) -> Wrapper {
    Wrapper { verbs, valued, ..PLAIN }
}

const PACKAGE_VALUED: &str = "-p --package -c --call -w --workspace -F --filter -C --dir --cwd --prefix";
const PACKAGE_RUNNER: Wrapper =
    Wrapper { chdir: "-C --dir --cwd", script: "-c --call", ..plain(PACKAGE_VALUED) };
const UV_VALUED: &str =
    "--with --from -p --python --project --directory --package --extra --group --env-file --spec";

/// Commands of package managers that share their name with a program.
const PACKAGE_COMMANDS: &str = "rm install unlink link env patch test set init add config";

fn wrapper(program: &str, args: &[Arg]) -> Option<Wrapper> {
    Some(match program {
        "sudo" | "doas" => Wrapper {
            chdir: "-D --chdir",
            inert: "-l --list -v -e --help",
            ..plain("-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U")
        },
        "env" => Wrapper {
            chdir: "-C --chdir",
            script: "-S --split-string",
            ..plain("-u --unset -C --chdir -S --split-string")
        },
        "command" => Wrapper { inert: "-v -V", ..PLAIN },
        "builtin" | "nohup" | "setsid" | "busybox" | "unbuffer" | "chronic" | "noglob" | "cross-env"
        | "shx" | "corepack" | "winpty" => PLAIN,
        "exec" => plain("-a"),
        "time" => plain("-f --format -o --output"),
        "nice" | "ionice" => plain("-n --adjustment -c --class"),
        "stdbuf" => plain("-i -o -e"),
        "caffeinate" => plain("-t -w"),
        "watch" => plain("-n --interval"),
        "strace" | "ltrace" => plain("-e -o -p -s"),
        "sshpass" => plain("-p -f -d"),
        "timeout" | "gtimeout" => Wrapper { skipped: 1, ..plain("-s --signal -k --kill-after") },
        "flock" => Wrapper { skipped: 1, script: "-c --command", ..plain("-w --timeout -E -c --command") },
        "taskset" | "gosu" | "su-exec" | "chrt" => Wrapper { skipped: 1, ..PLAIN },
        "npx" | "bunx" | "pnpx" => PACKAGE_RUNNER,
        "npm" => Wrapper { verbs: "exec x", ..PACKAGE_RUNNER },
        "yarn" | "pnpm" | "bun" => match Options::leading(args, PACKAGE_VALUED).1.first()?.text.as_str() {
            "exec" | "dlx" | "x" | "run" => Wrapper { verbs: "exec dlx x run", ..PACKAGE_RUNNER },
            "workspace" => Wrapper { verbs: "workspace", skipped: 1, ..PACKAGE_RUNNER },
            own if listed(PACKAGE_COMMANDS, own) => return None,
            _ => PACKAGE_RUNNER,
        },
        "uv" | "poetry" | "pipenv" | "pdm" | "hatch" | "rye" | "pipx" | "pixi" => {
            Wrapper { chdir: "--directory", ..after("run", UV_VALUED) }
        }
        "uvx" => plain(UV_VALUED),
        "conda" | "mamba" | "micromamba" => after("run", "-n --name -p --prefix"),
        "bundle" | "rbenv" | "pyenv" | "asdf" | "composer" | "mise" => after("exec x", ""),
        "spring" | "sail" | "lando" | "microk8s" | "k3s" => PLAIN,
        "ddev" => after("exec", "-s --service"),
        "direnv" => Wrapper { skipped: 1, ..after("exec", "") },
        "aws-vault" => Wrapper { skipped: 1, ..after("exec", "-d --duration --region") },
        "dotenv" | "env-cmd" => plain("-e -f --file -v"),
        "doppler" | "infisical" | "op" | "railway" | "dotenvx" | "foreman" | "bws" => Wrapper {
            script: "--command",
            ..after(
                "run",
                "-p --project -c --config --command -e --env --environment -f --env-file -s --service",
            )
        },
        "php" => plain("-d -c -r"),
        "ruby" | "node" | "tsx" | "ts-node" => {
            plain("-e --eval -p --print -r --require --import --env-file -I")
        }
        _ if program.starts_with("python") => Wrapper { inert: "-c --help", ..plain("-c -W -X") },
        _ => return None,
    })
}

impl Walker {
    /// Runs the command inside a wrapper. False if the call isn't one.
    pub fn unwrap(&mut self, program: &str, args: &[Arg]) -> Walked<bool> {
        let Some(wrapper) = wrapper(program, args) else { return Ok(false) };
        let mut rest = args;
        // Options may stand before and after the subcommand, and after the skipped operands.
        let verbs = usize::from(!wrapper.verbs.is_empty());
        for position in 0..=verbs + wrapper.skipped {
            let options;
            (options, rest) = Options::leading(rest, wrapper.valued);
            if options.has(wrapper.inert) {
                return Ok(false);
            }
            if let Some(folder) = options.value(wrapper.chdir) {
                self.state.cwd = locate(&self.state.cwd, &folder.text).into();
            }
            if let Some(script) = options.value(wrapper.script).filter(|_| position >= verbs) {
                return self.start_script(script).map(|()| true);
            }
            match rest.split_first() {
                Some((verb, _)) if position < verbs && !listed(wrapper.verbs, &verb.text) => {
                    return Ok(false);
                }
                Some((_, after)) if position < verbs + wrapper.skipped => rest = after,
                Some(_) => {}
                None => return Ok(false),
            }
        }
        self.start_command(program, rest)
    }

    fn start_command(&mut self, wrapper: &str, mut words: &[Arg]) -> Walked<bool> {
        let mut env = Vec::new();
        while let Some((word, rest)) = words.split_first()
            && let Some((name, value)) = word.text.split_once('=')
            && shuck_ast::is_shell_variable_name(name)
        {
            env.push((name.to_owned(), word.with_text(value)));
            words = rest;
        }
        match words {
            [] => return Ok(false),
            _ if wrapper == "watch" => self.start_script(&Arg::join(words))?,
            // `dotenv run`, and the tools before `--` in `mise exec node@22 -- ...`.
            [first, rest @ ..]
                if listed("dotenv mise", wrapper) && (first.text == "run" || first.text.contains('@')) =>
            {
                self.start(Options::leading(rest, "").1)?;
            }
            _ => self.run(words, env, Vec::new())?,
        }
        Ok(true)
    }
}
