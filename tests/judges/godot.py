"""Has Godot 4 load each sheet's plan, script and blockouts, and run the exported door rules against `fit`.

All the exports are in one project, so Godot starts only a few times. It exits 0 on a file that it cannot import and on
a script that fails, so any error or warning in its output is a failure.

Usage: godot.py CRAWLSPACE WORK_FOLDER SHEET...
The environment variable GODOT names Godot, and gdlint and gdformat are on the PATH.
"""

import json
import math
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge import DOCS, HERE, SIDES, Exports, Failure, Json, between, expect, squares, thin_walls

SETTINGS = """config_version=5

[debug]
gdscript/warnings/untyped_declaration=1
"""

# The sizes have no exact binary form, so that a sum of floats would be out by a hair.
DOOR_RULES = {"hatch": (0.7, 1.1, "small"), "arch": (2.3, 3.3, "large")}
MARGIN = 0.2
CLASSES = ["tiny", "small", "medium", "large", "huge"]


class Project(Exports):
    """A Godot project that has the manual's script, as `plan.gd`."""

    def __init__(self, crawlspace: Path, folder: Path) -> None:
        super().__init__(crawlspace, folder, {})
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "home").mkdir(parents=True)
        (folder / "home" / ".gdignore").touch()
        (folder / "project.godot").write_text(SETTINGS)
        manuals = re.findall(r"```gdscript\n(.*?)```", (DOCS / "json-plan.md").read_text(), re.DOTALL)[0]
        (folder / "plan.gd").write_text(manuals)

    def export(self, sheet: Path, form: str, name: str, *flags: str) -> None:
        self.run(self.crawlspace, "export", sheet, "--to", form, "-o", name, "--force", *flags)

    def read(self, name: str) -> Any:
        # Godot's JSON leaves some control characters bare.
        return json.loads((self.folder / name).read_bytes(), strict=False)

    def godot(self, *arguments: str) -> None:
        done = self.attempt(os.environ["GODOT"], "--headless", *arguments, timeout=300)
        complaints = re.findall(r"^.*(?:ERROR|WARNING).*(?:\n +at: .*)?", done.stdout + done.stderr, re.MULTILINE)
        expect("Godot's errors and warnings", complaints, [])
        expect("Godot's exit status", done.returncode, 0)

    def ask(self, script: str, *paths: str) -> Any:
        """Runs one of the scripts here on some files of the project, and returns what it saw."""
        shutil.copy(HERE / script, self.folder)
        (self.folder / "seen.json").unlink(missing_ok=True)
        # Only the debugger prints a script's warnings.
        self.godot("--debug", "--ignore-error-breaks", "--quit", "--script", script, "--", *paths)
        return self.read("seen.json")

    def lint(self, *scripts: str) -> None:
        self.run("gdlint", *scripts)
        self.run("gdformat", "--check", *scripts)


@dataclass
class Loaded:
    """One export, with the plan that it should agree with and what Godot made of it."""

    file: Path
    plan: Json
    seen: Any


@dataclass
class SceneNode:
    path: str
    type: str
    position: list[float]
    has_body: bool


def things(plan: Json) -> list[Json]:
    return [thing | {"floor": floor["number"]} for floor in plan["floors"] for thing in floor["things"]]


def ground(plan: Json, floor: Json, x: int, y: int) -> list[float]:
    side = plan["rules"]["measures"]["square"]
    halfway = ((ramp["from"] + ramp["to"]) / 2 for ramp in floor["ramps"] if ramp["at"] == [x, y])
    return [(x + 0.5) * side, next(halfway, floor["heights"][y][x]), (y + 0.5) * side]


def is_near(one: list[float], other: list[float]) -> bool:
    return math.dist(one, other) < 0.001


def without(entry: Json, *keys: str) -> Json:
    return {key: value for key, value in entry.items() if key not in keys}


def retyped(seen: Any, wanted: Any, where: str) -> Iterator[str]:
    """The places where a value has another type, such as a float for an int."""
    if type(seen) is not type(wanted):
        yield where
    elif isinstance(wanted, list):
        for index, item in enumerate(wanted):
            yield from retyped(seen[index], item, f"{where}[{index}]")
    elif isinstance(wanted, dict):
        # The loader cannot know which of the game's own numbers are meant to be floats.
        for key, value in without(wanted, "props").items():
            yield from retyped(seen[key], value, f"{where}.{key}")


def floors_are_found_by_number(loaded: Loaded) -> None:
    expect("the floors", loaded.seen["found"], [floor["number"] for floor in loaded.plan["floors"]])


