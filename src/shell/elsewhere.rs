//! Follows a command into a container or onto another machine.

use std::path::Path;
use std::rc::Rc;

use super::walk::{Walked, Walker};
use super::{Arg, Host, Mount, Options, UNKNOWN, listed, locate};

impl Walker {
    /// Goes to where a wrapper runs its command. `place` is what [`super::Fact::On`] says.
    pub fn move_to(&mut self, place: &str, options: &Options) -> Walked {
        let mounts = options.values("-v --volume --mount").filter_map(|spec| self.mount(&spec.text));
        let host = match place {
            "remote" => Some(Host::Remote),
            // Another container may bring mounts that the command doesn't show.
            "new" if !options.has("--volumes-from") => Some(Host::FreshContainer(mounts.collect())),
            "new" | "existing" => Some(Host::Container),
            _ => None,
        };
        self.state.cwd = locate(&self.state.cwd, &UNKNOWN.to_string()).into();
        let Some(host) = host else { return Ok(()) };
        self.state.host = host;
        self.state.variables = Rc::default();
        self.set("HOME", vec![Arg::literal("/root")])
    }

    /// `rest` starts with the image or the container. Returns whether a command is given.
    pub fn start_in_container(&mut self, options: &Options, rest: &[Arg]) -> Walked<bool> {
        if let Some(folder) = options.value("-w --workdir") {
            self.state.cwd = locate(Path::new("/"), &folder.text).into();
        }
        let entrypoint = options.value("--entrypoint").filter(|program| !program.text.is_empty());
        let command: Vec<Arg> = entrypoint.into_iter().chain(rest.iter().skip(1)).cloned().collect();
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
}
