//! Reads the glTF back and measures it with rays, as a body in the game would meet it.

use crawlspace::unstable::checks::sketch;
use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::editor::SAMPLES;
use crawlspace::unstable::exchange::ExportFormat;
use crawlspace::unstable::look::{Depth, Theme};
use crawlspace::unstable::plan::edge_height;
use crawlspace::unstable::sheet::{Direction, Length};
use crawlspace::unstable::sight::{Camera, Eye, Scene};
use crawlspace::unstable::travel::Body;
use serde_json::Value;

use super::{HOSTILE, exported};
use crate::support;

type Vector = [f64; 3];

const UP: Vector = [0.0, 1.0, 0.0];
const EAST: Vector = [1.0, 0.0, 0.0];
const SOUTH: Vector = [0.0, 0.0, 1.0];

#[test]
fn a_duct_and_an_upper_door_are_to_size() {
    let blockout =
        Blockout::sketched("#######\n#.==..#\n#####.#\n#####.#\ndoor 5,2 rule = \"upper\"");
    let (duct, door) = ([7.5, 0.5, 4.5], [16.5, 0.5, 7.5]);
    assert_eq!([blockout.clearance(duct, UP), blockout.clearance(duct, SOUTH)], [1.2, 1.2]);
    assert_eq!([blockout.clearance(door, EAST), blockout.clearance(door, UP)], [1.48, 2.6]);
    let beyond_the_door = [16.5, 0.5, 10.5];
    assert_eq!(
        [blockout.clearance(beyond_the_door, EAST), blockout.clearance(beyond_the_door, UP)],
        [3.0, 4.0]
    );
}

#[test]
fn a_ramp_climbs_evenly_and_the_sky_is_open() {
    let blockout = Blockout::sketched("#.>.#  ...2.  ...*.");
    let level = |x| 3.5 - blockout.hit([x, 3.5, 1.5], scaled(UP, -1.0)).unwrap().0;
    assert_eq!([4.5, 6.75, 7.5, 8.25, 10.5].map(level), [0.0, 0.5, 1.0, 1.5, 2.0]);
    assert_eq!(blockout.hit([10.5, 3.0, 1.5], UP), None);
}

/// Every kind of square meets every other here, at odd heights and under odd ceilings.
#[test]
fn the_shell_has_no_gaps_and_faces_inward() {
    let rows = ["..>.=|~^", "=|v<.==.", "~==^|>.#", "|.#.v=<|", "^~|=..>."];
    let digits = |y: usize, from: usize| {
        (0..8).map(|x| ((x * x + 3 * y * x + y + from) % 4 + from).to_string()).collect::<String>()
    };
    let lines: Vec<_> = rows
        .iter()
        .enumerate()
        .map(|(y, row)| format!("#{row}  .{}  .{}", digits(y, 0), digits(y, 2)))
        .collect();
    let mut checked = support::sketched(&lines.join("\n"));
    let blockout = Blockout::read(&exported(&mut checked, ExportFormat::Glb));
    let floor = checked.plan().floors().next().unwrap();
    for square in floor.bounds().squares().filter(|square| floor.is_open(*square)) {
        let side_edge = |uphill: Direction| edge_height(&floor, square, uphill.clockwise());
        let level =
            floor.terrain(square).uphill().map_or(floor.height(square), side_edge).in_metres();
        let eye = [f64::from(square.x) * 3.0 + 1.51, level + 0.6, f64::from(square.y) * 3.0 + 1.47];
        for ray in 0..200 {
            let (turn, rise) = (f64::from(ray) * 2.4, f64::from(ray) / 100.0 - 0.995);
            let hit = blockout.hit(eye, [turn.cos(), rise, turn.sin()]);
            assert!(matches!(hit, Some((_, true))), "ray {ray} from {square}: {hit:?}");
        }
    }
}