def whole_numbers_are_ints(loaded: Loaded) -> None:
    expect("the plan", loaded.seen["data"], loaded.plan)
    expect("values of another type", list(retyped(loaded.seen["data"]["floors"], loaded.plan["floors"], "floors")), [])
    wanted = [[True, True, "{},{}".format(*thing["at"])] for thing in things(loaded.plan)]
    expect("each `at` when compared, as a key and as text", loaded.seen["things"], wanted)


def the_squares_are_read(loaded: Loaded) -> None:
    plan = loaded.plan
    everywhere = [(floor, *square) for floor in plan["floors"] for square in squares(floor)]
    for (floor, x, y, square), (is_open, middle, largest) in zip(everywhere, loaded.seen["squares"], strict=True):
        rule = plan["rules"]["door_rule"].get(floor["door_rules"].get(f"{x},{y}"), {})
        expect(f"whether {x},{y} is open", is_open, square != "#")
        expect(f"the door rule of {x},{y}", largest, rule.get("largest", ""))
        expect(f"whether {middle} is the middle of {x},{y}", is_near(middle, ground(plan, floor, x, y)), True)


def the_edges_are_read(loaded: Loaded) -> None:
    """The things in each edge are worked out here from their own keys, and not from the plan's `edges`."""
    edges = []
    for floor in loaded.plan["floors"]:
        walls = {between(*wall) for wall in thin_walls(floor)}
        placed = [(between(*it["at"], it["side"]), it["address"]) for it in floor["things"] if it.get("side")]
        for x, y, _ in squares(floor):
            for edge in (between(x, y, side) for side in SIDES):
                edges.append([edge in walls, [address for where, address in placed if where == edge]])
    expect("the edges", loaded.seen["edges"], edges)


def the_falls_are_followed(loaded: Loaded) -> None:
    floors = {floor["number"]: floor for floor in loaded.plan["floors"]}
    falls = []
    for number, floor in floors.items():
        for x, y, square in squares(floor):
            expect(f"whether {x},{y} is air", floor["falls"][y][x] != ".", square == ":")
            is_chasm = floor["falls"][y][x] == "x"
            bottom = number
            while not is_chasm and bottom in floors and floors[bottom]["map"][y][x] == ":":
                bottom = floors[bottom]["floor_below"]
            falls.append([is_chasm, bottom])
    expect("the falls", loaded.seen["falls"], falls)


def the_constants_are_the_rules(loaded: Loaded) -> None:
    constants = loaded.seen
    rules = loaded.plan["rules"]
    expect("SHEET_NAME", constants["SHEET_NAME"], loaded.plan["name"] or "")
    for name, value in rules["measures"].items():
        expect(name.upper(), constants[name.upper()], value)
    for name, value in rules["party"].items():
        expect(f"the party's {name}", constants[f"PARTY_{name.upper()}"], value)
    prefixes = [name.removesuffix("LARGEST") for name in constants if name.endswith("_LARGEST")]
    found = [[constants[prefix + key] for key in ("WIDTH", "HEIGHT", "LARGEST")] for prefix in prefixes]
    combined = {f"{one}+{other}" for one in rules["door_rule"] for other in rules["door_rule"]}
    written = [list(rule.values()) for name, rule in rules["door_rule"].items() if name not in combined]
    expect("the door rules", sorted(found), sorted(written))


def the_tables_are_the_rules(loaded: Loaded) -> None:
    constants = loaded.seen
    rules = loaded.plan["rules"]
    expect("SizeClass", constants["SizeClass"], {name.upper(): number for number, name in enumerate(CLASSES)})
    door_rules = {name: it | {"largest": CLASSES.index(it["largest"])} for name, it in rules["door_rule"].items()}
    expect("DOOR_RULES", constants["DOOR_RULES"], door_rules)
    monsters = {
        name: {"size_class": CLASSES.index(it["class"])} | {key: it[key] for key in ("width", "height", "flies")}
        for name, it in rules["monster"].items()
    }
    expect("MONSTERS", constants["MONSTERS"], monsters)
    expect("KINDS", constants.get("KINDS", {}), rules["kind"])


def the_lists_are_the_things(loaded: Loaded) -> None:
    entries = [without(thing, "note", "props") for thing in things(loaded.plan)]
    mechanisms = [it for it in entries if "starts_open" in it or "fires_from" in it or "weight" in kinds_of(it)]
    expect("MECHANISMS", loaded.seen["MECHANISMS"], mechanisms)
    expect("OWN_THINGS", loaded.seen.get("OWN_THINGS", []), [it for it in entries if "fields" in it])


