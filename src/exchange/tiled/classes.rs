//! The classes of a Tiled project. A map holds only the values that differ from its classes'
//! defaults.

use std::cell::Cell;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::model::TiledLayer;
use super::properties::{Properties, Property, UNTYPED};
use super::{parse, tmx};
use crate::exchange::importing::{ImportError, Loader, MapPart, Report};
use crate::exchange::xml::Element;
use crate::sheet::words;

/// A class that holds itself would never end.
const DEEPEST: usize = 16;

#[derive(Default)]
pub(crate) struct Classes {
    /// The project's path from the map, if there is one.
    project: Option<String>,
    members: FxHashMap<String, Properties>,
    /// The enums whose values a map holds as numbers.
    enums: FxHashMap<String, NumberedEnum>,
    /// Whether the map has a class that the project defines.
    is_used: Cell<bool>,
    /// Whether the map has a property of a class that the project does not define.
    is_missed: Cell<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TiledProject {
    property_types: Vec<TiledClass>,
    /// Before Tiled 1.9, the classes of objects and tiles were in a file of their own.
    object_types_file: String,
}

#[derive(Default, Deserialize)]
struct TiledClass {
    name: String,
    /// An enum has none.
    #[serde(default, alias = "properties")]
    members: Properties,
    #[serde(default, rename = "storageType")]
    storage_type: String,
    #[serde(default)]
    values: Vec<String>,
    #[serde(default, rename = "valuesAsFlags")]
    values_as_flags: bool,
}

struct NumberedEnum {
    names: Vec<String>,
    /// Whether each name is a bit.
    are_flags: bool,
}

impl NumberedEnum {
    /// The value as Tiled would save it as text.
    fn spell(&self, number: &str) -> Option<String> {
        let number: u32 = number.trim().parse().ok()?;
        if !self.are_flags {
            return self.names.get(number as usize).cloned();
        }
        let bits = (0..u32::BITS).filter(|bit| number >> bit & 1 == 1);
        Some(
            bits.map(|bit| self.names.get(bit as usize).cloned())
                .collect::<Option<Vec<_>>>()?
                .join(","),
        )
    }
}

impl Classes {
    /// From the nearest project. The map does not name it, so one that cannot be read is only
    /// reported.
    pub(crate) fn load(loader: &mut Loader, report: &mut Report) -> Self {
        let Some(path) = loader.folder.find_project("tiled-project") else {
            return Self::default();
        };
        Self::read(&path, loader).unwrap_or_else(|cause| {
            report.note(format!("Went without {cause}."));
            Self::default()
        })
    }

    fn read(path: &Path, loader: &mut Loader) -> Result<Self, ImportError> {
        let TiledProject { property_types: mut all, object_types_file } =
            loader.open("project", path, Loader::json)?;
        if !object_types_file.is_empty() {
            all.extend(loader.open(
                "object types",
                &path.with_file_name(object_types_file),
                |loader, text| {
                    if text.trim_start().starts_with('[') {
                        loader.json(text)
                    } else {
                        parse(loader, text, "objecttypes", object_types)
                    }
                },
            )?);
        }
        let enums = all.extract_if(.., |class| class.storage_type == "int");
        let enums = enums
            .map(|it| (it.name, NumberedEnum { names: it.values, are_flags: it.values_as_flags }))
            .collect();
        let members = all.into_iter().map(|class| (class.name, class.members)).collect();
        let written = Self { members, enums, ..Self::default() };
        let mut members = FxHashMap::default();
        for (name, mut properties) in written.members.clone() {
            written
                .complete("", &mut properties, loader)
                .map_err(|cause| MapPart::Project.error(cause))?;
            members.insert(name, properties);
        }
        Ok(Self {
            project: Some(path.to_string_lossy().into_owned()),
            members,
            enums: written.enums,
            ..Self::default()
        })
    }

