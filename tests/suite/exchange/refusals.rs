//! Bad input ends in exit 2, a cause, and no output.

use serde_json::json;

use super::fixture_text;
use super::tiled::{map, packed};
use crate::support::Folder;

#[track_caller]
fn assert_refused(name: &str, contents: impl AsRef<[u8]>, flags: &[&str], cause: &str) {
    let folder = Folder::new();
    folder.write(name, contents);
    let ran = folder.run(&[&["import", name, "-o", "out.sheet.toml"], flags].concat());
    assert!(
        ran.status == 2 && ran.err.contains(cause),
        "exit {}, and no `{cause}` in: {}",
        ran.status,
        ran.err
    );
    assert!(
        ran.err.contains(name) && ran.out.is_empty() && !folder.path("out.sheet.toml").exists()
    );
}

fn layer(compression: &str, data: &str) -> String {
    map(&format!(
        r#"<layer><data encoding="base64" compression="{compression}">{data}</data></layer>"#
    ))
}

#[test]
fn empty_and_truncated_files() {
    assert_refused("a.txt", " \n", &[], "empty");
    assert_refused("a.tmx", &layer("", "")[..40], &[], "cut short");
    assert_refused("a.tmx", layer("", "").replace("</map>", ""), &[], "cut short");
    assert_refused("a.tmx", layer("", &packed(&[1; 5], "")), &[], "5 tiles for 3x2");
    assert_refused("a.tmx", layer("zlib", &packed(&[1; 6], "zlib")[..8]), &[], "cut short");
    assert_refused("a.ldtk", r#"{"levels": [{"#, &[], "cut short");
    assert_refused("a.map", "type octile\nheight 2\nwidth 2\nmap\n..\n", &[], "1 of its 2 rows");
    assert_refused("a.tsv", "F\tF\tF\nF\tF\tF\nF\tF", &[], "cut short");
}

#[test]
fn mislabelled_files() {
    let watabou = r#"{"rects": [{"x": 0, "y": 0, "w": 1, "h": 1}]}"#;
    assert_refused("a.tmx", watabou, &[], "holds a One Page Dungeon");
    assert_refused("a.json", watabou, &["--from", "ascii"], "try --from watabou");
    assert_refused("a.json", watabou, &["--walls", "x"], "--walls does not apply");
    assert_refused("a.json", r#"{"name": "package"}"#, &[], "no map");
    assert_refused("a.tmx", "<html></html>", &[], "not a Tiled map");
    assert_refused("a.tmx", map("").replace("orthogonal", "hexagonal"), &[], "`hexagonal`");
    assert_refused("a.txt", "Dear reader,\n\nthis is a letter.\n", &[], "no map");
    assert_refused("a.txt", "###\n#\t#\n###\n", &[], "line 2: a tab");
    assert_refused("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x01", &[], "not text");
    assert_refused("a.txt", super::HOSTILE, &[], "a sheet already");
    for format in ["tiled", "ldtk", "watabou", "donjon", "movingai"] {
        assert_refused("a.txt", "###\n#.#\n###\n", &["--from", format], "error");
    }
}

#[test]
fn json_that_was_typed_or_pasted_is_refused_by_its_cause() {
    let clean = r#"{"rects": [{"x": 0, "y": 0, "w": 1, "h": 1}]}"#;
    assert_refused("a.json", format!("```json\n{clean}\n```"), &[], "a Markdown code fence");
    assert_refused("a.json", format!("// saved today\n{clean}"), &[], "begins with a comment");
    assert_refused(
        "a.json",
        clean.replace("1,", "1, // wide\n"),
        &[],
        "line 1, column 37 of the JSON: a comment",
    );
    assert_refused("a.json", clean.replace("1,", "NaN,"), &[], "expected a value, found `NaN`");
    assert_refused("a.json", clean.replace("1,", "\"1\","), &[], "string \"1\", expected a number");
    assert_refused(
        "a.json",
        r#"{"cell_bit": {"room": 2}, "cells": [[2.5]]}"#,
        &[],
        "`2.5`, expected a whole number",
    );
}

#[test]
fn files_past_a_limit() {
    let side = "2,048 squares a side";
    assert_refused("a.txt", "#".repeat(2049), &[], side);
    assert_refused("a.txt", "#\n".repeat(2049), &[], side);
    assert_refused("a.tsv", "F\t".repeat(2049), &[], side);
    assert_refused("a.map", "type octile\nheight 4000000000\nwidth 4000000000\nmap\n", &[], side);
    assert_refused(
        "a.tmx",
        layer("", "AAAA").replace("width=\"3\"", "width=\"999999999\""),
        &[],
        side,
    );
    assert_refused(
        "a.json",
        r#"{"rects": [{"x": -9000, "y": 0, "w": 1, "h": 1}, {"x": 0, "y": 0, "w": 1, "h": 1}]}"#,
        &[],
        side,
    );
    assert_refused("a.txt", ("+".repeat(1000) + "\n").repeat(51), &[], "50,000 things");
    let level = json!({ "identifier": "a", "pxWid": 1, "pxHei": 1 });
    assert_refused("a.ldtk", json!({ "levels": vec![level; 257] }).to_string(), &[], "256 floors");
    let room = json!({ "x": 0, "y": 0, "w": 2000, "h": 2000 });
    assert_refused(
        "a.json",
        json!({ "rects": vec![room; 40] }).to_string(),
        &[],
        "all layers and shapes together",
    );

    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.tmx")).unwrap().set_len(65 << 20).unwrap();
    assert!(folder.run(&["import", "huge.tmx"]).err.contains("64 MiB"));
}

#[test]
fn files_that_would_grow_as_they_are_read() {
    for compression in ["zlib", "gzip", "zstd"] {
        assert_refused(
            "a.tmx",
            layer(compression, &packed(&vec![1; 100_000], compression)),
            &[],
            "unpacks to more",
        );
    }
    let laughs = r#"<!DOCTYPE map [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;&a;">]>"#;
    assert_refused("a.tmx", laughs.to_owned() + &map("&b;"), &[], "declares entities");
    assert_refused("a.tmx", map(&"<group/>".repeat(5000)), &[], "4,096 layers");
    assert_refused("a.tmx", map(&"<group>".repeat(100_000)), &[], "levels of nesting");
    assert_refused(
        "a.json",
        r#"{"layers":["#.repeat(100_000) + &"]}".repeat(100_000),
        &[],
        "levels of nesting",
    );
}

#[test]
fn a_missing_tileset_is_refused_unless_the_walls_are_given() {
    let source = map(
        r#"<tileset firstgid="1" source="gone.tsx"/><layer><data encoding="csv">1,1,1,2,2,2</data></layer>"#,
    );
    assert_refused("a.tmx", &source, &[], "tileset `gone.tsx`");
    assert_eq!(super::imported_with(source, &super::walls("2")).map(1), "... ###");
}

#[test]
fn no_file_is_overwritten_unasked_and_the_source_never() {
    let folder = Folder::new();
    folder.write("a.txt", "#@#\n");
    folder.write("old", "kept");
    assert_eq!(folder.run(&["import", "a.txt", "-o", "old"]).status, 2);
    assert_eq!(folder.run(&["import", "a.txt", "-o", "./a.txt", "--force"]).status, 2);
    assert_eq!([folder.read("old"), folder.read("a.txt")], ["kept", "#@#\n"]);
    assert_eq!(folder.run(&["import", "a.txt", "-o", "old", "--force"]).status, 0);
    assert_eq!(folder.read("old"), folder.run(&["import", "a.txt"]).out);
}

#[test]
fn a_file_of_another_kind_is_refused_with_the_formats_that_can_be_read() {
    for name in ["grimrock-dungeon.lua", "godot-scene.tscn"] {
        assert_refused(
            name,
            fixture_text(name),
            &[],
            "not a map; import reads Tiled's TMX and JSON, LDtk",
        );
    }
    for other in [
        r#"{"ogmoVersion": "3.4", "layers": []}"#,
        r#"{"levels": ["a", "b"]}"#,
        r#"{"cells": [], "nbformat": 4}"#,
    ] {
        assert_refused(
            "a.json",
            other,
            &[],
            "no map from Tiled, LDtk, One Page Dungeon or donjon; import reads",
        );
    }
    assert_refused("a.yaml", "list:\n  - a\n  - b\n", &[], "no map; import reads");
    assert_refused("a.world", r#"{"type": "world", "maps": []}"#, &[], "a Tiled world");
    assert_refused(
        "a.tiled-project",
        fixture_text("class-default.tiled-project"),
        &[],
        "a Tiled project",
    );
    assert_refused(
        "a.des",
        "MAP\nxxx\nENDMAP\nMAP\nx.x\n",
        &[],
        "line 4: this `MAP` has no `ENDMAP`",
    );
    assert_refused(
        "a.tmx",
        map(r#"<objectgroup><object><polygon points="0,0 1"/></object></objectgroup>"#),
        &[],
        "`1` is not a point",
    );
}
