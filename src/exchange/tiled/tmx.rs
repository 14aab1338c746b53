//! Tiled's XML, put into the model that its JSON reads into.

use serde::de::IgnoredAny;

use super::model::{
    CollisionShapes, ListOr, TileData, TiledChunk, TiledLayer, TiledMap, TiledObject, TiledPoint,
    TiledTemplate, TiledText, TiledTile, TiledTileset,
};
use super::properties::{Properties, Property};
use crate::exchange::importing::ImportError;
use crate::exchange::xml::Element;
use crate::sheet::words;

pub(crate) fn map(mut element: Element) -> Result<TiledMap, ImportError> {
    Ok(TiledMap {
        orientation: element.attribute("orientation").unwrap_or("orthogonal").to_owned(),
        width: required(&element, "width")?,
        height: required(&element, "height")?,
        tilewidth: required(&element, "tilewidth")?,
        tileheight: required(&element, "tileheight")?,
        infinite: matches!(element.attribute("infinite"), Some("1" | "true")),
        tilesets: element.take("tileset").map(tileset).collect::<Result<_, _>>()?,
        properties: properties(&mut element),
        layers: layers(element)?,
    })
}

pub(crate) fn tileset(mut element: Element) -> Result<TiledTileset, ImportError> {
    let offset = element.take("tileoffset").next().unwrap_or_default();
    let mut each_in =
        |list| element.take(list).flat_map(|list| list.children).map(|_| IgnoredAny).collect();
    let wangsets = each_in("wangsets");
    let terrains = each_in("terraintypes");
    Ok(TiledTileset {
        firstgid: element.number("firstgid")?.unwrap_or_default(),
        source: element.attribute("source").map(str::to_owned),
        tilecount: element.number("tilecount")?,
        tilewidth: element.number("tilewidth")?,
        tileheight: element.number("tileheight")?,
        tilerendersize: element.attribute_or_empty("tilerendersize"),
        tileoffset: TiledPoint {
            x: offset.number("x")?.unwrap_or_default(),
            y: offset.number("y")?.unwrap_or_default(),
        },
        class: element.attribute_or_empty("class"),
        properties: properties(&mut element),
        wangsets,
        terrains,
        objectalignment: element.attribute_or_empty("objectalignment"),
        tiles: Some(ListOr::List(element.take("tile").map(tile).collect::<Result<_, _>>()?)),
        ..TiledTileset::default()
    })
}

pub(crate) fn template(mut element: Element) -> Result<TiledTemplate, ImportError> {
    let object = object(element.take("object").next().ok_or("it holds no <object>")?)?;
    Ok(TiledTemplate { object, tileset: element.take("tileset").next().map(tileset).transpose()? })
}

fn required<T: std::str::FromStr>(element: &Element, name: &str) -> Result<T, ImportError> {
    element.number(name)?.ok_or_else(|| format!("a <{}> needs `{name}`", element.name).into())
}

fn visible(element: &Element) -> Option<bool> {
    element.attribute("visible").map(|flag| !matches!(flag, "0" | "false"))
}

fn tile(mut element: Element) -> Result<TiledTile, ImportError> {
    let image = element.take("image").next().unwrap_or_default();
    let shapes = element
        .take("objectgroup")
        .flat_map(|group| group.children)
        .filter(|child| child.name == "object");
    let objectgroup = CollisionShapes { objects: shapes.map(|_| IgnoredAny).collect() };
    Ok(TiledTile {
        id: required(&element, "id")?,
        class: element
            .attribute("type")
            .or(element.attribute("class"))
            .unwrap_or_default()
            .to_owned(),
        properties: properties(&mut element),
        imagewidth: image.number("width")?,
        imageheight: image.number("height")?,
        width: element.number("width")?,
        height: element.number("height")?,
        objectgroup,
    })
}

fn layers(parent: Element) -> Result<Box<[TiledLayer]>, ImportError> {
    let is_layer = |child: &Element| {
        ["layer", "objectgroup", "imagelayer", "group"].contains(&child.name.as_str())
    };
    parent.children.into_iter().filter(is_layer).map(layer).collect()
}

