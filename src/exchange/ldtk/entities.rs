//! LDtk's entities as squares and things, with their fields as `props` and their references as
//! links.

use rustc_hash::FxHashMap;

use super::model::{LdtkEntity, LdtkField, LdtkLayer};
use crate::exchange::importing::link_names::{self, LinkMeaning};
use crate::exchange::importing::{
    Became, Fate, FieldOwner, FloorCanvas, ImportError, Legend, Meaning, NamedMeaning,
    PendingThing, Reference, SheetBuilder, ThingSource, names, square_at, squares_under,
};
use crate::sheet::{Kind, WireAction};

const KEY: Meaning = Meaning::Thing(Kind::Key);
/// Words in the name of a field that says what an entity has or wants, and not what it is.
const FIELDS_OF_OTHER_THINGS: &str =
    "drop loot reward content holds carries sells gives wants needs requires";

pub(crate) struct EntityReader<'a> {
    legend: &'a Legend<'a>,
    /// What `--walls` names.
    walls: &'a [&'a str],
    /// Maps an enum value such as `KeyA` to the id of the entity that is that key. Doors with the
    /// same value are opened by it. The id is `None` if several keys have the value: any one would
    /// open the door, but a sheet's lock needs all of its triggers.
    keys: FxHashMap<&'a str, Option<&'a str>>,
}

impl<'a> EntityReader<'a> {
    pub(crate) fn new(
        entities: impl Iterator<Item = &'a LdtkEntity>,
        legend: &'a Legend,
        walls: &'a [&'a str],
    ) -> Self {
        let mut reader = Self { legend, walls, keys: FxHashMap::default() };
        for entity in entities {
            if let Some((_, value)) = entity
                .key_value()
                .filter(|_| reader.meaning(entity).is_some_and(|found| found.meaning == KEY))
            {
                reader
                    .keys
                    .entry(value)
                    .and_modify(|only| *only = None)
                    .or_insert(entity.iid.as_deref());
            }
        }
        reader
    }

    fn meaning<'e>(&self, entity: &'e LdtkEntity) -> Option<NamedMeaning<'e>> {
        let is_wall = |label: &&str| self.walls.iter().any(|wall| wall.eq_ignore_ascii_case(label));
        // The key in a door's or a chest's fields is what opens it, so its name comes first.
        let by_name = names::guess(&entity.name).filter(|_| !names::is_bare_spawn(&entity.name));
        let own_name = by_name.filter(|meaning| *meaning != KEY).map(|_| entity.name.as_str());
        let given = self.legend.first(own_name.into_iter().chain(entity.labels()));
        let given = given.filter(|(_, meaning)| {
            own_name.is_none() || *meaning != KEY || self.legend.lookup(&entity.name).is_some()
        });
        if let Some(given) = given.or_else(|| Some((entity.labels().find(is_wall)?, Meaning::ROCK)))
        {
            return Some(NamedMeaning::given(given));
        }
        // An `Item` that is `Water` is no pool.
        let is_possible = |meaning: &Meaning| match *meaning {
            Meaning::Square(_) if by_name.is_none() && names::is_scenery(&entity.name) => false,
            meaning => meaning != Meaning::ROCK || self.walls.is_empty(),
        };
        let guess = |label: &'e str| Some((label, names::guess(label).filter(is_possible)?));
        let by_tag = || entity.tags.iter().find_map(|tag| guess(tag));
        // An enemy is one whatever its element is, and whatever it drops.
        let as_enemy = entity.tags.iter().find(|tag| names::has_word(tag, "enemy enemies monster"));
        let as_enemy = as_enemy
            .and_then(|tag| guess(tag))
            .filter(|(_, meaning)| meaning.kind() == Some(Kind::Pack));
        let settled = as_enemy.map(|(_, meaning)| meaning).or(by_name);
        let by_name = by_name.filter(|named| Some(*named) == settled);
        let by_enum =
            entity.enum_values().filter_map(|(field, value)| Some((field, guess(value)?)));
        let by_enum = by_enum.filter(|(field, (_, meaning))| entity.may_be_by(field, *meaning));
        let by_enum = by_enum.min_by_key(|(field, (_, meaning))| {
            (!names::names_a_kind(&field.name), *meaning == KEY)
        });
        let by_enum = by_enum
            .map(|(_, found)| found)
            .filter(|(_, meaning)| settled.is_none_or(|settled| settled == *meaning));
        let found = by_enum
            .or_else(|| by_name.and_then(|_| guess(&entity.name)))
            .or(as_enemy)
            .or_else(by_tag);
        found.or_else(|| guess(&entity.name)).map(NamedMeaning::guessed)
    }

    /// `square` is the side of a square in pixels.
    pub(crate) fn place(
        &self,
        entity: &LdtkEntity,
        layer: &LdtkLayer,
        square: u32,
        canvas: &mut FloorCanvas,
        builder: &mut SheetBuilder,
    ) -> Result<(), ImportError> {
        let own = builder
            .kinds
            .named(&entity.name)
            .map(|own| NamedMeaning::given((&entity.name, Meaning::Own(own))));
        let found = match self.meaning(entity) {
            Some(given) if !given.is_guess => Some(given),
            guess => own.or(guess),
        };
        let own = found.as_ref().and_then(|found| found.meaning.own());
        if let Some(NamedMeaning { label, meaning, is_guess: true }) = found {
            // `Door` is a door, which goes without saying, but that a `Gadget` is one does not.
            let is_plain = label.eq_ignore_ascii_case(meaning.name());
            builder.report.note_guess(if is_plain { &entity.name } else { label }, meaning);
        }
        let size = [entity.width, entity.height];
        let corner = |side: f64| {
            [0, 1].map(|axis| entity.px[axis] + (side - entity.pivot[axis]) * size[axis])
        };
        let covers = squares_under(
            layer.in_squares(corner(0.0), square),
            layer.in_squares(corner(1.0), square),
        );
        let account = builder.report.ledger.layers.named(&layer.name);
        let owner = FieldOwner::called(&entity.name);
        if let Some(NamedMeaning { meaning: Meaning::Square(terrain), label, .. }) = found {
            let area = canvas.area_within(covers);
            builder.count_squares_read(area)?;
            if area == 0 {
                builder.report.leave_out(1, "off-map object");
                return Ok(());
            }
            for square in canvas.squares_within(covers) {
                canvas.cover(square, terrain);
            }
            let ledger = &mut builder.report.ledger;
            ledger.layers.add(account, Became::Square(terrain), area);
            ledger.layers.settle_object(account);
            if let Some((field, _)) = entity.enum_values().find(|(_, value)| *value == label) {
                ledger.fields.settle(&owner, &field.name, Fate::KIND);
            }
            return Ok(());
        }

        // A tall sprite stands in the cell that LDtk files it under, not in the one at its middle.
        let cell_centre =
            entity.cell.map(|cell| cell.map(|at| (at + 0.5) * f64::from(layer.grid_size.get())));
        let [x, y] = layer.in_squares(cell_centre.unwrap_or(corner(0.5)), square);
        let kind = found.as_ref().and_then(|found| found.meaning.kind());
        // A tag is shared by many entities, so it makes a poor name.
        let label = found
            .map(|found| found.label)
            .filter(|label| !entity.tags.iter().any(|tag| tag == label));
        let mut pending = PendingThing {
            covers,
            own,
            foreign_id: entity.iid.clone(),
            source: ThingSource::object(account, owner.clone()),
            guessed_from: NamedMeaning::guessed_from(found),
            unknown_name: kind.is_none().then(|| entity.name.clone()),
            ..PendingThing::labelled(
                kind,
                label.unwrap_or(&entity.name),
                canvas.place(covers.clamp(square_at(x, y))),
            )
        };
        for field in &entity.field_instances {
            if field.is_link() {
                for target in field.targets()? {
                    pending.references.push(Reference {
                        field: field.name.clone(),
                        target,
                        meaning: None,
                    });
                }
            } else if let Some(value) = field.to_toml()? {
                pending.thing.props.insert(field.name.clone(), value);
            }
        }
        if let Some((field, value)) = entity.key_value()
            && kind == Some(Kind::Door)
            && !link_names::may_shut(&field.name)
        {
            match self.keys.get(value) {
                Some(Some(key)) => {
                    builder.report.ledger.links.list(&owner, &field.name);
                    let meaning = Some(LinkMeaning::Acts(WireAction::Opens));
                    pending.references.push(Reference {
                        field: field.name.clone(),
                        target: (*key).to_owned(),
                        meaning,
                    });
                }
                Some(None) => builder.report.leave_out(1, "several-key lock"),
                None => builder.report.leave_out(1, "keyless lock"),
            }
        }
        Ok(builder.add_covering(pending, canvas.squares_within(covers))?)
    }
}

