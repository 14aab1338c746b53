//! Flattens Tiled's tree of layers. A layer inherits its groups' names, properties, offsets and
//! visibility.

use super::model::{TiledLayer, TiledMap};
use crate::exchange::importing::Report;
use crate::sheet::{Offset, limits};

/// A layer that is not a group.
#[derive(Clone)]
pub(crate) struct LeafLayer<'a> {
    pub layer: &'a TiledLayer,
    /// The groups that it is in, from the outside in.
    pub groups: Vec<&'a TiledLayer>,
    /// In squares.
    pub offset: [f64; 2],
}

impl<'a> LeafLayer<'a> {
    /// From the bottom up.
    pub(crate) fn all(map: &'a TiledMap) -> Vec<Self> {
        let mut leaves = Vec::new();
        Self::collect(map, &map.layers, &[], &mut leaves);
        leaves
    }

    fn collect(
        map: &TiledMap,
        layers: &'a [TiledLayer],
        groups: &[&'a TiledLayer],
        leaves: &mut Vec<Self>,
    ) {
        for layer in layers {
            let lineage = [groups, &[layer]].concat();
            if layer.type_name == "group" {
                Self::collect(map, &layer.layers, &lineage, leaves);
                continue;
            }
            let [x, y] = if layer.has_tiles() { [layer.x, layer.y] } else { [0.0; 2] };
            let offset = [
                x + lineage.iter().map(|each| each.offsetx).sum::<f64>() / map.tilewidth,
                y + lineage.iter().map(|each| each.offsety).sum::<f64>() / map.tileheight,
            ];
            leaves.push(Self { layer, groups: groups.to_vec(), offset });
        }
    }

    /// The layer itself, then its groups from the inside out.
    pub(crate) fn lineage(&self) -> impl DoubleEndedIterator<Item = &'a TiledLayer> {
        std::iter::once(self.layer).chain(self.groups.iter().rev().copied())
    }

    /// The names and classes of its [`LeafLayer::lineage`].
    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.lineage()
            .flat_map(|layer| [layer.name.as_str(), layer.class.as_str()])
            .filter(|name| !name.is_empty())
    }

    pub(crate) fn is_visible(&self) -> bool {
        self.lineage().all(|layer| layer.visible != Some(false))
    }

    /// Its offset to the nearest square. Half a square, by which the tops of walls are often
    /// raised, counts as none.
    pub(crate) fn whole_offset(&self) -> Offset {
        let whole =
            |squares: f64| ((squares.abs() - 0.5).ceil().max(0.0) * squares.signum()) as i32;
        let [x, y] = self
            .offset
            .map(|squares| whole(squares).clamp(-limits::COORDINATE, limits::COORDINATE));
        Offset { x, y }
    }

    /// The same layer with `shift` added to its offset.
    pub(crate) fn shifted(&self, shift: Offset) -> Self {
        // The fraction of a tile layer's offset goes first, or a shift could change which way a
        // half is rounded.
        let whole = self.whole_offset();
        let [x, y] =
            if self.layer.has_tiles() { [whole.x, whole.y].map(f64::from) } else { self.offset };
        Self { offset: [x + f64::from(shift.x), y + f64::from(shift.y)], ..self.clone() }
    }
}

pub(crate) fn report_hidden<'a>(names: impl IntoIterator<Item = &'a str>, report: &mut Report) {
    report.note_names(names, |names| format!("Read {names} too, which Tiled hides."));
}

/// Reports the layers that Tiled draws in a way that a sheet cannot follow.
pub(crate) fn report_unread(leaves: &[LeafLayer], report: &mut Report) {
    let named = |is_wanted: fn(&LeafLayer) -> bool| {
        let read = leaves.iter().filter(|leaf| leaf.layer.type_name != "imagelayer");
        read.filter(move |leaf| is_wanted(leaf)).map(|leaf| leaf.layer.name.as_str())
    };
    report.note_names(
        named(|leaf| leaf.layer.has_tiles() && leaf.offset.iter().any(|by| by.fract() != 0.0)),
        |names| format!("Rounded the offset of {names} to whole squares."),
    );
    let has_parallax = |leaf: &LeafLayer| {
        leaf.lineage()
            .flat_map(|layer| [layer.parallaxx, layer.parallaxy])
            .flatten()
            .any(|factor| factor != 1.0)
    };
    report.note_names(named(has_parallax), |names| format!("Read {names} without parallax."));
}