fn layer(mut element: Element) -> Result<TiledLayer, ImportError> {
    let found = element.take("data").next();
    let has_data = found.is_some();
    let mut tiles = found.unwrap_or_default();
    let encoding = tiles.attribute_or_empty("encoding");
    let compression = tiles.attribute_or_empty("compression");
    let data = |holder: Element| -> TileData {
        if encoding.is_empty() {
            ListOr::List(holder.tile_ids.into())
        } else {
            ListOr::Other(holder.text)
        }
    };
    let chunk = |chunk: Element| {
        let x = required(&chunk, "x")?;
        let y = required(&chunk, "y")?;
        Ok(TiledChunk {
            x,
            y,
            width: required(&chunk, "width")?,
            height: required(&chunk, "height")?,
            data: data(chunk),
        })
    };
    Ok(TiledLayer {
        type_name: if element.name == "layer" {
            "tilelayer".to_owned()
        } else {
            element.name.clone()
        },
        name: element.attribute_or_empty("name"),
        class: element.attribute_or_empty("class"),
        visible: visible(&element),
        x: element.number("x")?.unwrap_or_default(),
        y: element.number("y")?.unwrap_or_default(),
        parallaxx: element.number("parallaxx")?,
        parallaxy: element.number("parallaxy")?,
        width: element.number("width")?,
        height: element.number("height")?,
        offsetx: element.number("offsetx")?.unwrap_or_default(),
        offsety: element.number("offsety")?.unwrap_or_default(),
        chunks: tiles.take("chunk").map(chunk).collect::<Result<_, ImportError>>()?,
        data: has_data.then(|| data(tiles)),
        encoding,
        compression,
        objects: element.take("object").map(object).collect::<Result<_, _>>()?,
        properties: properties(&mut element),
        layers: layers(element)?,
    })
}

fn object(mut element: Element) -> Result<TiledObject, ImportError> {
    let text = element.take("text").next().map(|text| TiledText { text: text.text });
    let properties = properties(&mut element);
    let mut points_of = |shape| element.take(shape).next().as_ref().map(points).transpose();
    let polygon = points_of("polygon")?;
    let polyline = points_of("polyline")?;
    let word = |name| element.attribute(name).map(str::to_owned);
    Ok(TiledObject {
        id: element.number("id")?.unwrap_or_default(),
        name: word("name"),
        type_name: word("type"),
        class: word("class"),
        x: element.number("x")?.unwrap_or_default(),
        y: element.number("y")?.unwrap_or_default(),
        width: element.number("width")?,
        height: element.number("height")?,
        rotation: element.number("rotation")?,
        gid: element.number("gid")?,
        template: word("template"),
        text,
        visible: visible(&element),
        ellipse: element.has("ellipse"),
        capsule: element.has("capsule"),
        point: element.has("point"),
        polygon,
        polyline,
        properties,
    })
}

fn points(shape: &Element) -> Result<Box<[TiledPoint]>, ImportError> {
    const MOST_POINTS: usize = 100_000;
    let point = |(index, pair): (usize, &str)| {
        if index == MOST_POINTS {
            return Err("over the limit of 100,000 points a shape".into());
        }
        let read = pair
            .split_once(',')
            .and_then(|(x, y)| Some(TiledPoint { x: x.parse().ok()?, y: y.parse().ok()? }));
        read.ok_or_else(|| {
            format!("{} is not a point of a <{}>", words::quoted(pair), shape.name).into()
        })
    };
    shape
        .attribute("points")
        .unwrap_or_default()
        .split_whitespace()
        .enumerate()
        .map(point)
        .collect()
}

fn properties(owner: &mut Element) -> Properties {
    let lists = owner.take("properties").flat_map(|list| list.children);
    Properties(lists.filter(|child| child.name == "property").map(property).collect())
}

pub(crate) fn property(mut element: Element) -> Property {
    let mut members = properties(&mut element).0;
    members.extend(element.take("item").map(property));
    Property {
        name: element.attribute_or_empty("name"),
        type_name: element.attribute_or_empty("type"),
        custom_type: element.attribute_or_empty("propertytype"),
        members: Properties(members),
        // An object type has a `default`. Text of several lines stands between the tags.
        text: element
            .attribute("value")
            .or(element.attribute("default"))
            .map(str::to_owned)
            .unwrap_or(element.text),
    }
}