impl LdtkEntity {
    /// Every name by which a user may refer to it, the most exact first.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        let values = self.enum_values().map(|(_, value)| value);
        values.chain([self.name.as_str()]).chain(self.tags.iter().map(String::as_str))
    }

    /// Whether a field can make it what its value means. A fish whose habitat is water is no water.
    fn may_be_by(&self, field: &LdtkField, meaning: Meaning) -> bool {
        let names = [&self.name, &field.name, &field.type_name];
        match meaning {
            _ if names::names_a_kind(&field.name) => true,
            Meaning::Square(_) => names
                .iter()
                .any(|name| names::has_word(name, "terrain tile surface zone area region")),
            _ if self.tags.iter().chain([&self.name]).any(|name| names::has_word(name, "npc")) => {
                false
            }
            _ => {
                names::is_scenery(&self.name)
                    || !names::has_word(&field.name, FIELDS_OF_OTHER_THINGS)
            }
        }
    }

    /// The values of its enum fields, and of its lists of enums.
    fn enum_values(&self) -> impl Iterator<Item = (&LdtkField, &str)> {
        let enums = self.field_instances.iter().filter(|field| field.type_name.contains("Enum"));
        // An enum's value is an identifier, so it has no escapes, and every second piece between
        // quotes is one.
        enums.flat_map(|field| {
            let json = field.value.as_ref().map_or("", |raw| raw.get());
            json.split('"').skip(1).step_by(2).map(move |value| (field, value))
        })
    }

    /// The first of its enum values that names a key, as `KeyA` does, or as `Red` does in an enum
    /// called `KeyColor`.
    fn key_value(&self) -> Option<(&LdtkField, &str)> {
        let is_key = |(field, value): &(&LdtkField, &str)| {
            let is_sort_of_key = names::has_word(&field.type_name, "key lock")
                && !names::has_word(value, "none no unlocked");
            is_sort_of_key || names::guess(value) == Some(KEY)
        };
        self.enum_values().find(is_key)
    }
}
