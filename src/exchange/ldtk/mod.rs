//! LDtk projects. Each level is a floor, its IntGrid layers are the squares, and its entities are
//! the things.

mod borders;
mod entities;
mod inventory;
mod model;
mod squares;
mod used;
mod values;

use std::collections::BTreeSet;
use std::path::Path;

use super::ImportOptions;
use super::importing::{ImportError, Legend, Loader, MapPart, Meaning, Report, SheetBuilder};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Terrain, words};
use borders::PlacedLevel;
use entities::EntityReader;
use model::{LdtkDefinitions, LdtkEntity, LdtkLevel, LdtkProject, LdtkWorld};
use used::{TileTags, UsedValue, used_values};
use values::ValueMeanings;

pub(crate) fn read(
    text: &str,
    loader: &mut Loader,
    options: &ImportOptions,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let (definitions, worlds) = load(text, loader, &mut builder.report)?;
    let layers = || worlds.iter().flat_map(|world| &world.levels).flat_map(LdtkLevel::layers);
    let entities = || layers().flat_map(|layer| &layer.entity_instances);
    let tags = TileTags::of(&definitions)?;
    let used = used_values(&definitions, &tags, layers())?;
    let walls = given_walls(&options.walls, &used, entities())?;
    let legend = Legend::new(&options.legend);
    let values = ValueMeanings::read(&used, &walls, &legend, &mut builder.report);
    let entity_reader = EntityReader::new(entities(), &legend, &walls);
    let mut has_rock = false;
    for world in &worlds {
        let mut placed = Vec::new();
        for level in &world.levels {
            let within = |cause| MapPart::Level(level.identifier.to_string()).error(cause);
            inventory::list_level(level, &mut builder.report.ledger).map_err(within)?;
            let (mut canvas, square) =
                squares::paint(level, &values, &tags, builder).map_err(within)?;
            for layer in level.layers() {
                for entity in &layer.entity_instances {
                    entity_reader
                        .place(entity, layer, square, &mut canvas, builder)
                        .map_err(within)?;
                }
            }
            has_rock |= canvas.has_rock();
            let empty = if values.leaves_the_rest_open && legend.lookup("empty").is_none() {
                builder.report.note_guess("empty", Meaning::FLOOR);
                Terrain::Floor
            } else {
                legend.empty(&canvas, &mut builder.report)
            };
            placed.push(PlacedLevel { level, square, floor: canvas.floor.handle });
            builder.add_floor(canvas.into_floor(empty));
        }
        if matches!(world.world_layout.as_deref(), Some("GridVania" | "Free")) {
            borders::join(&placed, builder)?;
        } else if placed.len() > 1 {
            let levels = words::count(placed.len(), "level");
            builder
                .report
                .note(format!("Did not join the {levels} of a linear world at their edges."));
        }
    }

    let report = &mut builder.report;
    if !has_rock && walls.is_empty() {
        report.note(
            "Found no layer, value, tag or entity that marks walls; --walls names them.".to_owned(),
        );
    }
    let hidden = layers().filter(|layer| layer.visible == Some(false));
    let read = hidden
        .filter(|layer| values.of_layer(layer).is_some() || !layer.entity_instances.is_empty());
    report.note_names(read.map(|layer| layer.name.as_str()), |names| {
        format!("Read {names} too, which LDtk hides.")
    });
    legend.report_unused(report);
    Ok(())
}

/// A project's definitions and its worlds, with the levels that are in files of their own.
fn load(
    text: &str,
    loader: &mut Loader,
    report: &mut Report,
) -> Result<(LdtkDefinitions, Vec<LdtkWorld>), ImportError> {
    let LdtkProject { mut defs, levels, worlds, world_layout } = loader.json(text)?;
    let mut worlds = worlds.unwrap_or_default();
    let levels = match levels {
        None if worlds.is_empty() => {
            let level = loader.json(text)?;
            defs = definitions_for(&level, loader, report).unwrap_or(defs);
            vec![level]
        }
        levels => levels.unwrap_or_default(),
    };
    worlds.insert(0, LdtkWorld { levels: levels.into(), world_layout });
    if worlds.iter().map(|world| world.levels.len()).sum::<usize>() > limits::FLOORS {
        return Err(Limit::Floors.into());
    }
    for level in worlds.iter_mut().flat_map(|world| &mut world.levels) {
        if let (None, Some(path)) = (&level.layer_instances, level.external_rel_path.take()) {
            *level = loader.open("level", Path::new(&path), Loader::json)?;
        }
    }
    Ok((defs, worlds))
}

/// A level's own file has no names for its values and no tags for its tiles. Those are in the
/// project that lists it.
fn definitions_for(
    level: &LdtkLevel,
    loader: &mut Loader,
    report: &mut Report,
) -> Option<LdtkDefinitions> {
    let lists_it = |project: &LdtkProject| {
        let in_worlds = project.worlds.iter().flatten().flat_map(|world| &world.levels);
        project
            .levels
            .iter()
            .flatten()
            .chain(in_worlds)
            .any(|listed| listed.identifier == level.identifier)
    };
    let path = loader.folder.find_project("ldtk");
    let project =
        path.and_then(|path| loader.open("project", &path, Loader::json).ok()).filter(lists_it);
    if project.is_none() {
        report.note(
            "Found no project that lists this level, so its values have no names and its tiles no tags.".to_owned(),
        );
    }
    project.map(|project| project.defs)
}

/// The names in `--walls`, each of which must be of something that is used.
fn given_walls<'a>(
    given: &'a [String],
    used: &[UsedValue],
    entities: impl Iterator<Item = &'a LdtkEntity>,
) -> Result<Vec<&'a str>, ImportError> {
    let walls: Vec<_> = given.iter().flat_map(|list| list.split(',')).map(str::trim).collect();
    let labels: BTreeSet<_> =
        entities.filter(|_| !walls.is_empty()).flat_map(LdtkEntity::labels).collect();
    let is_used = |wall: &str| {
        used.iter().any(|value| value.is_called(wall))
            || labels.iter().any(|label| label.eq_ignore_ascii_case(wall))
    };
    let Some(wall) = walls.iter().find(|wall| **wall != "none" && !is_used(wall)) else {
        return Ok(walls);
    };
    let names: BTreeSet<_> =
        used.iter().flat_map(|value| [value.layer.to_owned(), value.title()]).collect();
    let names = words::list(
        names.iter().map(String::as_str).chain(labels.iter().copied()).map(words::quoted),
    );
    Err(format!(
        "--walls {} names no layer, value, tag or entity that is used; there are {names}",
        words::quoted(wall)
    )
    .into())
}