    /// A class's members, less those whose default is an empty text.
    pub(crate) fn defaults(&self, class: &str) -> Vec<&Property> {
        let mut defaults = Vec::new();
        for member in self.members.get(class).into_iter().flat_map(Properties::iter) {
            let is_empty = member.text.is_empty() && member.members.0.is_empty();
            if !is_empty || member.type_name == "class" {
                defaults.push(member);
                self.is_used.set(true);
            }
        }
        defaults
    }

    /// Adds the defaults of `class` that `properties` lacks, and does the same inside each property
    /// that is a class.
    pub(crate) fn complete(
        &self,
        class: &str,
        properties: &mut Properties,
        loader: &mut Loader,
    ) -> Result<(), ImportError> {
        self.complete_within(class, properties, loader, DEEPEST)
    }

    fn complete_within(
        &self,
        class: &str,
        properties: &mut Properties,
        loader: &mut Loader,
        mut depth: usize,
    ) -> Result<(), ImportError> {
        if let Some(members) = self.members.get(class) {
            depth = depth
                .checked_sub(1)
                .ok_or_else(|| format!("the class {} holds itself", words::quoted(class)))?;
            loader.charge(members.iter().map(Property::size).sum())?;
            let by_name: FxHashMap<_, _> =
                members.iter().map(|member| (&member.name, member)).collect();
            for property in &mut properties.0 {
                let Some(member) = by_name.get(&property.name) else { continue };
                if property.type_name == UNTYPED && member.type_name == "object" {
                    property.type_name.clone_from(&member.type_name);
                }
                if property.custom_type.is_empty() {
                    property.custom_type.clone_from(&member.custom_type);
                }
            }
            let present: FxHashSet<_> = properties.iter().map(|property| &property.name).collect();
            let missing: Vec<_> = self
                .defaults(class)
                .into_iter()
                .filter(|member| !present.contains(&member.name))
                .cloned()
                .collect();
            properties.0.extend(missing);
        }
        for Property { type_name, custom_type, members, text, .. } in &mut properties.0 {
            if let Some(name) = self
                .enums
                .get(custom_type)
                .filter(|_| type_name != "string")
                .and_then(|it| it.spell(text))
            {
                loader.charge(name.len())?;
                (*type_name, *text) = ("string".to_owned(), name);
            }
            if type_name == "class"
                && !custom_type.is_empty()
                && !self.members.contains_key(custom_type)
            {
                self.is_missed.set(true);
            }
            self.complete_within(custom_type, members, loader, depth)?;
        }
        Ok(())
    }

    /// Completes every layer, and the properties of every object. An object's own class may come
    /// from its template or its tile, so those defaults are added when it is resolved.
    pub(crate) fn complete_layers(
        &self,
        layers: &mut [TiledLayer],
        loader: &mut Loader,
    ) -> Result<(), ImportError> {
        for layer in layers {
            self.complete(&layer.class, &mut layer.properties, loader)?;
            for object in &mut layer.objects {
                self.complete("", &mut object.properties, loader)?;
            }
            self.complete_layers(&mut layer.layers, loader)?;
        }
        Ok(())
    }

    pub(crate) fn report_use(&self, report: &mut Report) {
        if let Some(project) = self.project.as_ref().filter(|_| self.is_used.get()) {
            report.note(format!("Took the defaults of classes from {}.", words::quoted(project)));
        }
        if self.is_missed.get() {
            let lacks = "so their defaults, and in JSON their references, are missing";
            report.note(format!(
                "Found no .tiled-project beside or above the map that has its properties' \
                 classes, {lacks}."
            ));
        }
    }
}

fn object_types(root: Element) -> Result<Vec<TiledClass>, ImportError> {
    let class = |mut element: Element| TiledClass {
        name: element.attribute_or_empty("name"),
        members: Properties(element.take("property").map(tmx::property).collect()),
        ..TiledClass::default()
    };
    Ok(root.children.into_iter().map(class).collect())
}
