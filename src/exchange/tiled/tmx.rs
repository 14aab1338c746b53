//! Tiled's XML, put into the model that its JSON reads into.

use serde::de::IgnoredAny;

use super::model::{
    ListOr, TileData, TiledChunk, TiledLayer, TiledMap, TiledObject, TiledTemplate, TiledText, TiledTile, TiledTileset,
};
use super::properties::{Properties, Property};
use crate::exchange::xml::Element;

pub fn map(mut element: Element) -> Result<TiledMap, String> {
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

pub fn tileset(mut element: Element) -> Result<TiledTileset, String> {
    Ok(TiledTileset {
        firstgid: element.number("firstgid")?.unwrap_or_default(),
        source: element.attribute("source").map(str::to_owned),
        tilecount: element.number("tilecount")?,
        objectalignment: element.attribute_or_empty("objectalignment"),
        tiles: Some(ListOr::List(element.take("tile").map(tile).collect::<Result<_, _>>()?)),
        ..TiledTileset::default()
    })
}

pub fn template(mut element: Element) -> Result<TiledTemplate, String> {
    let object = object(element.take("object").next().ok_or("it holds no <object>")?)?;
    Ok(TiledTemplate { object, tileset: element.take("tileset").next().map(tileset).transpose()? })
}

fn required<T: std::str::FromStr>(element: &Element, name: &str) -> Result<T, String> {
    element.number(name)?.ok_or_else(|| format!("a <{}> needs `{name}`", element.name))
}

fn tile(mut element: Element) -> Result<TiledTile, String> {
    Ok(TiledTile {
        id: required(&element, "id")?,
        class: element.attribute("type").or(element.attribute("class")).unwrap_or_default().to_owned(),
        properties: properties(&mut element),
        objectgroup: element.take("objectgroup").any(|shapes| shapes.has("object")).then_some(IgnoredAny),
    })
}

fn layers(parent: Element) -> Result<Box<[TiledLayer]>, String> {
    let is_layer = |child: &Element| ["layer", "objectgroup", "imagelayer", "group"].contains(&child.name.as_str());
    parent.children.into_iter().filter(is_layer).map(layer).collect()
}

fn layer(mut element: Element) -> Result<TiledLayer, String> {
    let found = element.take("data").next();
    let has_data = found.is_some();
    let mut tiles = found.unwrap_or_default();
    let (encoding, compression) = (tiles.attribute_or_empty("encoding"), tiles.attribute_or_empty("compression"));
    let data = |holder: Element| -> TileData {
        if encoding.is_empty() { ListOr::List(holder.tile_ids.into()) } else { ListOr::Other(holder.text) }
    };
    let chunk = |chunk: Element| {
        let (x, y) = (required(&chunk, "x")?, required(&chunk, "y")?);
        Ok(TiledChunk {
            x,
            y,
            width: required(&chunk, "width")?,
            height: required(&chunk, "height")?,
            data: data(chunk),
        })
    };
    Ok(TiledLayer {
        type_name: if element.name == "layer" { "tilelayer".to_owned() } else { element.name.clone() },
        name: element.attribute_or_empty("name"),
        width: element.number("width")?,
        height: element.number("height")?,
        offsetx: element.number("offsetx")?.unwrap_or_default(),
        offsety: element.number("offsety")?.unwrap_or_default(),
        chunks: tiles.take("chunk").map(chunk).collect::<Result<_, String>>()?,
        data: has_data.then(|| data(tiles)),
        encoding,
        compression,
        objects: element.take("object").map(object).collect::<Result<_, _>>()?,
        properties: properties(&mut element),
        layers: layers(element)?,
    })
}

fn object(mut element: Element) -> Result<TiledObject, String> {
    let text = element.take("text").next().map(|text| TiledText { text: text.text });
    let properties = properties(&mut element);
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
        ellipse: element.has("ellipse"),
        polygon: element.has("polygon").then_some(IgnoredAny),
        polyline: element.has("polyline").then_some(IgnoredAny),
        properties,
    })
}

fn properties(owner: &mut Element) -> Properties {
    let lists = owner.take("properties").flat_map(|list| list.children);
    Properties(lists.filter(|child| child.name == "property").map(property).collect())
}

fn property(mut element: Element) -> Property {
    let (name, type_name) = (element.attribute_or_empty("name"), element.attribute_or_empty("type"));
    let json = |member: &Property| match member.type_name.as_str() {
        "class" | "list" | "bool" | "int" | "float" | "object" => member.text.clone(),
        _ => serde_json::Value::from(member.text.as_str()).to_string(),
    };
    let text = match type_name.as_str() {
        "class" => {
            let pair =
                |member: &Property| format!("{}:{}", serde_json::Value::from(member.name.as_str()), json(member));
            format!("{{{}}}", properties(&mut element).iter().map(pair).collect::<Vec<_>>().join(","))
        }
        "list" => format!("[{}]", element.take("item").map(|item| json(&property(item))).collect::<Vec<_>>().join(",")),
        // Text of several lines stands between the tags.
        _ => element.attribute("value").map(str::to_owned).unwrap_or(element.text),
    };
    Property { name, type_name, text }
}
