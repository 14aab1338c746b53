//! What became of each layer. Layers of one name, such as those of several levels, share an
//! account.

use rustc_hash::FxHashMap;

use crate::sheet::{Kind, Layer, Name, Terrain, words};

#[derive(Default)]
pub(crate) struct LayerAccounts {
    /// In the order of the file.
    accounts: Vec<LayerAccount>,
    by_name: FxHashMap<String, LayerRef>,
    groups: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct LayerRef(usize);

/// What a tile, a cell or an object has given to the sheet.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Became {
    Square(Terrain),
    /// A tile that nothing explains, which is taken for floor.
    FloorByDefault,
    Mark(Layer),
    ThinWall,
    /// With the name of its kind, if that is one of the game's own.
    Thing(Kind, Option<Name>),
    /// A tile that is part of a thing which another tile stands for.
    JoinedTile,
    /// The squares in a field of one of the game's own kinds.
    FieldOfSquares,
}

#[derive(Default)]
struct LayerAccount {
    name: String,
    became: Vec<(Became, usize)>,
    /// The grids of tiles and the images that are listed and not yet read.
    unread_drawings: usize,
    unread_objects: usize,
    dropped_tiles: usize,
}

impl LayerAccounts {
    pub(crate) fn named(&mut self, name: &str) -> LayerRef {
        if let Some(layer) = self.by_name.get(name) {
            return *layer;
        }
        let layer = LayerRef(self.accounts.len());
        self.accounts.push(LayerAccount { name: title(name), ..LayerAccount::default() });
        self.by_name.insert(name.to_owned(), layer);
        layer
    }

    /// A drawing is a grid of tiles or an image.
    pub(crate) fn list(&mut self, name: &str, has_drawing: bool, objects: usize) {
        let LayerRef(index) = self.named(name);
        self.accounts[index].unread_drawings += usize::from(has_drawing);
        self.accounts[index].unread_objects += objects;
    }

    pub(crate) fn list_group(&mut self, name: &str) {
        let name = title(name);
        if !self.groups.contains(&name) {
            self.groups.push(name);
        }
    }

    pub(crate) fn add(&mut self, layer: LayerRef, became: Became, count: usize) {
        let all = &mut self.accounts[layer.0].became;
        match all.iter_mut().find(|(other, _)| *other == became) {
            Some((_, total)) => *total += count,
            None if count > 0 => all.push((became, count)),
            None => {}
        }
    }

    /// Records that a layer's grid has been read, and how many of its tiles were of no use.
    pub(crate) fn settle_drawing(&mut self, layer: LayerRef, dropped_tiles: usize) {
        let account = &mut self.accounts[layer.0];
        account.unread_drawings = account.unread_drawings.saturating_sub(1);
        account.dropped_tiles += dropped_tiles;
    }

    pub(crate) fn settle_object(&mut self, layer: LayerRef) {
        let account = &mut self.accounts[layer.0];
        account.unread_objects = account.unread_objects.saturating_sub(1);
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut dropped = Vec::new();
        let mut empty = Vec::new();
        for account in &self.accounts {
            let losses = account.losses();
            if !account.became.is_empty() {
                let parts: Vec<_> =
                    account.became.iter().map(|(became, count)| became.counted(*count)).collect();
                let lost = if losses.is_empty() {
                    String::new()
                } else {
                    format!("; dropped {}", losses.join(", "))
                };
                lines.push(format!(
                    "Layer {} became {}{lost}.",
                    account.name,
                    words::list_in_full(&parts)
                ));
            } else if losses.is_empty() {
                empty.push(account.name.clone());
            } else {
                dropped.push(account.name.clone());
            }
        }
        for (names, verb, noun) in [
            (&dropped, "Dropped", "layer"),
            (&empty, "Found nothing on", "layer"),
            (&self.groups, "Took the layers out of", "group"),
        ] {
            if !names.is_empty() {
                let ending = if names.len() == 1 { "" } else { "s" };
                lines.push(format!("{verb} the {noun}{ending} {}.", words::list_in_full(names)));
            }
        }
        let mut all = self.accounts.iter().flat_map(|account| &account.became);
        if all.any(|(became, _)| *became == Became::FloorByDefault) {
            lines.push(
                "A tile is floor by default if nothing says what it is; --legend LAYER=KIND \
                 overrides."
                    .to_owned(),
            );
        }
        lines
    }
}

impl LayerAccount {
    fn losses(&self) -> Vec<String> {
        let mut losses = Vec::new();
        for (count, noun) in [(self.dropped_tiles, "tile"), (self.unread_objects, "object")] {
            if count > 0 {
                losses.push(words::large_count(count, noun));
            }
        }
        if self.unread_drawings > 0 {
            losses
                .push(format!("{} of the same name", words::count(self.unread_drawings, "layer")));
        }
        losses
    }
}

impl Became {
    fn counted(&self, count: usize) -> String {
        let squares = words::large_count(count, "square");
        match self {
            Self::Square(terrain) => format!("{squares} of {}", terrain.name()),
            Self::FloorByDefault => format!("{squares} of floor by default"),
            Self::Mark(layer) => format!("the {} of {squares}", layer.name()),
            Self::ThinWall => words::large_count(count, "thin wall"),
            Self::Thing(_, Some(own)) => words::count(count, own.as_str()),
            Self::Thing(kind, None) => kind.counted(count),
            Self::JoinedTile => {
                format!("{} of things that take several", words::count(count, "more tile"))
            }
            Self::FieldOfSquares => format!("the squares of {}", words::count(count, "field")),
        }
    }
}

fn title(name: &str) -> String {
    if name.is_empty() { "(unnamed)".to_owned() } else { words::quoted(name) }
}