#[test]
fn a_thin_wall_and_a_door_in_it_stand_on_the_edge() {
    let blockout = Blockout::sketched(
        "format 3\n#.. . . ..|\n#.. . . ..|\ndoor 1,1 side = 'east'; rule = 'upper'",
    );
    assert_eq!(blockout.clearance([4.5, 1.0, 1.5], EAST), 2.95);
    let doorway = [6.0, 1.0, 4.5];
    assert_eq!([EAST, SOUTH, UP].map(|axis| blockout.clearance(doorway, axis)), [6.0, 1.48, 2.6]);
}

#[test]
fn air_and_a_pit_open_into_the_floor_below_and_a_chasm_goes_deep() {
    let blockout = Blockout::sketched("format 3\n#.:.#:\npit 3,0 drops = true\nfloor\n#...##");
    let depth = |x| blockout.clearance([x, 1.0, 1.5], UP);
    assert_eq!([4.5, 7.5, 10.5, 16.5].map(depth), [4.0, 8.5, 8.5, 19.5]);
}

#[test]
fn the_hole_of_a_pit_in_a_ramp_is_walled_up_to_the_floor() {
    let blockout = Blockout::sketched("#.>.#  ...2.\npit 2,0");
    let (distance, faces_it) = blockout.hit([7.5, 1.5, 1.5], EAST).unwrap();
    assert_eq!(((distance * 1000.0).round(), faces_it), (1500.0, true));
}

#[test]
fn a_wide_door_has_its_rules_opening_on_every_square() {
    let blockout =
        Blockout::sketched("#..#\n#..# ..1.\n#..#\ndoor 1,1 across = 'x'; rule = 'upper'");
    for doorway in [[4.5, 1.5, 4.5], [7.5, 1.5, 4.5]] {
        assert_eq!([EAST, UP].map(|axis| blockout.clearance(doorway, axis)), [1.48, 2.6]);
    }
}

#[test]
fn stairs_leave_both_ways_through_their_square_clear() {
    let sides = [
        "#...#\n#...#\n#...#",
        "#####\n#...#\n#####",
        "##.##\n#..##\n#####",
        "#####\n#.=.#\n#####",
    ];
    for (map, facing) in
        sides.into_iter().flat_map(|map| Direction::ALL.map(|way| (map, way.name())))
    {
        for far in ["up", "down"] {
            let stairs = format!("stairs 2,1 to = '{far}'; facing = '{facing}'");
            let blockout = Blockout::sketched(&format!(
                "format 2\n#.\nnote 1,0 id = 'up'\nfloor\n{map}\n{stairs}\nfloor\n#.\nnote 1,0 id = 'down'"
            ));
            for way in Direction::ALL.map(Direction::offset) {
                let is_open = map.as_bytes()[((1 + way.y) * 6 + 2 + way.x) as usize] != b'#';
                for along in [0.3, 0.7, 1.4].into_iter().take(if is_open { 3 } else { 1 }) {
                    for aside in [-0.3, 0.3] {
                        let x = f64::from(way.x) * along + f64::from(way.y) * aside;
                        let z = f64::from(way.y) * along + f64::from(way.x) * aside;
                        let over = [7.5 + x, blockout.elevation(1) + 1.0, 4.5 + z];
                        let (ground, _) = blockout.hit(over, scaled(UP, -1.0)).unwrap();
                        assert!((ground - 1.0).abs() < 1e-6, "{x},{z}\n{map}\n{stairs}");
                    }
                }
            }
        }
    }
}

#[test]
fn pits_side_by_side_are_one_deep_hole_even_over_a_room() {
    let blockout = Blockout::sketched("#....#\npit 2,0\npit 3,0\nfloor\n#....#");
    let inside = [6.01, -1.0, 0.01];
    assert_eq!([EAST, SOUTH, UP].map(|axis| blockout.clearance(inside, axis)), [6.0, 3.0, 6.3]);
    assert_eq!(blockout.clearance([6.01, blockout.elevation(1) + 1.0, 1.0], UP), 4.0);
}

