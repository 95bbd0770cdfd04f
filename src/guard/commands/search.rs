//! Reads a `find` or another program that lists files: where it looks, and which names it picks.

use std::path::{Path, PathBuf};

use super::{
    case::{Case, Place},
    form::fits,
    loss,
};
use crate::{
    policy::walk::survey,
    shell::{Arg, Git, Options, UNKNOWN},
};

pub struct Search<'a> {
    pub finder: Case<'a>,
    pub roots: Vec<Arg>,
    /// Globs for the last part of a path. None means any name.
    names: Vec<String>,
    excluded: Vec<String>,
    /// It has a test that narrows it down.
    pub is_narrowed: bool,
    only_empty: bool,
    only_folders: bool,
}

impl<'a> Search<'a> {
    /// The search whose results an argument stands for.
    pub fn behind(case: &Case<'a>, arg: &Arg) -> Option<Self> {
        if !arg.text.chars().all(|c| c == UNKNOWN) {
            return None;
        }
        let mut finder =
            Case::new(case.line, if case.call.program == "find" { case.id } else { *arg.sources.first()? });
        // What only passes names on picks no others.
        while fits("grep|head|tail|sort|uniq|cut|awk|sed|tr", &finder.call.program)
            && finder.call.stdin().is_some()
        {
            finder = Case::new(case.line, *finder.call.stdin()?.sources.first()?);
        }
        match finder.call.program.as_str() {
            "find" => Some(Self::find(finder)),
            "fd" | "fdfind" => Some(Self::fd(finder)),
            "ls" | "grep" | "rg" => {
                let patterns = usize::from(finder.call.program != "ls");
                let roots = finder.call.options("").operands.into_iter().skip(patterns).cloned().collect();
                Some(Self { is_narrowed: true, ..Self::new(finder, roots) })
            }
            "git" => Some(Self::git(Git::read(finder.call)?, finder)),
            _ => None,
        }
    }

    /// What `git ls-files` or `git status` lists. Its pathspecs are taken as names.
    fn git(git: Git, finder: Case<'a>) -> Self {
        let names = git.options().operands.iter().map(|name| name.text.clone()).collect();
        Self { names, is_narrowed: true, ..Self::new(finder, Vec::new()) }
    }

    fn new(finder: Case<'a>, roots: Vec<Arg>) -> Self {
        let roots = if roots.is_empty() { vec![Arg::literal(".")] } else { roots };
        let (names, excluded) = Default::default();
        Self { finder, roots, names, excluded, is_narrowed: false, only_empty: false, only_folders: false }
    }

    fn find(finder: Case<'a>) -> Self {
        let args = &finder.call.args
            [finder.call.args.iter().take_while(|arg| fits("-H|-L|-P|-E", &arg.text)).count()..];
        let (roots, tests) = args.split_at(args.iter().take_while(|arg| !fits("-*|(|!", &arg.text)).count());
        let mut search = Self::new(finder, roots.to_vec());
        let tests =
            Vec::from_iter(tests.iter().map(Arg::as_str).take_while(|word| !fits("-exec*|-ok*", word)));
        // What comes before `-prune -o` is skipped, not picked.
        let start = tests.windows(2).rposition(|pair| pair == ["-prune", "-o"]).map_or(0, |index| index + 2);
        for (index, test) in tests.iter().enumerate().skip(start) {
            let negated = tests[..index].last().is_some_and(|before| fits("!|-not", before));
            let value = tests.get(index + 1).copied().unwrap_or_default();
            let name = || value.trim_end_matches("/*").rsplit('/').next().unwrap_or(value).to_owned();
            match *test {
                "-name" | "-iname" | "-path" | "-ipath" if negated => search.excluded.push(name()),
                "-name" | "-iname" | "-path" | "-ipath" => search.names.push(name()),
                "-empty" => search.only_empty = !negated,
                "-xtype" => search.only_empty = value == "l" && !negated,
                "-type" => search.only_folders = value == "d" && !negated,
                _ => search.is_narrowed |= fits("*time|*min|-size|-newer*|-user|-regex|-perm", test),
            }
        }
        search.is_narrowed |= !search.names.is_empty();
        search
    }

    fn fd(finder: Case<'a>) -> Self {
        let end = finder.call.args.iter().position(|arg| fits("-x|--exec*", &arg.text));
        let args = &finder.call.args[..end.unwrap_or(finder.call.args.len())];
        let options = Options::read(args, "-e --extension -t --type -E --exclude -d");
        let mut names = Vec::from_iter(options.values("-e --extension").map(|end| format!("*.{}", end.text)));
        names.extend(
            options.operand(0).filter(|name| *name != ".").map(|name| name.replace(['^', '$', '\\'], "")),
        );
        let roots = options.operands.iter().skip(1).copied().cloned().collect();
        let excluded = if options.has("-H --hidden -u") { Vec::new() } else { vec![".*".into()] };
        Self { is_narrowed: !names.is_empty(), names, excluded, ..Self::new(finder, roots) }
    }

    /// Whether all that it can pick is litter, build output or empty.
    pub fn picks_only_litter(&self) -> bool {
        let is_litter = |name: &String| loss::is_litter(name) || loss::is_build_output(name);
        self.only_empty || (!self.names.is_empty() && self.names.iter().all(is_litter))
    }

    /// The protected files that it picks by name.
    pub fn protected(&self) -> Vec<PathBuf> {
        if self.only_empty || self.only_folders || self.names.is_empty() {
            return Vec::new();
        }
        let places = self.roots.iter().flat_map(|root| self.finder.places(root));
        let roots = places.filter_map(|place| if let Place::Here(root) = place { Some(root) } else { None });
        let mut found = Vec::from_iter(roots.flat_map(|root| survey(self.finder.policy(), &root).protected));
        found.retain(|path| self.picks(path));
        found
    }

    fn picks(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let fits = |glob: &String| glob::Pattern::new(glob).is_ok_and(|glob| glob.matches(&name));
        self.names.iter().any(fits) && !self.excluded.iter().any(fits)
    }
}
