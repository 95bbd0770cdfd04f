//! Records one call, and follows it into whatever it starts.

use super::walk::{Walked, Walker};
use super::{Arg, Call, CallId, Fact, Facts, Output, Redirect, listed, programs};

/// Builtins that print nothing, and so add nothing to a pipe.
const SILENT: &str = "cd pushd popd set unset shift read [ test true false : trap source .";

impl Walker {
    pub fn run(&mut self, words: &[Arg], env: Vec<(String, Arg)>, writes: Vec<Redirect>) -> Walked {
        let Some((name, args)) = words.split_first() else {
            if !writes.is_empty() {
                self.record(String::new(), &[], env, writes)?;
            }
            return Ok(());
        };
        self.nested(|walker| {
            let id = walker.record(programs::usual_name(&name.text), args, env, writes)?;
            let is_function = walker.call_function(&name.text, args)?;
            let program = walker.calls[id].program.clone();
            let wraps =
                is_function || walker.builtin(id, &program, args)? || walker.follow(id, &program, args)?;
            walker.calls[id].wraps = wraps;
            let lists = walker.calls[id].lists_environment();
            if lists {
                walker.fill_listing(id)?;
            }
            if !wraps && walker.calls[id].output == Output::Captured && (lists || !listed(SILENT, &program)) {
                walker.writers.push(id);
            }
            Ok(())
        })
    }

    /// Runs what a wrapper starts.
    pub fn start(&mut self, words: &[Arg]) -> Walked {
        self.run(words, Vec::new(), Vec::new())
    }

    /// Runs an argument as a shell script.
    pub fn start_script(&mut self, script: &Arg) -> Walked {
        self.state.source_from = script.sources.as_slice().into();
        self.shell(&script.text)
    }

    /// Returns whether the call does no more than start others.
    fn follow(&mut self, id: CallId, program: &str, args: &[Arg]) -> Walked<bool> {
        let facts = Facts::of(program, args);
        if facts.has(Fact::SameShell) && self.calls[id].env.is_empty() {
            return self.unwrap(&facts);
        }
        self.subshell(|walker| {
            for (name, value) in walker.calls[id].env.clone() {
                walker.set(&name, vec![value])?;
                walker.exported.insert(name);
            }
            walker.run_on_found(id, &facts)?;
            walker.run_inline(&facts)?;
            walker.unwrap(&facts)
        })
    }

    fn record(
        &mut self,
        program: String,
        args: &[Arg],
        env: Vec<(String, Arg)>,
        writes: Vec<Redirect>,
    ) -> Walked<CallId> {
        self.spend_on(args)?;
        self.trace(args.iter().chain(env.iter().map(|(_, value)| value)));
        let state = &self.state;
        let call = Call {
            wraps: program.is_empty(),
            program,
            args: args.to_vec(),
            env,
            cwd: state.cwd.clone(),
            host: state.host.clone(),
            input: state.input.clone(),
            output: state.output.clone(),
            writes,
            missing: state.missing.clone(),
            guessed: state.guessed,
            traced: false,
        };
        // Shared between the calls of a loop, but each one's rules read it.
        self.spend_on(call.stdin())?;
        self.calls.push(call);
        Ok(self.calls.len() - 1)
    }
}
