//! Every way in which a thing names another. Deleting, renaming, pasting and merging all ask here.

use super::{FieldType, Id, Kind, Link, Thing, WireKind, note};

/// Where in a thing a link is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LinkSite {
    To,
    Wire(WireKind),
    /// A field of one of the game's own kinds.
    OwnField,
    Note,
}

impl Thing {
    /// Every id that it names, and where. An exit's `to` is left out, since it is never a plain id.
    pub(crate) fn links(&self) -> impl Iterator<Item = (LinkSite, &str)> {
        let to = self.local_to().into_iter().map(|link| (LinkSite::To, link.as_str()));
        let wires = self.wires.iter().map(|(kind, link)| (LinkSite::Wire(kind), link.as_str()));
        let fields = self.own_links().map(|id| (LinkSite::OwnField, id));
        let in_note = self.note.iter().flat_map(|text| note::links(text));
        to.chain(wires).chain(fields).chain(in_note.map(|id| (LinkSite::Note, id)))
    }

    /// Every id that it names.
    pub fn mentions(&self) -> impl Iterator<Item = &str> {
        self.links().map(|(_, id)| id)
    }

    /// The `to` of stairs, a pit or a teleporter, which names a thing of the same sheet.
    pub(crate) fn local_to(&self) -> Option<&Link> {
        if self.kind == Kind::Exit { None } else { self.to.as_ref() }
    }

    /// The `to` of an exit, as it is written. It has no part in any play.
    pub(crate) fn exit_to(&self) -> Option<&Link> {
        if self.kind == Kind::Exit { self.to.as_ref() } else { None }
    }

    /// The sheet and the id that an exit leads to, if its `to` has the form `sheet/id`.
    pub(crate) fn exit_target(&self) -> Option<(&str, &str)> {
        let (sheet, id) = self.exit_to()?.elsewhere()?;
        let is_sheet = !sheet.is_empty() && !sheet.contains(['/', '\\', '\0']);
        let is_id = !id.is_empty() && id.chars().all(Id::admits);
        if is_sheet && is_id { Some((sheet, id)) } else { None }
    }

    /// Rewrites each link for which `renamed` has a new id.
    pub(crate) fn relink(&mut self, renamed: &dyn Fn(&str) -> Option<Id>) {
        for link in self.to.iter_mut().chain(self.wires.links_mut()) {
            if let Some(id) = renamed(link.as_str()) {
                *link = id.link();
            }
        }
        self.relink_own(renamed);
        if let Some(text) = &mut self.note {
            *text = note::relink(text, renamed);
        }
    }

    /// Takes out each link that is not to be kept. In a note, its words stay as plain text.
    pub(crate) fn retain_links(&mut self, is_kept: impl Fn(&Link) -> bool) {
        self.to.take_if(|link| !is_kept(link));
        self.wires.retain(|_, link| is_kept(link));
        self.retain_own_items(FieldType::Link, |item| {
            item.as_str().is_none_or(|id| is_kept(&Link::new(id)))
        });
        if let Some(text) = &mut self.note {
            *text = note::unlink(text, is_kept);
        }
    }

    /// The thing as it is once the things that `is_gone` picks are deleted, if that takes out any
    /// of its wires.
    pub(crate) fn unwired(&self, is_gone: impl Fn(&Link) -> bool) -> Option<Self> {
        let is_cut = |kind: WireKind, link: &Link| kind.goes_with_its_target() && is_gone(link);
        if !self.wires.iter().any(|(kind, link)| is_cut(kind, link)) {
            return None;
        }
        let mut unwired = self.clone();
        unwired.wires.retain(|kind, link| !is_cut(kind, link));
        Some(unwired)
    }
}
