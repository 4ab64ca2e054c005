"""Prints each target's line coverage, and fails if one of those named is under the floor.

    llvm-cov export -summary-only … | coverage.py FLOOR TARGET…
"""

import json
import sys
from collections import Counter
from pathlib import Path


def target_of(file: Path) -> str | None:
    """Targets lie in Sources/FLOOR/TARGET and Plugins/TARGET. What only serves development does not count."""
    if not file.is_relative_to(Path.cwd()):
        return None
    match file.relative_to(Path.cwd()).parts:
        case ("Sources", floor, target, _, *_) if floor != "Development":
            return target
        case ("Plugins", target, _, *_):
            return target
    return None


def main(floor: float, required: list[str]) -> int:
    lines: Counter[str] = Counter()
    covered: Counter[str] = Counter()
    for file in json.load(sys.stdin)["data"][0]["files"]:
        if target := target_of(Path(file["filename"])):
            lines[target] += file["summary"]["lines"]["count"]
            covered[target] += file["summary"]["lines"]["covered"]
    percent = {target: 100 * covered[target] / count for target, count in lines.items() if count}
    for target in sorted(percent):
        print(f"{target:<12} {percent[target]:5.1f}%  {covered[target]:>5} of {lines[target]:>5} lines")
    failing = [target for target in required if percent.get(target, 0) < floor]
    for target in failing:
        print(f"{target} is under {floor:g}%." if target in percent else f"{target} was not measured.", file=sys.stderr)
    return 1 if failing else 0


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]), sys.argv[2:]))