def kinds_of(thing: Json) -> list[str | None]:
    return [thing["kind"], thing.get("like")]


def description_of(blockout: Path) -> Json:
    contents = blockout.read_bytes()
    length = int.from_bytes(contents[12:16], "little")
    return json.loads(contents[20 : 20 + length])


def nodes_under(gltf: Json, children: list[int], parent_path: str, origin: list[float]) -> Iterator[SceneNode]:
    """What Godot should make of some nodes of a blockout, and of their children."""
    for index in children:
        node = gltf["nodes"][index]
        name = re.sub(r"-(col|colonly)$", "", node["name"])
        path = f"{parent_path}/{name}"
        position = [start + step for start, step in zip(origin, node.get("translation", [0, 0, 0]))]
        if node["name"].endswith("-colonly"):
            yield SceneNode(path, "StaticBody3D", position, has_body=True)
        elif "mesh" in node:
            yield SceneNode(path, "MeshInstance3D", position, has_body=node["name"].endswith("-col"))
        else:
            yield SceneNode(path, "Node3D", position, has_body=False)
        yield from nodes_under(gltf, node.get("children", []), path, position)


def every_node_is_as_in_the_file(loaded: Loaded) -> None:
    gltf = description_of(loaded.file)
    wanted = list(nodes_under(gltf, gltf["scenes"][0]["nodes"], "", [0, 0, 0]))
    seen = {entry["path"]: SceneNode(**entry) for entry in loaded.seen}
    expect("nodes that Godot renamed or added", sorted(seen.keys() - {node.path for node in wanted}), [])
    expect("the nodes", sorted(seen), sorted(node.path for node in wanted))
    for node in wanted:
        found = seen[node.path]
        expect(f"the type of {node.path}", found.type, node.type)
        expect(f"whether {node.path} has a body", found.has_body, node.has_body)
        expect(f"whether {node.path} is at {node.position}", is_near(found.position, node.position), True)


def every_thing_has_a_node_on_its_square(loaded: Loaded) -> None:
    for floor in loaded.plan["floors"]:
        for thing in floor["things"]:
            x, y = thing["at"]
            if floor["map"][y][x] == "#":
                continue
            middle = ground(loaded.plan, floor, x, y)
            middle[1] += floor["elevation"]
            is_there = any(is_near(node["position"], middle) for node in loaded.seen)
            expect(f"whether {thing['address']} has a node at {middle}", is_there, True)


def nothing_has_a_body(loaded: Loaded) -> None:
    expect("nodes with a body", [node["path"] for node in loaded.seen if node["has_body"]], [])


def every_mesh_has_a_body(loaded: Loaded) -> None:
    meshes = [node for node in loaded.seen if node["type"] == "MeshInstance3D"]
    expect("meshes with no body", [node["path"] for node in meshes if not node["has_body"]], [])


Judge = Callable[[Loaded], None]
OF_A_PLAN: list[Judge] = [
    floors_are_found_by_number,
    whole_numbers_are_ints,
    the_squares_are_read,
    the_edges_are_read,
    the_falls_are_followed,
]
OF_A_BLOCKOUT: list[Judge] = [every_node_is_as_in_the_file, every_thing_has_a_node_on_its_square]
# By the end of an export's name.
JUDGES: dict[str, list[Judge]] = {
    "json": OF_A_PLAN,
    "gd": [the_constants_are_the_rules, the_tables_are_the_rules, the_lists_are_the_things],
    "plain.glb": [*OF_A_BLOCKOUT, nothing_has_a_body],
    "solid.glb": [*OF_A_BLOCKOUT, every_mesh_has_a_body],
}


def export_all(project: Project, sheet: Path) -> dict[str, Json]:
    """Returns the name of each export, with the plan that it should agree with."""
    stem = sheet.name.removesuffix(".sheet.toml")
    project.export(sheet, "json", f"{stem}.json")
    project.export(sheet, "gdscript", f"{stem}.gd")
    project.export(sheet, "glb", f"{stem}.plain.glb")
    project.export(sheet, "glb", f"{stem}.solid.glb", "--collision")
    plan = project.read(f"{stem}.json")
    plans = {f"{stem}.{ending}": plan for ending in JUDGES}
    if len(plan["floors"]) > 1:
        for floor in plan["floors"]:
            name = f"{stem}-floor-{floor['number']}.json"
            project.export(sheet, "json", name, "--floor", str(floor["number"]))
            plans[name] = project.read(name)
    return plans