#[test]
fn no_two_nodes_have_one_name() {
    let blockout = Blockout::sketched(
        "#..\nchest 1,0\nchest 1,0\nchest 2,0\nnote 1,0 id = 'walls'\nfloor\n#..\nchest 1,0
         note 2,0 id = 'chest-2-0'",
    );
    let nodes = blockout.json["nodes"].as_array().unwrap();
    let names: Vec<_> = nodes.iter().map(|node| node["name"].as_str().unwrap()).collect();
    let wanted = "floors walls-no-2 ceilings chest-1-0 chest-1-0-no-2 chest-2-0-no-2 walls floor-1 \
                  floors-floor-2 walls-floor-2 ceilings-floor-2 chest-1-0-floor-2 chest-2-0 floor-2";
    assert_eq!(names.join(" "), wanted);
}

#[test]
fn from_the_street_a_house_has_its_upper_storey_and_a_bridge_its_underside() {
    let blockout = Blockout::sketched(
        "format 3\nfloor storey = 0\n#..#..# . .**\n#..#..# . .**\n#..#..# . .**\n#..#..# . .**\n\
         floor storey = 1\n####..#\n####..#\n####..#\n#.....#",
    );
    assert_eq!(blockout.hit([4.5, 7.0, 1.5], EAST), Some((4.5, true)));
    assert_eq!(blockout.hit([4.5, 1.0, 1.5], UP), None);
    assert_eq!(blockout.hit([4.5, 1.0, 10.5], UP), Some((3.0, true)));
}

/// Two or three floors of every kind of square, with thin walls, doors in them, air and pits. With
/// `has_sky` they are a building with some streets.
fn stacked_sketch(seed: u64, has_sky: bool) -> String {
    let mut rng = SeededRng::new(seed);
    let floors = 2 + rng.below(2);
    let mut sketch = "format 3\n".to_owned();
    for storey in (0..floors).rev() {
        sketch += &format!("floor storey = {storey}\n");
        let map =
            if has_sky && storey > 0 { &b"....:::#######"[..] } else { b".........::::##=|>v" };
        let ceilings = if has_sky { &b"...35**"[..] } else { b"....235" };
        for _ in 0..4 {
            let mut row = |from: &[u8]| {
                (0..5).map(|_| char::from(from[rng.below(from.len())])).collect::<String>()
            };
            sketch += &format!(
                "#{} .{} .{} .{}\n",
                row(map),
                row(b"....12"),
                row(ceilings),
                row(b"......|_L")
            );
        }
        let mut at = || format!("{},{}", 1 + rng.below(4), rng.below(3));
        sketch +=
            &format!("door {} side = 'east'; rule = 'upper'\ndoor {} side = 'south'\n", at(), at());
        if storey > 0 && !has_sky {
            sketch += &format!("pit {} drops = true\n", at());
        }
    }
    sketch
}

#[test]
fn floors_with_thin_walls_and_air_have_no_gaps_and_face_inward() {
    for seed in 0..40 {
        let sketch = stacked_sketch(seed, false);
        let mut checked = support::sketched(&sketch);
        let blockout = Blockout::read(&exported(&mut checked, ExportFormat::Glb));
        let party = Body::party(checked.plan().rules());
        for (number, floor) in checked.plan().floors().enumerate() {
            for square in floor.bounds().squares().filter(|square| floor.is_open(*square)) {
                let eye = Eye::of(floor.plan, &party, square.on(floor.handle), Direction::East, 0);
                let eye =
                    plus(scaled(eye.position, 0.001), [0.013, blockout.elevation(number), 0.027]);
                for ray in 0..40 {
                    let (turn, rise) = (f64::from(ray) * 2.4, f64::from(ray) / 12.0 - 1.63);
                    let hit = blockout.hit(eye, [turn.cos(), rise, turn.sin()]);
                    assert!(
                        matches!(hit, Some((_, true))),
                        "ray {ray} from {eye:?}, {square} of floor {number}: {hit:?}\n{sketch}"
                    );
                }
            }
        }
    }
}

