"""The built viewer, which the wheel carries."""

import json
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "static"


@cache
def files() -> dict[str, Path]:
    """All of them, by name."""
    return {file.name: file for file in FOLDER.iterdir()}


def widget_files() -> dict[str, Path]:
    """Those that <netloupe-viewer> needs in somebody else's page."""
    return {name: file for name, file in files().items() if name.startswith("netloupe")}


@cache
def model_endings() -> tuple[str, ...]:
    formats = json.loads((FOLDER / "formats.json").read_bytes())
    return tuple(ending for each in formats for ending in each["extensions"])