def write_long_sheet(folder: Path) -> Path:
    """Its script has more lines than gdlint allows, and lists that are too long for one line."""
    length = 50
    doors = [f"door-{x}" for x in range(length)]
    entries = [f'{{ kind = "door", at = [{x}, 0], id = "{door}" }}' for x, door in enumerate(doors)]
    entries.append(f'{{ kind = "switch", at = [0, 1], opens = {json.dumps(doors)} }}')
    rows = ("." * length + "\\n") * 2
    sheet = folder / "long.sheet.toml"
    sheet.write_text(f'format = 2\n[[floor]]\nmap = "{rows}"\nthing = [{", ".join(entries)}]')
    return sheet


def rules_at_the_limits() -> str:
    """Beside the built-in ones, monsters of each class that fit a rule exactly, or miss it by a millimetre."""
    lines = [f"measures.margin = {MARGIN}"]
    for name, (width, height, largest) in DOOR_RULES.items():
        lines.append(f'door_rule.{name} = {{ width = {width}, height = {height}, largest = "{largest}" }}')
        for size_class in CLASSES:
            for number, (wider, taller) in enumerate([(0, 0), (0.001, 0), (0, 0.001)]):
                size = f"width = {width - MARGIN + wider:.3f}, height = {height - MARGIN + taller:.3f}"
                lines.append(f'monster.{name}-{size_class}-{number} = {{ class = "{size_class}", {size} }}')
    return "\n".join(lines)


def godot_agrees_with_fit(project: Project) -> None:
    (project.folder / "crawlspace.toml").write_text(rules_at_the_limits())
    project.run(project.crawlspace, "export", "--to", "gdscript", "-o", "rules.gd")
    project.lint("rules.gd")
    seen = project.ask("lets_through.gd")

    # The hall is so large that only a door's rule can stop anyone.
    rows = ("." * (2 * len(seen) + 1) + "\\n") * 5
    doors = (f'{{ kind = "door", at = [{2 * n + 1}, 2], across = "y", rule = "{rule}" }}' for n, rule in enumerate(seen))
    hall = f'[[floor]]\nceiling = 50\nmap = "{rows}"\nthing = [{", ".join(doors)}]'
    (project.folder / "hall.sheet.toml").write_text(hall)
    openings = json.loads(project.run(project.crawlspace, "fit", "hall", "--format", "json"))["openings"]
    wanted = {
        door["rule"]: {body["name"]: body["passes"] for body in door["monsters"] if body["name"] != "party"}
        for door in openings
    }
    expect("the rules", set(seen) > set(DOOR_RULES), True)
    for rule in seen:
        expect(f"who passes `{rule}`", seen[rule], wanted[rule])
    expect("at the limit and past it", [seen["hatch"][f"hatch-small-{n}"] for n in range(3)], [True, False, False])


def passes(what: str, judge: Callable[..., None], *arguments: object) -> bool:
    try:
        judge(*arguments)
    except (Failure, subprocess.TimeoutExpired) as failure:
        print(f"FAILED  {what}: {failure}")
        return False
    return True


def main() -> int:
    crawlspace, work, *sheets = (Path(argument).resolve() for argument in sys.argv[1:])
    if not sheets:
        sys.exit(__doc__)
    project = Project(crawlspace, work / "godot-exports")
    plans: dict[str, Json] = {}
    for sheet in [*sheets, write_long_sheet(project.folder)]:
        plans |= export_all(project, sheet)

    project.godot("--import")
    seen = project.ask("read_scenes.gd", *(name for name in plans if name.endswith(".glb")))
    seen |= project.ask("read_back.gd", *(name for name in plans if not name.endswith(".glb")))

    scripts = [name for name in plans if name.endswith(".gd")]
    verdicts = [
        passes("gdlint and gdformat", project.lint, "plan.gd", *scripts),
        passes("Godot agrees with `fit`", godot_agrees_with_fit, Project(crawlspace, work / "godot-fit")),
    ]
    for name, plan in plans.items():
        loaded = Loaded(project.folder / name, plan, seen[name])
        for ending, judges in JUDGES.items():
            if name.endswith(f".{ending}"):
                verdicts += [passes(f"{name}: {judge.__name__}", judge, loaded) for judge in judges]
    print(f"Godot: {sum(verdicts)} of {len(verdicts)} judgements pass, on {len(plans)} exports")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
