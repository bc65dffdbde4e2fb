"""Builds the wheel: this folder's package, with the built viewer inside it.

pip calls this for a checkout or a git URL. The wheel is only a zip of finished files, so it needs
no build tool from a package index. `python3 build_backend.py DIR` packs the dist/ that is there.
"""

import base64
import hashlib
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parent.parent
# Two are for Node. A service worker would answer for the next server on the same port.
LEFT_OUT = {"cli.js", "core.js", "service-worker.js"}
WHEEL = "Wheel-Version: 1.0\nGenerator: netloupe\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _metadata(project: dict[str, Any], version: str) -> str:
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"License: {project['license']}",
        f"Requires-Python: {project['requires-python']}",
        "Description-Content-Type: text/markdown",
    ]
    for extra, requirements in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {each}; extra == "{extra}"' for each in requirements]
    return "\n".join([*lines, "", (ROOT / "docs/python.md").read_text("utf-8")])


def _entry_points(project: dict[str, Any]) -> str:
    lines = []
    for group, entries in project["entry-points"].items():
        lines += [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
    return "\n".join([*lines, ""])


def _package_files() -> dict[str, bytes]:
    files = {f"netloupe/{file.name}": file for file in (ROOT / "python/netloupe").iterdir()}
    for file in [*(ROOT / "dist").iterdir(), ROOT / "src/formats/formats.json"]:
        if file.name not in LEFT_OUT:
            files[f"netloupe/static/{file.name}"] = file
    return {name: file.read_bytes() for name, file in sorted(files.items()) if file.is_file()}


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack_wheel(folder: str) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    version = json.loads((ROOT / "package.json").read_bytes())["version"]
    info = f"netloupe-{version}.dist-info"
    files = _package_files() | {
        f"{info}/METADATA": _metadata(project, version).encode(),
        f"{info}/WHEEL": WHEEL.encode(),
        f"{info}/entry_points.txt": _entry_points(project).encode(),
        f"{info}/LICENSE": (ROOT / "LICENSE").read_bytes(),
    }
    record = "".join(_record_line(name, content) for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    wheel = f"netloupe-{version}-py3-none-any.whl"
    with zipfile.ZipFile(Path(folder, wheel), "w") as archive:
        for name, content in files.items():
            # Its date is fixed, so the same sources give the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip's isolation would hide the toolchain's own Python packages from it.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([ROOT / "scripts/build"], check=True, env=environment)
    return pack_wheel(wheel_directory)


if __name__ == "__main__":
    print(pack_wheel(sys.argv[1]))
