//! Reads a `find` or another program that lists files: where it looks, and which names it picks.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::case::{Case, Place};
use super::find::Expression;
use super::pattern::Pattern;
use super::{filters, loss};
use crate::app::policy::walk::survey;
use crate::app::shell::{Arg, Fact, Facts, UNKNOWN, fits};
use crate::app::store::files;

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
    /// It also lists hidden and git-ignored files, and has no test that isn't read here.
    lists_hidden: bool,
    /// What a file must hold.
    text: Option<Pattern>,
    /// The tests of a `find`, if they can be worked out.
    expression: Option<Expression>,
    /// The programs that its list is piped through.
    name_filters: Vec<&'a Facts<'a>>,
}

impl<'a> Search<'a> {
    /// The search whose results an argument stands for.
    pub fn behind(case: &Case<'a>, arg: &Arg) -> Option<Self> {
        if !arg.text.chars().all(|c| c == UNKNOWN) {
            return None;
        }
        let mut finder = Case::new(case.line, *arg.sources.first()?);
        let mut name_filters = Vec::new();
        while let Some(names) = finder.call.stdin().filter(|_| finder.facts.has(Fact::PassesNames)) {
            name_filters.push(finder.facts);
            finder = Case::new(case.line, *names.sources.first()?);
        }
        let operands = finder.facts.options.operands.iter().copied();
        let search = match finder.facts.name {
            "find" => Self::find(finder),
            "fd" => Self::fd(finder),
            "ls" => Self { is_narrowed: true, ..Self::new(finder, operands.cloned().collect()) },
            // The pathspecs of `git ls-files` or `git status` are taken as names.
            "git" => {
                let names = operands.skip(1).map(|name| name.text.clone()).collect();
                Self { names, is_narrowed: true, ..Self::new(finder, Vec::new()) }
            }
            _ => Self::grep(finder)?,
        };
        Some(Self { name_filters, ..search })
    }

    fn grep(finder: Case<'a>) -> Option<Self> {
        let (pattern, roots) = filters::search(finder.facts)?;
        let options = &finder.facts.options;
        let globs = |names| options.values(names).map(|glob| glob.text.trim_start_matches("./").to_owned());
        let (skipped, names): (Vec<_>, _) =
            globs("--include -g --glob").partition(|glob| glob.starts_with('!'));
        let skipped = skipped.iter().map(|glob| glob[1..].to_owned());
        let lists_hidden = finder.facts.name != "rg"
            || options.has("-uu -uuu")
            || options.has("--hidden") && options.has("-u --no-ignore");
        Some(Self {
            names,
            excluded: globs("--exclude --exclude-dir").chain(skipped).collect(),
            is_narrowed: true,
            lists_hidden,
            text: (!options.has("-v -L --files-without-match --files")).then_some(pattern),
            ..Self::new(finder, roots)
        })
    }

    fn new(finder: Case<'a>, roots: Vec<Arg>) -> Self {
        let roots = if roots.is_empty() { vec![Arg::literal(".")] } else { roots };
        let (names, excluded, text, expression, name_filters) = Default::default();
        let (is_narrowed, only_empty, only_folders, lists_hidden) = Default::default();
        Self {
            finder,
            roots,
            names,
            excluded,
            is_narrowed,
            only_empty,
            only_folders,
            lists_hidden,
            text,
            expression,
            name_filters,
        }
    }

    fn find(finder: Case<'a>) -> Self {
        let args = &finder.call.args
            [finder.call.args.iter().take_while(|arg| fits("-H|-L|-P|-E", &arg.text)).count()..];
        let (roots, tests) = args.split_at(args.iter().take_while(|arg| !fits("-*|(|!", &arg.text)).count());
        let follows_links = finder.call.args.iter().any(|arg| arg.text == "-L");
        let expression = Expression::read(tests);
        // In `-name A -o -type f`, and in `-delete -name A`, the name narrows nothing.
        let goes_by_name = expression.as_ref().is_none_or(Expression::goes_by_name);
        let mut search =
            Self { expression: expression.filter(|_| !follows_links), ..Self::new(finder, roots.to_vec()) };
        let tests =
            Vec::from_iter(tests.iter().map(Arg::as_str).take_while(|word| !fits("-exec*|-ok*", word)));
        // What comes before `-prune -o` is skipped, not picked.
        let start = tests.windows(2).rposition(|pair| pair == ["-prune", "-o"]).map_or(0, |index| index + 2);
        for (index, test) in tests.iter().enumerate() {
            let negated = tests[..index].last().is_some_and(|before| fits("!|-not", before));
            let value = tests.get(index + 1).copied().unwrap_or_default();
            let name = || value.trim_end_matches("/*").rsplit('/').next().unwrap_or(value).to_owned();
            match *test {
                "-name" | "-iname" | "-path" | "-ipath" if negated || index < start => {
                    search.excluded.push(name())
                }
                "-name" | "-iname" | "-path" | "-ipath" => search.names.extend(goes_by_name.then(name)),
                _ if index < start => {}
                "-empty" => search.only_empty = !negated,
                "-xtype" => search.only_empty = value == "l" && !negated,
                "-type" => search.only_folders = value == "d" && !negated,
                _ => search.is_narrowed |= fits("*time|*min|-size|-newer*|-user|-regex|-perm", test),
            }
        }
        search.lists_hidden = !search.is_narrowed;
        search.is_narrowed |= !search.names.is_empty();
        search
    }

