//! Accounts for every layer, link and field of an imported file.
//!
//! An importer first lists all that its file holds, without judging any of it. Whatever then reads
//! a part says what it became. A part that nothing has spoken for is reported as dropped, so a
//! reader that overlooks one cannot hide it.

mod fields;
mod layers;

pub(crate) use fields::{Fate, FieldAccounts, FieldOwner};
pub(crate) use layers::{Became, LayerAccounts, LayerRef};

use crate::exchange::importing::ImportError;
use crate::sheet::Thing;

#[derive(Default)]
pub(crate) struct Ledger {
    pub layers: LayerAccounts,
    pub links: FieldAccounts,
    pub fields: FieldAccounts,
}

/// Where in the file a thing came from. A format with no layers and no fields leaves it empty.
#[derive(Clone, Default)]
pub(crate) struct ThingSource {
    pub layer: Option<LayerRef>,
    /// Whether it stands for one of that layer's objects, and not for a tile or for a further
    /// square of an object.
    pub is_object: bool,
    /// Under which its fields and links are listed.
    pub owner: Option<FieldOwner>,
}

impl ThingSource {
    pub(crate) fn object(layer: LayerRef, owner: FieldOwner) -> Self {
        Self { layer: Some(layer), is_object: true, owner: Some(owner) }
    }

    pub(crate) fn on_layer(layer: Option<LayerRef>) -> Self {
        Self { layer, ..Self::default() }
    }
}

impl Ledger {
    /// Records that a thing is in the sheet.
    pub(crate) fn settle_thing(&mut self, source: &ThingSource, thing: &Thing) {
        let Some(layer) = source.layer else { return };
        let own_name = thing.own.as_ref().map(|tag| tag.name.clone());
        self.layers.add(layer, Became::Thing(thing.kind, own_name), 1);
        if source.is_object {
            self.layers.settle_object(layer);
        }
    }

    pub(crate) fn settle_field(&mut self, source: &ThingSource, name: &str, fate: Fate) {
        if let Some(owner) = &source.owner {
            self.fields.settle(owner, name, fate);
        }
    }

    pub(crate) fn settle_link(&mut self, source: &ThingSource, name: &str, fate: Fate) {
        if let Some(owner) = &source.owner {
            self.links.settle(owner, name, fate);
        }
    }

    pub(super) fn lines(&self) -> Result<Vec<String>, ImportError> {
        Ok([self.layers.lines(), self.links.lines("Links")?, self.fields.lines("Fields")?].concat())
    }
}
