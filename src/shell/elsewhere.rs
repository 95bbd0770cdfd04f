//! Programs that run a command in a container or on another machine.

use std::path::Path;
use std::rc::Rc;

use super::walk::{Walked, Walker};
use super::{Arg, Host, Mount, Options, UNKNOWN, listed, locate};

const SSH_VALUED: &str = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";
const ENGINE_VALUED: &str = "-H --host -c --context --config -l --log-level -f --file -p --project-name \
    --profile --env-file --project-directory --ansi --progress";
const RUN_VALUED: &str = "-e --env --env-file -u --user -w --workdir -v --volume --mount --name -p --publish \
    --network --net --entrypoint --platform -l --label -m --memory --cpus -h --hostname --add-host --device \
    --cap-add --cap-drop --restart --pull --gpus --tmpfs --volumes-from --link --security-opt --shm-size \
    --ulimit --index --pid --ipc --dns --expose --group-add --log-driver --log-opt --userns --health-cmd";
const KUBE_VALUED: &str =
    "-n --namespace -c --container --context --kubeconfig --cluster --user --image --env";

impl Walker {
    /// Returns whether the call does no more than start others.
    pub fn run_elsewhere(&mut self, program: &str, args: &[Arg]) -> Walked<bool> {
        match program {
            "ssh" | "autossh" => self.ssh(args),
            "docker" | "podman" | "nerdctl" | "finch" | "docker-compose" | "podman-compose" => {
                self.container(program.ends_with("compose"), args)
            }
            "kubectl" | "oc" | "k" => {
                let options = Options::read(args, KUBE_VALUED);
                let (Some(verb @ ("exec" | "run" | "debug")), Some(start)) =
                    (options.operand(0), options.separator)
                else {
                    return Ok(false);
                };
                self.move_to(if verb == "run" { Host::FreshContainer(Rc::default()) } else { Host::Remote })?;
                let command: Vec<Arg> = options.operands[start..].iter().copied().cloned().collect();
                self.start(&command).map(|()| true)
            }
            "heroku" if args.first().is_some_and(|verb| verb.text == "run") => {
                let options = Options::leading(&args[1..], "-a --app -r --remote -s --size -e --env");
                self.move_to(Host::FreshContainer(Rc::default()))?;
                self.start_script(&Arg::join(options.1)).map(|()| true)
            }
            "fly" | "flyctl" | "gcloud" | "vagrant" if args.iter().any(|arg| arg.text == "ssh") => {
                let options = Options::read(args, "-C -c --command");
                let Some(script) = options.value("-C -c --command") else { return Ok(false) };
                self.move_to(Host::Remote)?;
                self.start_script(script).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn ssh(&mut self, args: &[Arg]) -> Walked<bool> {
        let Some((_, rest)) = Options::leading(args, SSH_VALUED).1.split_first() else { return Ok(false) };
        self.move_to(Host::Remote)?;
        match Options::leading(rest, SSH_VALUED).1 {
            [] => self.script_on_stdin(),
            command => self.start_script(&Arg::join(command)).map(|()| true),
        }
    }

    fn container(&mut self, mut is_compose: bool, args: &[Arg]) -> Walked<bool> {
        let mut rest = Options::leading(args, ENGINE_VALUED).1;
        if let Some((group, after)) =
            rest.split_first().filter(|(group, _)| listed("compose container", &group.text))
        {
            is_compose |= group.text == "compose";
            rest = Options::leading(after, ENGINE_VALUED).1;
        }
        let Some((verb, rest)) = rest.split_first().filter(|(verb, _)| listed("run exec", &verb.text)) else {
            return Ok(false);
        };
        let (options, [_image, command @ ..]) = Options::leading(rest, RUN_VALUED) else { return Ok(false) };
        // A compose file or another container may bring mounts that the command doesn't show.
        let is_fresh = verb.text == "run" && !is_compose && !options.has("--volumes-from");
        let mounts =
            options.values("-v --volume --mount").filter_map(|spec| self.mount(&spec.text)).collect();
        self.move_to(if is_fresh { Host::FreshContainer(mounts) } else { Host::Container })?;
        if let Some(folder) = options.value("-w --workdir") {
            self.state.cwd = locate(Path::new("/"), &folder.text).into();
        }
        let entrypoint = options.value("--entrypoint").filter(|program| !program.text.is_empty());
        let command: Vec<Arg> = entrypoint.into_iter().chain(command).cloned().collect();
        self.start(&command).map(|()| !command.is_empty())
    }

    /// Reads `source:target:ro` or `type=bind,source=...,target=...`.
    fn mount(&self, spec: &str) -> Option<Mount> {
        let field = |names| {
            spec.split(',')
                .find_map(|pair| pair.split_once('=').filter(|(name, _)| listed(names, name)))
                .map(|pair| pair.1)
        };
        let (source, target) = match field("target dst destination") {
            Some(target) => (field("source src")?, target),
            None => {
                spec.split_once(':').map(|(source, rest)| (source, rest.split(':').next().unwrap_or(rest)))?
            }
        };
        let is_local_path = source.starts_with(['/', '.', UNKNOWN]) && self.state.host == Host::Here;
        Some(Mount {
            source: is_local_path.then(|| locate(&self.state.cwd, source)),
            target: locate(Path::new("/"), target),
            read_only: spec.split([':', ',']).any(|word| listed("ro readonly readonly=true", word)),
        })
    }

    fn move_to(&mut self, host: Host) -> Walked {
        self.state.host = host;
        self.state.variables = Rc::default();
        self.leave_folder();
        self.set("HOME", vec![Arg::literal("/root")])
    }

    /// From here on the working directory is unknown.
    pub fn leave_folder(&mut self) {
        self.state.cwd = locate(&self.state.cwd, &UNKNOWN.to_string()).into();
    }
}
