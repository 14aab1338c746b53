//! LDtk's entities as things, with their fields as `props` and their references as links.

use rustc_hash::FxHashMap;

use super::model::{LdtkEntity, LdtkLayer};
use crate::exchange::importing::{
    FloorCanvas, Legend, Meaning, PendingThing, SheetBuilder, json, square_at, squares_under,
};
use crate::sheet::Kind;

/// Maps an enum value such as `KeyA` to the id of the entity that is that key. Doors with the same value are opened by
/// it. The id is `None` if several entities have the value: any one would open the door, but a sheet's lock needs all
/// of its triggers.
pub type KeyEntities<'a> = FxHashMap<&'a str, Option<&'a str>>;

pub fn keys<'a>(layers: impl Iterator<Item = &'a LdtkLayer>) -> KeyEntities<'a> {
    let mut keys = KeyEntities::default();
    for entity in layers.flat_map(|layer| &layer.entity_instances) {
        if let Some(value) = entity.key_value().filter(|_| entity.is_item()) {
            keys.entry(value).and_modify(|only| *only = None).or_insert(entity.iid.as_deref());
        }
    }
    keys
}

pub fn place(
    layer: &LdtkLayer,
    square: u32,
    keys: &KeyEntities,
    legend: &Legend,
    canvas: &FloorCanvas,
    builder: &mut SheetBuilder,
) -> Result<(), String> {
    for entity in &layer.entity_instances {
        let key = entity.key_value();
        let labels: Vec<_> = key.filter(|_| entity.is_item()).into_iter().chain([entity.name.as_str()]).collect();
        let meaning = legend.read(&labels, &mut builder.report);
        let (label, kind) = meaning.map_or((entity.name.as_str(), None), |(label, meaning)| (label, meaning.kind()));

        let size = [entity.width, entity.height];
        let corner = |side: f64| [0, 1].map(|axis| entity.px[axis] + (side - entity.pivot[axis]) * size[axis]);
        let covers = squares_under(layer.in_squares(corner(0.0), square), layer.in_squares(corner(1.0), square));
        // A tall sprite stands in the cell that LDtk files it under, not in the one at its middle.
        let cell_centre = entity.cell.map(|cell| cell.map(|at| (at + 0.5) * f64::from(layer.grid_size.get())));
        let [x, y] = layer.in_squares(cell_centre.unwrap_or(corner(0.5)), square);
        let at = covers.clamp(square_at(x, y));

        let mut pending = PendingThing {
            covers,
            foreign_id: entity.iid.clone(),
            ..PendingThing::labelled(kind, label, canvas.place(at))
        };
        for field in &entity.field_instances {
            let Some(value) = json::to_toml(field.value.as_ref().map_or("null", |raw| raw.get()))? else { continue };
            if field.type_name.contains("EntityRef") {
                let targets = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice).iter();
                let foreign_ids = targets.filter_map(|target| target.get("entityIid")?.as_str());
                pending.references.extend(foreign_ids.map(|foreign_id| (field.name.clone(), foreign_id.to_owned())));
            } else {
                pending.thing.props.insert(field.name.clone(), value);
            }
        }
        if let Some(Some(foreign_id)) = key.filter(|_| kind == Some(Kind::Door)).and_then(|value| keys.get(value)) {
            pending.references.push(("key".to_owned(), (*foreign_id).to_owned()));
        }
        builder.add_thing(pending)?;
    }
    Ok(())
}

impl LdtkEntity {
    /// The first of its enum values that names a key, as `KeyA` does.
    fn key_value(&self) -> Option<&str> {
        let enums = self.field_instances.iter().filter(|field| field.type_name.contains("Enum"));
        let mut values = enums.filter_map(|field| field.value.as_ref()?.get().strip_prefix('"')?.strip_suffix('"'));
        values.find(|value| Meaning::guess(value) == Some(Meaning::Thing(Kind::Key)))
    }

    /// Whether the entity is itself a key. If not, a key in its fields is what opens it.
    fn is_item(&self) -> bool {
        matches!(Meaning::guess(&self.name), None | Some(Meaning::Thing(Kind::Key)))
    }
}
