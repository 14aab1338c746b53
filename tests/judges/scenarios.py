"""Compares `crawlspace route` with the lengths that Moving AI publishes. The maps are not ours, so bring your own.

Usage: scenarios.py CRAWLSPACE MAP...    with each NAME.map.scen beside its NAME.map
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

TOLERANCE = 0.01


def error_of(crawlspace: str, sheet: Path, scenario: str) -> float:
    *_, x, y, goal_x, goal_y, published = scenario.split()
    places = ["--from", f"{x},{y}", "--to", f"{goal_x},{goal_y}"]
    command = [crawlspace, "route", str(sheet), "--monster", "party", *places, "--format", "json"]
    length = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["length"]
    # A published 0 means that there is no route.
    return abs((length or 0.0) - float(published))


def main() -> int:
    crawlspace, *maps = sys.argv[1:]
    if not maps:
        sys.exit(__doc__)
    misses = 0
    for name in maps:
        with tempfile.TemporaryDirectory() as folder:
            sheet = Path(folder) / "map.sheet.toml"
            subprocess.run([crawlspace, "import", name, "-o", str(sheet)], check=True, capture_output=True)
            scenarios = [line for line in Path(f"{name}.scen").read_text().splitlines()[1:] if line.strip()]
            errors = [error_of(crawlspace, sheet, scenario) for scenario in scenarios]
        matched = sum(error <= TOLERANCE for error in errors)
        print(f"{Path(name).name}: {matched} of {len(errors)} match; largest difference {max(errors):.5f}", flush=True)
        misses += len(errors) - matched
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
