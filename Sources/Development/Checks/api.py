"""Fails if a plugin written against the released AggKit and PluginKit would no longer compile.

    api.py [--record] [KIT]

KIT is the folder that holds both modules' sources. With --record, its API becomes the baseline.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MODULES = ["AggKit", "PluginKit"]
BASELINE = Path(__file__).with_name("api-baseline.json")

Node = dict[str, Any]


def public_part(node: Node) -> Node:
    """The digester lists `package` declarations too, marked as internal."""
    kept = {key: value for key, value in node.items() if key != "mangledName"}
    for key in ("children", "accessors"):
        if key in node:
            kept[key] = [public_part(child) for child in node[key] if not child.get("isInternal")]
    return kept


def describe(kit: Path, scratch: Path) -> str:
    """The public API in the digester's format, with a line for each top-level declaration."""
    for module in MODULES:
        sources = sorted((kit / module).rglob("*.swift"))
        subprocess.run(["swiftc", "-swift-version", "6", "-package-name", "agg", "-module-name", module, "-I", scratch,
                        "-emit-module", "-emit-module-path", scratch / f"{module}.swiftmodule", *sources], check=True)
    dump = scratch / "dump.json"
    modules = [word for module in MODULES for word in ("-module", module)]
    subprocess.run(["swift-api-digester", "-dump-sdk", *modules, "-I", scratch, "-o", dump, "-avoid-location",
                    "-avoid-tool-args", "-abort-on-module-fail"], check=True)
    root = public_part(json.loads(dump.read_text())["ABIRoot"])
    declarations = [child for child in root.pop("children") if is_declared_or_extended(child)]
    lines = ",\n".join(json.dumps(declaration, separators=(",", ":")) for declaration in declarations)
    return f'{{"ABIRoot": {json.dumps(root)[:-1]}, "children": [\n{lines}\n]}}}}\n'


def is_declared_or_extended(node: Node) -> bool:
    """Leaves out imports, and other modules' types that have only `package` extensions."""
    if node["kind"] == "Import":
        return False
    return not node.get("isExternal") or bool(node.get("children"))


def breakages(current: Path) -> list[str]:
    """The digester exits 0 whatever it finds, and prints its findings under headings."""
    report = current.with_name("report.txt")
    subprocess.run(["swift-api-digester", "-diagnose-sdk", "-input-paths", BASELINE, "-input-paths", current,
                    "-o", report], check=True)
    return [line for line in report.read_text().splitlines() if line and not line.startswith("/*")]


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--record", action="store_true")
    parser.add_argument("kit", nargs="?", type=Path, default=Path("Sources/Kit"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        api = describe(arguments.kit, Path(folder))
        if arguments.record:
            BASELINE.write_text(api)
            return 0
        current = Path(folder) / "current.json"
        current.write_text(api)
        found = breakages(current)
    print("\n".join(found) or "The public API is source-compatible with the last release.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
