//! The path from a file's root to one value.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    Name(Box<str>),
    Index(usize),
}

/// Siblings share their parent, so a clone is cheap and memory stays linear in the file's size.
/// The default is the empty path, which text outside any key has.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct KeyPath(Option<Arc<Node>>);

#[derive(PartialEq, Eq, Hash)]
struct Node {
    parent: KeyPath,
    segment: Segment,
    depth: usize,
}

impl KeyPath {
    pub fn child(&self, name: &str) -> Self {
        self.with(Segment::Name(name.into()))
    }

    pub fn item(&self, index: usize) -> Self {
        self.with(Segment::Index(index))
    }

    /// The last name, skipping array indices. Empty if there is none.
    pub fn name(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    /// The names, innermost first, without array indices.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes().filter_map(|node| match &node.segment {
            Segment::Name(name) => Some(&**name),
            Segment::Index(_) => None,
        })
    }

    /// The segments, outermost first.
    pub fn segments(&self) -> Vec<&Segment> {
        let mut segments: Vec<_> = self.nodes().map(|node| &node.segment).collect();
        segments.reverse();
        segments
    }

    /// The number of segments.
    pub fn depth(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.depth)
    }

    /// The bytes of all its names together.
    pub fn name_bytes(&self) -> usize {
        self.names().map(str::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn with(&self, segment: Segment) -> Self {
        Self(Some(Arc::new(Node { parent: self.clone(), segment, depth: self.depth() + 1 })))
    }

    fn nodes(&self) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.0.as_deref(), |node| node.parent.0.as_deref())
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Index(index) => write!(f, "{index}"),
        }
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(node) = &self.0 else { return Ok(()) };
        if !node.parent.is_empty() {
            write!(f, "{}.", node.parent)?;
        }
        write!(f, "{}", node.segment)
    }
}

impl fmt::Debug for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KeyPath({self})")
    }
}
