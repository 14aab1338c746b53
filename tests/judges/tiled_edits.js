// A Tiled extension. Exporting as `edits` makes each edit below to a fresh copy of one of four maps, and saves it as
// NAME.tmx and NAME.tmj. The exported file lists the edits that Tiled made. tiled_edits.py says what each should give.

const SIDE = 32;

/** @type {(parent: TileMap | GroupLayer, name: string) => Layer} */
const layer = (parent, name) => parent.layers.find((each) => each.name === name);

/** @type {(map: TileMap, name: string) => MapObject} */
const thing = (map, name) => layer(map, "things").objects.find((each) => each.name === name);

/** @type {(map: TileMap, name: string) => Tile} */
const tile = (map, name) => map.tilesets[0].tiles.find((each) => [each.type, each.property("terrain")].includes(name));

/** @type {(target: TileLayer, squares: number[][], picture: Tile, flags?: number) => void} */
function paint(target, squares, picture, flags = 0) {
    const edit = target.edit();
    squares.forEach(([x, y]) => edit.setTile(x, y, picture, flags));
    edit.apply();
}

/** @type {(map: TileMap, names: string[]) => GroupLayer} */
function group(map, names) {
    const made = new GroupLayer("Group 1");
    for (const each of names.map((name) => layer(map, name))) {
        map.removeLayer(each);
        made.addLayer(each);
    }
    map.addLayer(made);
    return made;
}

/** @type {(map: TileMap, x: number, y: number, fields: Partial<MapObject>) => MapObject} */
function add(map, x, y, fields) {
    const object = Object.assign(new MapObject(), { x: x * SIDE, y: y * SIDE }, fields);
    layer(map, "things").addObject(object);
    return object;
}

/** @type {(map: TileMap, name: string) => TileLayer} */
function addTileLayer(map, name) {
    const made = Object.assign(new TileLayer(name), { width: map.width, height: map.height });
    map.addLayer(made);
    return made;
}

/** @type {(map: TileMap, sides: string) => Tile} */
const wallTile = (map, sides) => map.tilesets[0].tiles.find((each) => each.property("thin_walls") === sides);

/** @type {(map: TileMap, kind: string, side: string) => Tile} */
const edgeTile = (map, kind, side) =>
    map.tilesets[0].tiles.find((each) => each.type === kind && each.property("side") === side);

/**
 * What Resize Map does, which a script can call only on a map that is open in a window.
 * @type {(map: TileMap) => void}
 */
function growToTheWest(map) {
    map.setSize(11, 6);
    map.layers.filter((each) => each.isTileLayer).forEach((each) => each.resize(Qt.size(11, 6), Qt.point(1, 0)));
    layer(map, "things").objects.forEach((each) => (each.x += SIDE));
}

/** @type {(points: number[][]) => Partial<MapObject>} */
const polyline = (points) => ({
    shape: MapObject.Polyline,
    polygon: points.map(([x, y]) => ({ x: x * SIDE, y: y * SIDE })),
});

/** @type {(map: TileMap) => MapObject} */
function addTimer(map) {
    const timer = add(map, 2, 0, { name: "sand", tile: tile(map, "timer"), width: SIDE, height: SIDE });
    timer.setProperty("moves", 5);
    return timer;
}

const RAMPS = [[4, 1], [4, 2]];
const ONE_SQUARE = { width: SIDE, height: SIDE };

