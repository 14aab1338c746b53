//! What the editor knows of its file, and whether the work on the screen was made from that.

use std::sync::{Arc, OnceLock, Weak};

use crate::edit::Document;
use crate::store::recovery::Base;
use crate::text::Baseline;

/// The bytes that the editor last read from its file or wrote to it.
#[derive(Debug)]
pub(crate) struct FileVersion {
    /// `None` if there has been no file.
    pub bytes: Option<Vec<u8>>,
    base: OnceLock<Base>,
}

/// The sheet as it was read from one text, with every edit made to it since. A reload or a recovery
/// starts another, and undoing that goes back to this one.
#[derive(Debug, Clone)]
pub(crate) struct Lineage(Weak<Baseline>);

impl FileVersion {
    pub(crate) fn new(bytes: Option<Vec<u8>>) -> Arc<Self> {
        Arc::new(Self { bytes, base: OnceLock::new() })
    }

    /// What a recovery file knows it by.
    pub(crate) fn base(&self) -> &Base {
        self.base.get_or_init(|| Base::of(self.bytes.as_deref()))
    }
}

impl Lineage {
    pub(crate) fn of(document: &Document) -> Self {
        Self(Arc::downgrade(document.baseline()))
    }
}

impl PartialEq for Lineage {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}
