"""Has Godot run the exported door rules against `fit`, and import blockouts as its editor does.

Usage: godot.py CRAWLSPACE WORK_FOLDER SHEET...
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from judge import Exports, Failure, Json, ask_godot, expect, export_all

# The sizes have no exact binary form, so that a sum of floats would be out by a hair.
DOOR_RULES = {"hatch": (0.7, 1.1, "small"), "arch": (2.3, 3.3, "large")}
MARGIN = 0.2
CLASSES = ["tiny", "small", "medium", "large", "huge"]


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


def godot_agrees_with_fit(crawlspace: Path, folder: Path) -> int:
    """Returns how many pairs of a rule and a monster were compared."""
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "home").mkdir(parents=True)
    exports = Exports(crawlspace, folder, {})
    (folder / "crawlspace.toml").write_text(rules_at_the_limits())
    exports.run(crawlspace, "export", "--to", "gdscript", "-o", "constants.gd")
    seen = ask_godot(exports, "lets_through.gd")

    # The hall is so large that only a door's rule can stop anyone.
    rows = ("." * (2 * len(seen) + 1) + "\\n") * 5
    doors = (f'{{ kind = "door", at = [{2 * n + 1}, 2], across = "y", rule = "{rule}" }}' for n, rule in enumerate(seen))
    (folder / "hall.sheet.toml").write_text(f'[[floor]]\nceiling = 50\nmap = "{rows}"\nthing = [{", ".join(doors)}]')
    openings = json.loads(exports.run(crawlspace, "fit", "hall", "--format", "json"))["openings"]
    wanted = {
        door["rule"]: {body["name"]: body["passes"] for body in door["monsters"] if body["name"] != "party"}
        for door in openings
    }
    expect("the rules", set(seen) > set(DOOR_RULES), True)
    for rule in seen:
        expect(f"who passes `{rule}`", seen[rule], wanted[rule])
    expect("at the limit and past it", [seen["hatch"][f"hatch-small-{n}"] for n in range(3)], [True, False, False])
    return sum(map(len, seen.values()))


def import_in_the_editor(exports: Exports, count: int) -> None:
    """Without a screen the editor imports and then hangs, so it is ended once it has written each file's checksum."""
    (exports.folder / "project.godot").write_text("config_version=4\n")
    environment, quiet = os.environ | {"HOME": str(exports.folder / "home")}, subprocess.DEVNULL
    command = ["godot3-server", "--editor"]
    with subprocess.Popen(command, cwd=exports.folder, env=environment, stdout=quiet, stderr=quiet) as editor:
        deadline = time.monotonic() + 120
        while len(list(exports.folder.glob(".import/*.glb-*.md5"))) < count and time.monotonic() < deadline:
            time.sleep(0.1)
        editor.kill()


def godot_imports_the_blockout(exports: Exports, sheet: Path) -> None:
    exports.run(exports.crawlspace, "export", sheet, "--to", "glb", "--collision", "-o", "solid.glb", "--force")
    (exports.folder / "map.svg").unlink()
    import_in_the_editor(exports, 2)
    seen = ask_godot(exports, "read_scenes.gd")
    expect("the plan has things to look for", bool(seen["things"]), True)
    for name, has_collision in [("blockout", False), ("solid", True)]:
        nodes: list[Json] = seen[name]
        expect(f"the types of node in {name}", {node["type"] for node in nodes}, {"Spatial", "MeshInstance"})
        wrong = [node["name"] for node in nodes if node["has_body"] != (has_collision and node["type"] != "Spatial")]
        expect(f"nodes of {name} that have a body or lack one wrongly", wrong, [])
        places = {tuple(round(part, 2) for part in node["origin"]) for node in nodes}
        lost = [it for it in seen["things"] if tuple(round(part, 2) for part in it) not in places]
        expect(f"things of the plan with no node there in {name}", lost, [])


def main() -> int:
    crawlspace, work, *sheets = (Path(argument).resolve() for argument in sys.argv[1:])
    if not sheets:
        sys.exit(__doc__)
    try:
        print(f"ok      Godot agrees with `fit` on {godot_agrees_with_fit(crawlspace, work / 'fit')} pairs")
        for sheet in sheets:
            godot_imports_the_blockout(export_all(crawlspace, sheet, work / f"godot-{sheet.name}"), sheet)
            print(f"ok      {sheet.name}: Godot imports the blockout")
    except (Failure, subprocess.TimeoutExpired) as failure:
        print(f"FAILED  {failure}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
