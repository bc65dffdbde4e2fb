"""What the plug-ins for Sphinx and MkDocs share: from a viewer in a page to the files it needs."""

import hashlib
import html
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from . import _assets
from ._models import OnDisk, on_disk

SCRIPT = "netloupe/netloupe.js"

_DEFAULT_HEIGHT = "420px"
_FILE_ATTRIBUTES = ("src", "compare", "profile", "target")
_LIST_ATTRIBUTES = ("companions", "metadata")
_URL = re.compile(r"https?://|//|data:")


@dataclass
class Embedding:
    """One viewer in a site."""

    attributes: dict[str, str] = field(default_factory=dict)
    addresses: dict[str, list[str]] = field(default_factory=dict)
    """Of the attributes that name files: URLs, or addresses from the folder of static files."""
    files: dict[str, Path] = field(default_factory=dict)
    """What to copy, by its path from that folder."""

    def html(self, static_folder: str) -> str:
        """The element's start tag, for a page from which the static files are at this URL."""
        attributes = dict(self.attributes)
        for name, addresses in self.addresses.items():
            urls = (each if _URL.match(each) else static_folder + each for each in addresses)
            attributes[name] = " ".join(urls)
        # The size is in the page itself, so that nothing shifts when the script arrives.
        height = attributes.pop("height", _DEFAULT_HEIGHT)
        height += "px" if height.isdigit() else ""
        attributes["style"] = f"display: block; height: {height}; {attributes.get('style', '')}"
        texts = (f'{name}="{html.escape(text.strip())}"' for name, text in attributes.items())
        return f"<netloupe-viewer {' '.join(texts)}>"


def _files_of(model: OnDisk, *, with_weights: bool) -> dict[str, Path]:
    files = {model.name: model.locate(model.name)}
    for name, companion in model.companions.items() if with_weights else []:
        try:
            files[name] = model.locate(name)
        except OSError as error:
            if companion.is_required:
                raise OSError(f'{error}. To show the graph alone, set "no-weights"') from None
    return files


def embed(attributes: dict[str, str], resolve: Callable[[str], Path], root: Path) -> Embedding:
    """`resolve` finds a file as the page names it. Raises an OSError or a ValueError."""
    embedding = Embedding()

    def add(written: str) -> str:
        if _URL.match(written):
            return written
        path, _, entry = written.partition("#")
        model = on_disk(resolve(path), entry or None)
        # Each folder of models gets one in the site, of the same name on any machine.
        place = Path(os.path.relpath(model.file.parent, root)).as_posix()
        folder = f"netloupe/models/{hashlib.sha256(place.encode()).hexdigest()[:8]}"
        files = _files_of(model, with_weights="no-weights" not in attributes)
        embedding.files |= {f"{folder}/{name}": file for name, file in files.items()}
        return f"{quote(folder)}/{model.address}"

    for name, text in attributes.items():
        if name in _LIST_ATTRIBUTES:
            embedding.addresses[name] = [add(each) for each in text.split()]
        elif name in _FILE_ATTRIBUTES:
            embedding.addresses[name] = [add(text)]
        elif name != "no-weights":
            embedding.attributes[name] = text
    return embedding


def viewer_files() -> dict[str, Path]:
    return {f"netloupe/{name}": file for name, file in _assets.widget_files().items()}


def copy_files(files: dict[str, Path], static_folder: Path) -> None:
    for name, source in files.items():
        target = static_folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
