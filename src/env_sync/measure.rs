//! Measures a working tree: which reads its templates lack, and which findings still hold.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::names;
use super::source::{self, Language, Read};
use super::templates::{Listing, Templates};
use crate::app::policy::Policy;
use crate::app::store::files;
use crate::app::store::findings::Finding;

/// The way in which a finding closed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closing {
    Listed(PathBuf),
    NoLongerRead(PathBuf),
    Gone(PathBuf),
    Ignored,
    HasDefault(PathBuf),
}

/// A read that no template lists.
pub struct Unlisted {
    pub finding: Finding,
    pub read: Read,
}

/// What a scan found: a variable's first read in each file.
#[derive(Default)]
pub struct Missing {
    pub findings: Vec<Finding>,
    /// The findings' variables that have a default wherever they are read.
    pub with_default: HashSet<String>,
    /// Declared with a default, and so no findings.
    pub optional: Vec<Finding>,
}

impl FromIterator<Unlisted> for Missing {
    fn from_iter<T: IntoIterator<Item = Unlisted>>(all: T) -> Self {
        let (mut missing, mut has_default) = (Self::default(), HashMap::new());
        for Unlisted { finding, read } in all {
            if read.is_optional() {
                missing.optional.push(finding);
            } else {
                *has_default.entry(read.name).or_insert(true) &= read.has_default;
                missing.findings.push(finding);
            }
        }
        missing.optional.retain(|finding| !has_default.contains_key(&finding.name));
        missing.with_default =
            has_default.into_iter().filter_map(|(name, has)| has.then_some(name)).collect();
        drop_repeats(&mut missing.findings);
        drop_repeats(&mut missing.optional);
        missing
    }
}

/// A file's reads of each name.
type Reads = HashMap<String, Vec<Read>>;

/// Paths are from the root.
pub struct Tree<'a> {
    policy: &'a Policy,
    root: &'a Path,
    templates: Templates<'a>,
    sources: HashMap<PathBuf, Rc<io::Result<Reads>>>,
    /// The files that were needed and couldn't be read.
    pub unreadable: BTreeSet<PathBuf>,
}

impl<'a> Tree<'a> {
    pub fn new(policy: &'a Policy, root: &'a Path) -> Self {
        Self {
            policy,
            root,
            templates: Templates::new(root),
            sources: HashMap::new(),
            unreadable: BTreeSet::new(),
        }
    }

    /// The language of a file that is worth scanning: a source with a template above it.
    pub fn language_of(&mut self, file: &Path) -> Option<&'static Language> {
        Language::of(file).filter(|_| self.templates.cover(file))
    }

    /// Every read in a file's text that no template lists.
    pub fn missing_in(&mut self, file: &Path, text: &str, language: &Language) -> Vec<Unlisted> {
        let mut missing = Vec::new();
        for read in source::reads(text, language) {
            match self.templates.listing(&read.name, &read.other_names, file) {
                _ if names::is_ignored(self.policy.settings(), &read.name, file) => {}
                Listing::Missing(template) => {
                    let finding =
                        Finding { name: read.name.clone(), file: file.to_owned(), line: read.line, template };
                    missing.push(Unlisted { finding, read });
                }
                Listing::Unreadable(template) => drop(self.unreadable.insert(template)),
                Listing::Listed(_) | Listing::NoTemplate => {}
            }
        }
        // What looks like a name in a protected file may be a part of a value.
        if !missing.is_empty() && self.policy.protection(&self.root.join(file)).is_some() {
            missing.clear();
        }
        missing
    }

    /// The same for the file as it is on disk.
    pub fn missing_on_disk(&mut self, file: &Path) -> Vec<Unlisted> {
        let path = self.root.join(file);
        let Some(language) = self.language_of(file) else { return Vec::new() };
        // Git also tracks links, submodules and files that have been deleted.
        if !path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Vec::new();
        }
        let text = files::read_text(&path);
        self.unreadable.extend(text.is_err().then(|| file.to_owned()));
        self.missing_in(file, &text.unwrap_or_default(), language)
    }

    /// Brings the findings up to date, and returns the variables of which none is left.
    pub fn remeasure(&mut self, findings: &mut Vec<Finding>) -> Vec<(String, Closing)> {
        let mut closed = Vec::new();
        findings.retain_mut(|finding| {
            let closing = self.closing(finding);
            closed.extend(closing.clone().map(|closing| (finding.name.clone(), closing)));
            closing.is_none()
        });
        let mut accounted: HashSet<String> = findings.iter().map(|finding| finding.name.clone()).collect();
        closed.retain(|(name, _)| accounted.insert(name.clone()));
        closed
    }

    fn closing(&mut self, finding: &mut Finding) -> Option<Closing> {
        let source = self.reads_in(&finding.file);
        let reads = source.iter().filter_map(|reads| reads.get(&finding.name)).flatten();
        let nearest =
            reads.filter(|read| !read.is_optional()).min_by_key(|read| read.line.abs_diff(finding.line));
        let others = nearest.map_or(&[][..], |read| &read.other_names);
        let listing = self.templates.listing(&finding.name, others, &finding.file);
        if let Listing::Listed(template) = listing {
            return Some(Closing::Listed(template));
        }
        match &*source {
            Ok(reads) => match nearest {
                Some(read) => finding.line = read.line,
                None if reads.contains_key(&finding.name) => {
                    return Some(Closing::HasDefault(finding.file.clone()));
                }
                None => return Some(Closing::NoLongerRead(finding.file.clone())),
            },
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Some(Closing::Gone(finding.file.clone()));
            }
            Err(_) => {}
        }
        // A missing template closes nothing, or removing it for a moment would open the gate.
        if let Listing::Missing(template) = listing {
            finding.template = template;
        }
        names::is_ignored(self.policy.settings(), &finding.name, &finding.file).then_some(Closing::Ignored)
    }

    fn reads_in(&mut self, file: &Path) -> Rc<io::Result<Reads>> {
        let by_name = |text: String| {
            let mut reads = Reads::new();
            for read in Language::of(file).into_iter().flat_map(|language| source::reads(&text, language)) {
                reads.entry(read.name.clone()).or_default().push(read);
            }
            reads
        };
        let load = || Rc::new(files::read_text(&self.root.join(file)).map(by_name));
        self.sources.entry(file.to_owned()).or_insert_with(load).clone()
    }
}

/// Keeps a variable's first finding in each file.
pub fn drop_repeats(findings: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert((finding.name.clone(), finding.file.clone())));
}

/// The first finding of each variable.
pub fn by_variable(findings: &[Finding]) -> Vec<&Finding> {
    let mut seen = HashSet::new();
    findings.iter().filter(|finding| seen.insert(&finding.name)).collect()
}