    fn fd(finder: Case<'a>) -> Self {
        let end = finder.call.args.iter().position(|arg| fits("-x|--exec*", &arg.text));
        let args = &finder.call.args[..end.unwrap_or(finder.call.args.len())];
        let options = finder.facts.read(args);
        let mut names = Vec::from_iter(options.values("-e --extension").map(|end| format!("*.{}", end.text)));
        names.extend(
            options.operand(0).filter(|name| *name != ".").map(|name| name.replace(['^', '$', '\\'], "")),
        );
        let roots = options.operands.iter().skip(1).copied().cloned().collect();
        let excluded = if options.has("-H --hidden -u") { Vec::new() } else { vec![".*".into()] };
        let lists_hidden = options.has("-u --unrestricted -I --no-ignore");
        Self { is_narrowed: !names.is_empty(), lists_hidden, names, excluded, ..Self::new(finder, roots) }
    }

    /// Whether all that it can pick is litter, build output or empty.
    pub fn picks_only_litter(&self) -> bool {
        let is_litter = |name: &String| loss::is_litter(name) || loss::is_build_output(name);
        self.only_empty || (!self.names.is_empty() && self.names.iter().all(is_litter))
    }

    /// All that it may pick below one of its roots, but for what lies inside litter. None if that can't be told.
    pub fn picked(&self, root: &Arg) -> Option<Vec<PathBuf>> {
        let keeps_names =
            |filter: &&Facts| filter.get(Fact::PassesLines) == Some("") && !filter.options.has("-o");
        let is_plain = self.finder.call.is_local() && self.name_filters.iter().all(keeps_names);
        let expression = self.expression.as_ref().filter(|_| is_plain && self.finder.line.may_go_on())?;
        let mut picked = Vec::new();
        for start in self.finder.paths(root) {
            let matched = start
                .strip_prefix(&self.finder.call.cwd)
                .ok()
                .filter(|_| Path::new(&root.text).is_relative());
            let spelled = if root.pattern.is_some() { matched.unwrap_or(&start) } else { root.text.as_ref() };
            picked.extend(
                expression
                    .picked(&start, spelled, loss::is_litter)
                    .filter(|_| self.finder.line.may_go_on())?,
            );
        }
        // Only a pattern that surely doesn't match tells that a path is left out.
        for filter in
            self.name_filters.iter().filter(|filter| !filter.options.has("-v --invert-match -A -B -C"))
        {
            let Some((pattern, _)) = filters::search(filter) else { continue };
            picked.retain(|(_, spelled)| pattern.may_match(&spelled.to_string_lossy()));
        }
        Some(picked.into_iter().map(|(path, _)| path).collect())
    }

    /// Whether it looks for protected files, and doesn't just come across them.
    pub fn is_aimed(&self) -> bool {
        self.names.iter().any(|name| is_aimed(name))
    }

    /// The protected files that it picks by name.
    pub fn protected(&self) -> Vec<PathBuf> {
        if self.names.is_empty() { Vec::new() } else { self.listed() }
    }

    /// The protected files that it hands to an edit: those that it aims at, and any that the edit would alter.
    pub fn changed_by(&self, editor: &Facts) -> Vec<PathBuf> {
        if self.is_aimed() {
            return self.listed();
        }
        // As in `find . | xargs grep -l text`.
        let feeder = self.text.as_ref().and_then(|_| Self::behind(&self.finder, self.roots.first()?));
        let lister = feeder.as_ref().unwrap_or(self);
        let mut found =
            if lister.lists_hidden || !lister.names.is_empty() { lister.listed() } else { Vec::new() };
        let replaced = filters::replaced(editor);
        found.retain(|path| may_hold(path, &replaced) && self.picks(path, path));
        found
    }

    fn listed(&self) -> Vec<PathBuf> {
        let places = self.roots.iter().flat_map(|root| self.finder.places(root));
        let mut found = Vec::new();
        for place in places.filter(|_| !self.only_empty && !self.only_folders) {
            let Place::Here(root) = place else { continue };
            let itself = (root.is_file() && self.finder.is_protected(&root)).then(|| root.clone());
            let files = survey(self.finder.policy(), &root).protected.into_iter().chain(itself);
            found.extend(files.filter(|path| self.picks(&root, path)));
        }
        found
    }

    fn picks(&self, root: &Path, path: &Path) -> bool {
        let fits = |globs: &[String], name: &OsStr| {
            globs
                .iter()
                .any(|glob| glob::Pattern::new(glob).is_ok_and(|glob| glob.matches_path(name.as_ref())))
        };
        let name = path.file_name().unwrap_or_default();
        let mut parts = path.strip_prefix(root).unwrap_or(path).iter().chain([name]);
        let spelled = Path::new(".").join(path.strip_prefix(&self.finder.call.cwd).unwrap_or(path));
        let gets_through = |filter: &&Facts| {
            let keeps = |(pattern, _): (Pattern, _)| {
                pattern.may_match(&spelled.to_string_lossy()) != filter.options.has("-v --invert-match")
            };
            filters::search(filter).is_none_or(keeps)
        };
        (self.names.is_empty() || fits(&self.names, name))
            && !parts.any(|part| fits(&self.excluded, part))
            && self.name_filters.iter().all(gets_through)
            && may_hold(path, &self.text)
    }
}

/// Whether a glob for a file's name singles out protected files, as `.env*` does and `*.*` doesn't.
pub fn is_aimed(name: &str) -> bool {
    (!name.starts_with('*') && name != ".*") || fits("*env*|*pem|*key|*secret*", name)
}

fn may_hold(path: &Path, pattern: &Option<Pattern>) -> bool {
    pattern
        .as_ref()
        .is_none_or(|pattern| files::read_text(path).map_or(true, |text| pattern.may_match(&text)))
}
