"""Has the real tools read each sheet's exports, and compares what they saw with the plan.

Tiled exits 0 on a bad tile, so no verdict here rests on an exit status alone. Godot has its say in godot.py.

Usage: judge.py CRAWLSPACE WORK_FOLDER SHEET...
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
DOCS = HERE.parent.parent / "docs"
Json = dict[str, Any]
SIDES = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


class Failure(Exception):
    """A judge saw something other than the plan."""


@dataclass
class Exports:
    """One sheet's files, in a folder of their own."""

    crawlspace: Path
    folder: Path
    plan: Json

    def attempt(self, *command: str | Path, timeout: int = 60) -> subprocess.CompletedProcess[str]:
        home = str(self.folder / "home")
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": home, "XDG_RUNTIME_DIR": home}
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=timeout)

    def run(self, *command: str | Path) -> str:
        done = self.attempt(*command)
        if done.returncode != 0:
            raise Failure(f"{command[0]} exited {done.returncode}: {done.stderr}")
        return done.stdout


def expect(what: str, seen: object, wanted: object) -> None:
    if seen != wanted:
        raise Failure(f"{what}: saw {seen!r:.600}, wanted {wanted!r:.600}")


def squares(floor: Json) -> Iterator[tuple[int, int, str]]:
    return ((x, y, square) for y, row in enumerate(floor["map"]) for x, square in enumerate(row))


def between(x: int, y: int, side: str) -> frozenset[tuple[int, int]]:
    """An edge, as the two squares that it parts."""
    return frozenset([(x, y), (x + SIDES[side][0], y + SIDES[side][1])])


def thin_walls(floor: Json) -> list[tuple[int, int, str]]:
    marks = {"west": "|L", "south": "_L"}
    return [(x, y, side) for x, y, _ in squares(floor) for side in marks if floor["walls"][y][x] in marks[side]]


def khronos_and_the_schema(exports: Exports) -> None:
    script = exports.folder.parent / "validate.js"
    seen = json.loads(exports.run("node", script, "blockout.glb", "plan.json", DOCS / "plan.schema.json"))
    expect("errors and warnings in the blockout", seen["blockout"], [])
    expect("the blockout has triangles", seen["triangles"] > 0, True)
    expect("departures from the schema", seen["plan"], [])


def tiled_saves_it_again(exports: Exports) -> None:
    """Whatever Tiled dropped or misread would be missing from the plan that comes back."""
    for form, name in [("tmx", "resaved.tmx"), ("json", "resaved.tmj")]:
        exports.run("tiled", "--export-map", form, "map.tmx", name)
        exports.run(exports.crawlspace, "import", name, "-o", "back.sheet.toml", "--force")
        back = exports.run(exports.crawlspace, "export", "back.sheet.toml", "--to", "json", "--force")
        expect(f"the plan after Tiled saved it as {form}", json.loads(back), exports.plan)


def tiled_draws_it(exports: Exports) -> None:
    """Rock is dark, open squares are light, and thin walls and things are dark on them."""
    exports.run("tmxrasterizer", "map.tmx", "map.ppm")
    _, size, _, pixels = (exports.folder / "map.ppm").read_bytes().split(b"\n", 3)
    width, side = int(size.split()[0]), 32

    def is_light(x: int, y: int, across: int, down: int) -> bool:
        start = 3 * ((y * side + down) * width + x * side + across)
        return sum(pixels[start : start + 3]) > 3 * 165

    floor = exports.plan["floors"][0]
    covered = [thing["at"] for thing in floor["things"] if thing.get("side") == "east"]
    shown = [(x, y, square) for x, y, square in squares(floor) if [x, y] not in covered]
    wrong = [(x, y) for x, y, square in shown if is_light(x, y, 29, 15) != (square != "#")]
    expect("squares drawn wrongly", wrong, [])
    pixels_of = {None: (7, 25), "north": (11, 2), "east": (29, 11), "south": (11, 29), "west": (2, 11)}
    expect("thin walls not drawn", [it for it in thin_walls(floor) if is_light(*it[:2], *pixels_of[it[2]])], [])
    things = [thing for thing in floor["things"] if thing["kind"] != "room"]
    unseen = [thing["at"] for thing in things if is_light(*thing["at"], *pixels_of[thing.get("side")])]
    expect("things not drawn", unseen, [])


def the_picture_is_only_shapes_and_text(exports: Exports) -> None:
    elements = {element.tag.split("}")[1] for element in ElementTree.parse(exports.folder / "map.svg").iter()}
    expect("other elements", elements - set("svg title style defs pattern g rect path circle text".split()), set())


JUDGES: list[Callable[[Exports], None]] = [
    khronos_and_the_schema,
    tiled_saves_it_again,
    tiled_draws_it,
    the_picture_is_only_shapes_and_text,
]


def export_all(crawlspace: Path, sheet: Path, folder: Path) -> Exports:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "home").mkdir(parents=True)
    exports = Exports(crawlspace, folder, {})
    names = {"json": "plan.json", "glb": "blockout.glb", "svg": "map.svg", "tiled": "map.tmx"}
    for form, name in names.items():
        exports.run(crawlspace, "export", sheet, "--to", form, "-o", name, "--force")
    exports.plan = json.loads((folder / "plan.json").read_text())
    return exports


def main() -> int:
    crawlspace, work, *sheets = (Path(argument).resolve() for argument in sys.argv[1:])
    if not sheets:
        sys.exit(__doc__)
    failures = 0
    for sheet in sheets:
        exports = export_all(crawlspace, sheet, work / sheet.name)
        for judge in JUDGES:
            try:
                judge(exports)
                print(f"ok      {sheet.name}: {judge.__name__}")
            except (Failure, subprocess.TimeoutExpired) as failure:
                print(f"FAILED  {sheet.name}: {judge.__name__}: {failure}")
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