/** @type {Record<string, (map: TileMap) => void>} */
const ON_ONE_FLOOR = {
    flip_ramps: (map) => paint(layer(map, "map"), RAMPS, tile(map, "ramp-east"), Tile.FlippedHorizontally),
    turn_ramps: (map) =>
        paint(layer(map, "map"), RAMPS, tile(map, "ramp-east"), Tile.FlippedAntiDiagonally | Tile.FlippedHorizontally),
    group_some_layers: (map) => group(map, ["heights", "ceilings"]),
    group_the_map_alone: (map) => group(map, ["map"]),
    offset_a_group: (map) => (group(map, ["map", "heights", "ceilings", "things"]).offset = Qt.point(SIDE, -SIDE)),
    offset_the_heights: (map) => (layer(map, "heights").offset = Qt.point(0, SIDE)),
    rename_layers: (map) => map.layers.forEach((each, index) => (each.name = `Layer ${index}`)),
    paint_on_a_new_layer: (map) => paint(addTileLayer(map, "Pool"), [[7, 4], [8, 4]], tile(map, "water")),
    make_infinite: (map) => (map.infinite = true),
    widen: (map) => {
        map.setSize(11, 6);
        map.layers.filter((each) => each.isTileLayer).forEach((each) => each.resize(Qt.size(11, 6), Qt.point(0, 0)));
    },
    pick_a_trigger: (map) => thing(map, "gate").setProperty("opened_by", thing(map, "lever")),
    type_a_number_as_text: (map) => thing(map, "gate").setProperty("span", "1"),
    replace_a_tile: (map) => (thing(map, "box").tile = tile(map, "key")),
    change_a_type: (map) => (thing(map, "box").type = "key"),
    drag_off_the_grid: (map) => (thing(map, "box").pos = Qt.point(8 * SIDE - 5, 2 * SIDE + 7)),
    copy_an_object: (map) =>
        add(map, 2, 4, Object.assign({ name: "box", type: "chest", tile: tile(map, "chest") }, ONE_SQUARE)),
    stamp_a_thing: (map) => paint(addTileLayer(map, "Loot"), [[2, 4]], tile(map, "chest")),
    draw_a_room: (map) => {
        const polygon = [[0, 0], [-8, 0], [-8, -1], [0, -1]].map(([x, y]) => ({ x: x * SIDE, y: y * SIDE }));
        add(map, 9, 5, { type: "room", shape: MapObject.Polygon, polygon });
    },
    draw_water: (map) => add(map, 7, 4, { type: "water", width: 2 * SIDE, height: SIDE }),
    write_a_text: (map) => add(map, 2, 4, Object.assign({ shape: MapObject.Text, text: "Mind the step" }, ONE_SQUARE)),
    pick_a_release: (map) => thing(map, "lever").setProperty("release.shuts", thing(map, "gate")),
    wire_a_timer_in_rock: (map) => thing(map, "lever").setProperty("starts", addTimer(map)),
};

/** @type {Record<string, (map: TileMap) => void>} */
const ON_TWO_FLOORS = {
    paint_beyond_the_small_floor: (map) =>
        paint(layer(layer(map, "floor 2"), "map"), [[3, 1], [4, 1]], tile(map, "floor")),
    group_the_floors: (map) => group(map, ["floor 1", "floor 2"]),
    lay_floors_side_by_side: (map) => (layer(map, "floor 2").offset = Qt.point(10 * SIDE, 0)),
    paint_outside_the_groups: (map) => paint(addTileLayer(map, "Pool"), [[6, 2]], tile(map, "water")),
};

/** @type {Record<string, (map: TileMap) => void>} */
const ON_A_PATROL = {
    grow_to_the_west: growToTheWest,
    drag_a_guard: (map) => (thing(map, "sentry").x += SIDE),
    drag_a_patrol: (map) => (thing(map, "patrol").x += SIDE),
};

/** @type {Record<string, (map: TileMap) => void>} */
const ON_THIN_WALLS = {
    paint_a_wall: (map) => paint(layer(map, "walls"), [[7, 4]], wallTile(map, "west")),
    erase_a_wall: (map) => paint(layer(map, "walls"), [[3, 4]], null),
    flip_a_wall: (map) => paint(layer(map, "walls"), [[3, 4]], wallTile(map, "west"), Tile.FlippedHorizontally),
    draw_a_wall: (map) => add(map, 7, 4, polyline([[0, 0], [0, 1]])),
    paint_air: (map) => paint(layer(map, "map"), [[8, 4]], tile(map, "air")),
    drag_an_edge_door: (map) => (thing(map, "cell").x += SIDE),
    flip_an_edge_door: (map) => (thing(map, "cell").tileFlippedHorizontally = true),
    turn_an_edge_door: (map) => Object.assign(thing(map, "cell"), { rotation: 90, x: 6 * SIDE }),
    type_a_side: (map) => thing(map, "cell").setProperty("side", "north"),
    place_bars_in_an_edge: (map) => add(map, 2, 4, Object.assign({ tile: edgeTile(map, "bars", "east") }, ONE_SQUARE)),
    grow_with_walls: growToTheWest,
};

const EDITS = { one: ON_ONE_FLOOR, two: ON_TWO_FLOORS, patrol: ON_A_PATROL, walls: ON_THIN_WALLS };

tiled.registerMapFormat("edits", {
    name: "Edits",
    extension: "edits",
    write(_, path) {
        const [folder, done] = [FileInfo.path(path), new TextFile(path, TextFile.WriteOnly)];
        for (const [source, edits] of Object.entries(EDITS)) {
            for (const name of Object.keys(edits)) {
                const map = tiled.mapFormat("tmx").read(`${folder}/${source}.tmx`);
                edits[name](map);
                tiled.mapFormat("tmx").write(map, `${folder}/${name}.tmx`);
                tiled.mapFormat("json").write(map, `${folder}/${name}.tmj`);
                done.writeLine(name);
            }
        }
        done.commit();
    },
});