#[test]
fn things_are_named_nodes_with_their_data_and_storeys_stack_upward() {
    let mut checked = support::read(HOSTILE);
    let blockout = Blockout::read(&exported(&mut checked, ExportFormat::Glb));
    let node = |name: &str| {
        blockout.json["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap()
    };
    assert_eq!(vector(&node("gate")["translation"]), [4.5, 0.0, 4.5]);
    assert_eq!(
        node("gate")["extras"]["name"].as_str(),
        checked.plan().find("gate").unwrap().1.name.as_deref()
    );
    assert_eq!(node("chest-7-1")["extras"]["props"]["gold"], 12);
    assert!(vector(&node("floor-2")["translation"])[1] > 5.0);
}

#[test]
fn the_first_person_view_is_as_deep_as_the_blockout() {
    let (theme, mut rng, mut compared) =
        (Theme::built_in("dark", Depth::Full), SeededRng::new(5), 0);
    let odd = sketch::sheet_text(
        "#..>.=|~^ .0123012 .23452345\n#=|v<.==. .3101232 .54323452\n#~==^|>.# .1200331 .32454232",
    );
    let stacked: Vec<_> =
        (0..24).map(|seed| sketch::sheet_text(&stacked_sketch(seed, seed % 2 == 0))).collect();
    for text in SAMPLES
        .iter()
        .map(|sample| sample.text)
        .chain([odd.as_str()])
        .chain(stacked.iter().map(String::as_str))
    {
        // The view is taken without its things, and some of those have shapes in the blockout.
        let mut checked = support::read(
            &["stairs", "pit", "bars", "glass"].iter().fold(text.to_owned(), |text, kind| {
                text.replace(&format!("kind = \"{kind}\""), "kind = \"note\"")
            }),
        );
        let blockout = Blockout::read(&exported(&mut checked, ExportFormat::Glb));
        let is_outdoors = checked
            .plan()
            .floors()
            .any(|floor| floor.bounds().squares().any(|it| floor.ceiling(it) == Length::SKY));
        for (number, floor) in checked.plan().floors().enumerate() {
            let party = Body::party(floor.plan.rules());
            let open: Vec<_> =
                floor.bounds().squares().filter(|square| floor.is_open(*square)).collect();
            for _ in 0..12 {
                let (at, facing) =
                    (rng.pick(&open).unwrap().on(floor.handle), rng.one_of(Direction::ALL));
                let mut eye = Eye::of(floor.plan, &party, at, facing, rng.within(-60..=60));
                eye.yaw += f64::from(rng.within(-40..=40)).to_radians();
                let frame = Scene { has_things: false, ..Scene::new(floor, &theme) }
                    .render(Camera::new(eye, 161, 91));
                for (x, y) in (0..60).map(|_| (rng.below(161), rng.below(91))) {
                    let from =
                        plus(scaled(eye.position, 0.001), scaled(UP, blockout.elevation(number)));
                    let ray = frame.camera.ray(x, y);
                    let hit = blockout.hit(from, ray);
                    let about =
                        format!("{from:?} along {ray:?} on floor {number}: {hit:?}\n{text}");
                    match (frame.depth(x, y), hit) {
                        (Some(depth), Some((wanted, true))) => {
                            assert!(
                                (depth / 1000.0 - wanted).abs() < 0.002 * wanted.max(1.0),
                                "{depth} from {about}"
                            );
                            compared += 1;
                        }
                        // A ray over a low roof can meet a wall from behind. The view does not
                        // draw that side, and shows what lies beyond.
                        (Some(depth), Some((wall, false))) if is_outdoors => {
                            assert!(depth / 1000.0 > wall, "{depth} from {about}");
                        }
                        (Some(depth), _) => panic!("{depth} from {about}"),
                        // Only the sky, or what is out of range, may be missing.
                        (None, hit) => {
                            assert!(
                                hit.is_some_and(|(depth, _)| depth > 40.0)
                                    || (is_outdoors && hit.is_none_or(|(_, faces_it)| !faces_it)),
                                "{about}"
                            );
                        }
                    }
                }
            }
        }
    }
    assert!(compared > 6_000, "{compared}");
}

struct Blockout {
    json: Value,
    /// Where they lie in the scene.
    triangles: Vec<[Vector; 3]>,
}

impl Blockout {
    fn sketched(sketch: &str) -> Self {
        Self::read(&exported(&mut support::sketched(sketch), ExportFormat::Glb))
    }

    /// How high a floor's height 0 lies.
    fn elevation(&self, floor: usize) -> f64 {
        let node = self.json["scenes"][0]["nodes"][floor].as_u64().unwrap() as usize;
        vector(&self.json["nodes"][node]["translation"])[1]
    }

    fn read(glb: &[u8]) -> Self {
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        let json: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let words = |accessor: &Value| {
            let view =
                &json["bufferViews"][index(&json["accessors"][index(accessor)]["bufferView"])];
            glb[28 + length + index(&view["byteOffset"])..][..index(&view["byteLength"])]
                .as_chunks::<4>()
                .0
        };
        let listed =
            |list: &Value| list.as_array().into_iter().flatten().map(index).collect::<Vec<_>>();
        let mut waiting: Vec<_> =
            listed(&json["scenes"][0]["nodes"]).into_iter().map(|node| (node, [0.0; 3])).collect();

        let mut triangles = Vec::new();
        while let Some((node, origin)) = waiting.pop() {
            let node = &json["nodes"][node];
            let origin = plus(origin, vector(&node["translation"]));
            waiting.extend(listed(&node["children"]).into_iter().map(|child| (child, origin)));
            let Some(mesh) = node.get("mesh") else { continue };
            let primitive = &json["meshes"][index(mesh)]["primitives"][0];
            let points = words(&primitive["attributes"]["POSITION"]).as_chunks::<3>().0;
            let corner = |at| {
                plus(
                    origin,
                    points[u32::from_le_bytes(at) as usize]
                        .map(|part| f32::from_le_bytes(part).into()),
                )
            };
            triangles.extend(
                words(&primitive["indices"])
                    .as_chunks::<3>()
                    .0
                    .iter()
                    .map(|corners| corners.map(corner)),
            );
        }
        Self { json, triangles }
    }

    /// How far a ray goes, and whether what it meets faces it.
    fn hit(&self, from: Vector, way: Vector) -> Option<(f64, bool)> {
        let hits = self.triangles.iter().filter_map(|corners| {
            let [a, b, c] = corners.map(|corner| plus(corner, scaled(from, -1.0)));
            let sides = [(a, b), (b, c), (c, a)].map(|(start, end)| dot(cross(start, end), way));
            let is_inside =
                sides.iter().all(|side| *side <= 0.0) || sides.iter().all(|side| *side >= 0.0);
            let facing: f64 = sides.iter().sum();
            let distance = dot(cross(a, b), c) / facing;
            (is_inside && facing != 0.0 && distance > 0.0).then_some((distance, facing < 0.0))
        });
        // An outer wall and the wall of the room behind it may lie back to back.
        let rank =
            |(distance, faces_it): &(f64, bool)| distance + if *faces_it { 0.0 } else { 1e-4 };
        hits.min_by(|near, far| rank(near).total_cmp(&rank(far)))
    }

    /// From surface to surface through a point, to the millimetre.
    fn clearance(&self, through: Vector, axis: Vector) -> f64 {
        let both: f64 =
            [1.0, -1.0].iter().map(|sign| self.hit(through, scaled(axis, *sign)).unwrap().0).sum();
        (both * 1000.0).round() / 1000.0
    }
}

fn vector(json: &Value) -> Vector {
    [0, 1, 2].map(|axis| json[axis].as_f64().unwrap_or(0.0))
}

fn plus(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

fn scaled(a: Vector, by: f64) -> Vector {
    a.map(|part| part * by)
}

fn dot(a: Vector, b: Vector) -> f64 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

fn cross(a: Vector, b: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(one, other)| a[one] * b[other] - a[other] * b[one])
}
