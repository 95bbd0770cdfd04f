//! A repository's templates, and the names that they list.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::names::matches;
use crate::app::names::TEMPLATE_MARKS;
use crate::app::store::files;

/// The template in a folder. `.env.template` is none: tools fill that one in.
pub fn name_in(folder: &Path) -> Option<String> {
    let marks = TEMPLATE_MARKS.into_iter().filter(|mark| *mark != "template");
    marks.map(|mark| format!(".env.{mark}")).find(|name| folder.join(name).exists())
}

/// What the templates say of a variable. Each path is that of a template, from the root.
pub enum Listing {
    NoTemplate,
    Listed(PathBuf),
    Missing(PathBuf),
    Unreadable(PathBuf),
}

struct Template {
    file: PathBuf,
    /// `None` if it can't be read.
    names: Option<HashSet<String>>,
}

/// Looks into each folder once.
pub struct Templates<'a> {
    root: &'a Path,
    by_folder: HashMap<PathBuf, Option<Rc<Template>>>,
}

impl<'a> Templates<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, by_folder: HashMap::new() }
    }

    /// Whether there is a template above a source file.
    pub fn cover(&mut self, source: &Path) -> bool {
        self.nearest(source).is_some()
    }

    /// One of `others` serves as well as the name.
    pub fn listing(&mut self, name: &str, others: &[String], source: &Path) -> Listing {
        let Some(nearest) = self.nearest(source) else { return Listing::NoTemplate };
        let at_root = self.in_folder(Path::new(""));
        let both = || [&nearest].into_iter().chain(&at_root);
        let has = |names: &HashSet<String>, wanted: &str| match wanted.ends_with('*') {
            true => names.iter().any(|name| matches(wanted, name.as_bytes())),
            false => names.contains(wanted),
        };
        let lists =
            |names: &HashSet<String>| has(names, name) || others.iter().any(|other| has(names, other));
        if let Some(template) = both().find(|one| one.names.as_ref().is_some_and(lists)) {
            Listing::Listed(template.file.clone())
        } else if let Some(template) = both().find(|one| one.names.is_none()) {
            Listing::Unreadable(template.file.clone())
        } else {
            Listing::Missing(nearest.file.clone())
        }
    }

    fn nearest(&mut self, source: &Path) -> Option<Rc<Template>> {
        source.ancestors().skip(1).find_map(|folder| self.in_folder(folder))
    }

    fn in_folder(&mut self, folder: &Path) -> Option<Rc<Template>> {
        let load = || {
            let file = folder.join(name_in(&self.root.join(folder))?);
            let names = files::read_text(&self.root.join(&file)).ok().map(|text| listed_in(&text));
            Some(Rc::new(Template { file, names }))
        };
        self.by_folder.entry(folder.to_owned()).or_insert_with(load).clone()
    }
}

/// Each line stands alone, unlike in an env file: a placeholder such as `"your key` must not hide the rest.
fn listed_in(text: &str) -> HashSet<String> {
    let name = |line: &str| {
        let (head, _) =
            line.trim_start_matches(|first: char| first == '#' || first.is_whitespace()).split_once('=')?;
        match head.split_whitespace().collect::<Vec<_>>()[..] {
            [name] | ["export", name] => Some(name.to_owned()),
            _ => None,
        }
    };
    text.split(['\n', '\r']).filter_map(name).collect()
}
