"""Has real Tiled edit our exports, and compares each import with the same edit made in the sheet's text.

The edits themselves are in tiled_edits.js, which Tiled loads as an extension.

Usage: tiled_edits.py CRAWLSPACE WORK_FOLDER
"""

import json
import os
import re
import shutil
import sys
from pathlib import Path

from judge import HERE, Exports, Failure, Json, expect

FIXTURES = HERE.parent / "fixtures" / "exchange"
ONE = (FIXTURES / "base.sheet.toml").read_text()
TWO = (FIXTURES / "two.sheet.toml").read_text()
POOL = ONE.replace("#........#", "#......~~#")
KEY = ONE.replace('"chest"', '"key"')


def with_thing(*lines: str) -> str:
    return "\n".join([ONE, "[[floor.thing]]", *lines])


def with_lever(key: str, sheet: str) -> str:
    return sheet.replace('"switch"', f'"switch"\n{key}').replace("format = 1", "format = 3")


def with_guard(x: int, patrol_x: int) -> str:
    guard = ['id = "sentry"', 'kind = "guard"', f"at = [{x}, 4]", f"patrol = [[{patrol_x}, 4], [{patrol_x + 2}, 4]]"]
    return with_thing(*guard, "[kind.guard]", 'fields.patrol = ["square"]').replace("format = 1", "format = 2")


def with_walls(row: str = "...|......", x: int = 5, side: str = "east") -> str:
    """`row` is the fifth of the `walls` layer, and a door stands in an edge of the same row."""
    rows = ["." * 10] * 4 + [row, "." * 10]
    layer = "\n".join(["walls = '''", *rows, "'''", "heights ="])
    sheet = with_thing('id = "cell"', 'kind = "door"', f"at = [{x}, 4]", f'side = "{side}"')
    return sheet.replace("format = 1", "format = 3").replace("heights =", layer)


def grown_to_the_west(sheet: str) -> str:
    rows = re.sub(r"^([#.])(?=\S{9}$)", r"\1\1", sheet, flags=re.MULTILINE)
    return re.sub(r"\[(\d+), ", lambda square: f"[{int(square[1]) + 1}, ", rows)


PATROL = with_guard(2, 3)
WALLS = with_walls()
TIMER = ['id = "sand"', 'kind = "timer"', "at = [2, 0]", "moves = 5"]

# The sheet that each edit should give.
WANTED: dict[str, str] = {
    "flip_ramps": ONE.replace(">", "<"),
    "turn_ramps": ONE.replace(">", "v"),
    "group_some_layers": ONE,
    "group_the_map_alone": ONE,
    "offset_a_group": ONE,
    "offset_the_heights": ONE.replace(".....1111.\n.....1111.\n..........", "..........\n.....1111.\n.....1111."),
    "rename_layers": ONE,
    "paint_on_a_new_layer": POOL,
    "make_infinite": ONE,
    "widen": ONE.replace("#\n", "##\n").replace(".\n", "..\n"),
    "pick_a_trigger": ONE.replace('"door"', '"door"\nopened_by = ["lever"]'),
    "type_a_number_as_text": ONE.replace('"door"', '"door"\nspan = 1'),
    "replace_a_tile": KEY,
    "change_a_type": KEY,
    "drag_off_the_grid": ONE.replace("[7, 1]", "[8, 2]"),
    "copy_an_object": with_thing('kind = "chest"', "at = [2, 4]"),
    "stamp_a_thing": with_thing('kind = "chest"', "at = [2, 4]"),
    "draw_a_room": with_thing('kind = "room"', "at = [1, 4]", "size = [8, 1]"),
    "draw_water": POOL,
    "write_a_text": with_thing('kind = "note"', "at = [2, 4]", 'note = "Mind the step"'),
    "pick_a_release": with_lever('release.shuts = ["gate"]', ONE),
    "wire_a_timer_in_rock": with_lever('starts = ["sand"]', with_thing(*TIMER)),
    "paint_beyond_the_small_floor": TWO.replace("\n####\n#..#\n####", "\n#####\n#....\n#####"),
    "group_the_floors": TWO,
    "lay_floors_side_by_side": TWO,
    "paint_outside_the_groups": TWO.replace("#......#\n########", "#.....~#\n########"),
    "grow_to_the_west": grown_to_the_west(PATROL),
    "drag_a_guard": with_guard(3, 3),
    "drag_a_patrol": with_guard(2, 4),
    "paint_a_wall": with_walls("...|...|.."),
    "erase_a_wall": with_walls(".........."),
    "flip_a_wall": with_walls("....|....."),
    "draw_a_wall": with_walls("...|...|.."),
    "paint_air": WALLS.replace("#........#", "#.......:#"),
    "drag_an_edge_door": with_walls(x=6),
    "flip_an_edge_door": with_walls(side="west"),
    "turn_an_edge_door": with_walls(side="south"),
    "type_a_side": with_walls(side="north"),
    "place_bars_in_an_edge": WALLS + '\n[[floor.thing]]\nkind = "bars"\nat = [2, 4]\nside = "east"',
    "grow_with_walls": grown_to_the_west(WALLS),
}


def plan_of(exports: Exports, sheet: str) -> Json:
    (exports.folder / "level.sheet.toml").write_text(sheet)
    return json.loads(exports.run(exports.crawlspace, "export", "level.sheet.toml", "--to", "json", "--force"))


def have_tiled_edit(exports: Exports) -> None:
    extensions = exports.folder / "home" / ".config" / "tiled" / "extensions"
    extensions.mkdir(parents=True)
    shutil.copy(HERE / "tiled_edits.js", extensions)
    os.environ["XDG_CONFIG_HOME"] = str(extensions.parent.parent)
    for name, sheet in [("one", ONE), ("two", TWO), ("patrol", PATROL), ("walls", WALLS)]:
        (exports.folder / f"{name}.sheet.toml").write_text(sheet)
        exports.run(exports.crawlspace, "export", f"{name}.sheet.toml", "--to", "tiled", "-o", f"{name}.tmx")
    done = exports.folder / "done.edits"
    exports.run("tiled", "--export-map", "edits", "one.tmx", done)
    expect("the edits that Tiled made", done.read_text().split(), list(WANTED))


def main() -> int:
    crawlspace, work = (Path(argument).resolve() for argument in sys.argv[1:])
    exports = Exports(crawlspace, work / "tiled-edits", {})
    shutil.rmtree(exports.folder, ignore_errors=True)
    have_tiled_edit(exports)
    failures = 0
    for edit, sheet in WANTED.items():
        try:
            wanted = plan_of(exports, sheet)
            for name in (f"{edit}.tmx", f"{edit}.tmj"):
                seen = plan_of(exports, exports.run(crawlspace, "import", name))
                expect(f"the floors of {name}", seen["floors"], wanted["floors"])
            print(f"ok      in Tiled: {edit}")
        except Failure as failure:
            print(f"FAILED  in Tiled: {edit}: {failure}")
            failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
