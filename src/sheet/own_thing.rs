//! A thing of one of the game's own kinds.
//!
//! The reader does not know the rules, so it keeps such a thing's keys among the unknown ones.
//! Binding the thing to its definition gives it the behaviour and the keys of the kind that it is
//! `like`, and says which of the rest are fields.

use std::sync::Arc;

use toml::Value;

use super::{
    Field, FieldType, Id, Kind, KindTag, Offset, OwnField, OwnKind, Place, Square, Thing, value,
};

impl Thing {
    pub(crate) fn of_own_kind(kind: &Arc<OwnKind>, place: Place) -> Self {
        let tag = KindTag { name: kind.name.clone(), definition: Some(Arc::clone(kind)) };
        Self { own: Some(Box::new(tag)), ..Self::new(kind.built_in(), place) }
    }

    /// Its `kind` as a sheet spells it.
    pub(crate) fn kind_name(&self) -> &str {
        self.own.as_ref().map_or(self.kind.name(), |tag| tag.name.as_str())
    }

    pub(crate) fn own_kind(&self) -> Option<&Arc<OwnKind>> {
        self.own.as_ref()?.definition.as_ref()
    }

    /// The built-in kind that it is meant to be, although its sheet's format lacks that.
    pub(crate) fn too_new_kind(&self) -> Option<Kind> {
        let meant = match self.own_kind() {
            Some(definition) => definition.like?,
            None => Kind::named(self.own.as_ref()?.name.as_str())?,
        };
        (meant != self.kind).then_some(meant)
    }

    pub(crate) fn own_fields(&self) -> &[OwnField] {
        self.own_kind().map_or(&[], |kind| &kind.fields)
    }

    pub fn own_field(&self, name: &str) -> Option<&OwnField> {
        self.own_fields().iter().find(|field| field.name == name)
    }

    /// The built-in keys that it may have: those of its kind, but for any that a field of the game's
    /// own hides.
    pub(crate) fn fields(&self) -> impl Iterator<Item = Field> {
        self.kind.fields().filter(|field| self.own_field(field.name()).is_none())
    }

    pub(crate) fn field(&self, name: &str) -> Option<Field> {
        self.kind.field(name).filter(|_| self.own_field(name).is_none())
    }

    /// Whether it is of a kind that hangs on a wall.
    pub(crate) fn hangs_on_walls(&self) -> bool {
        self.own_kind().map_or(self.kind.entry().hangs_on_walls, |kind| kind.on_wall)
    }

    /// A field's value as it was written, or else its default.
    pub(crate) fn own_value<'a>(&'a self, field: &'a OwnField) -> Option<&'a Value> {
        self.unknown.get(&field.name).or(field.default.as_ref())
    }

    /// The items that are written in a field: none if it is not set, whatever its default.
    pub(crate) fn items_in(&self, field: &OwnField) -> &[Value] {
        self.unknown.get(&field.name).map_or(&[], |value| field.items(value))
    }

    /// The items that are written in a field, or else those of its default.
    pub(crate) fn items_or_default<'a>(&'a self, field: &'a OwnField) -> &'a [Value] {
        let default = field.default.as_ref().filter(|default| default.as_str() != Some(""));
        self.unknown.get(&field.name).or(default).map_or(&[], |value| field.items(value))
    }

    /// The items of all its fields of one type.
    fn own_items(&self, holds: FieldType) -> impl Iterator<Item = &Value> {
        let fields = self.own_fields().iter().filter(move |field| field.holds == holds);
        fields.flat_map(|field| self.items_or_default(field))
    }

    /// A default that changes is written out.
    fn change_own_items(
        &mut self,
        holds: FieldType,
        mut change: impl FnMut(&Value) -> Option<Value>,
    ) {
        let Some(kind) = self.own_kind().cloned() else { return };
        for field in kind.fields.iter().filter(|field| field.holds == holds) {
            let Some(mut value) = self.own_value(field).cloned() else { continue };
            for item in field.items_mut(&mut value) {
                if let Some(new) = change(item) {
                    *item = new;
                }
            }
            if self.own_value(field) != Some(&value) {
                self.unknown.insert(field.name.clone(), value);
            }
        }
    }

    /// Takes out of its fields of one type each item that is not to be kept, and the field if that
    /// leaves none.
    pub(crate) fn retain_own_items(
        &mut self,
        holds: FieldType,
        mut is_kept: impl FnMut(&Value) -> bool,
    ) {
        let Some(kind) = self.own_kind().cloned() else { return };
        for field in kind.fields.iter().filter(|field| field.holds == holds) {
            let items = self.items_or_default(field);
            match items.iter().filter(|item| is_kept(item)).cloned().collect::<Vec<_>>() {
                kept if kept.len() == items.len() => {}
                kept if kept.is_empty() => _ = self.unknown.remove(&field.name),
                kept => _ = self.unknown.insert(field.name.clone(), kept.into()),
            }
        }
    }

    /// Whether its kind is unknown, and it has a key that looks like a square or a list of them.
    pub(crate) fn may_name_squares(&self) -> bool {
        let is_square = |item: &Value| value::square(item).is_ok();
        let has_squares = |value: &Value| {
            is_square(value) || value.as_array().is_some_and(|it| it.iter().any(is_square))
        };
        self.own.is_some() && self.own_kind().is_none() && self.unknown.values().any(has_squares)
    }

    pub(super) fn own_links(&self) -> impl Iterator<Item = &str> {
        self.own_items(FieldType::Link).filter_map(Value::as_str).map(str::trim)
    }

    pub(super) fn relink_own(&mut self, renamed: &dyn Fn(&str) -> Option<Id>) {
        self.change_own_items(FieldType::Link, |item| {
            Some(renamed(item.as_str()?.trim())?.as_str().into())
        });
    }

    /// The squares that its fields name.
    pub fn own_squares(&self) -> impl Iterator<Item = Square> {
        self.own_items(FieldType::Square).filter_map(|item| value::square(item).ok())
    }

    /// Changes those squares, in the same order.
    pub(crate) fn move_own_squares(&mut self, mut to: impl FnMut(Square) -> Square) {
        self.change_own_items(FieldType::Square, |item| {
            let old = value::square(item).ok()?;
            Some(to(old)).filter(|new| *new != old).map(|new| vec![new.x, new.y].into())
        });
    }

    /// Moves it with the squares that it names, as when its floor grows.
    pub fn shift(&mut self, by: Offset) {
        self.at = self.at + by;
        self.move_own_squares(|square| square + by);
    }
}
