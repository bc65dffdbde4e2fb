"""A model's files, and the guards on which of them may be handed out."""

import io
import os
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Protocol, TypeAlias, runtime_checkable
from urllib.parse import quote

from . import _assets
from ._companions import SHARD, Companion, companions_of


@runtime_checkable
class Message(Protocol):
    """A protobuf message, such as an onnx.ModelProto."""

    def SerializeToString(self) -> bytes: ...


Model: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Message


class Source(Protocol):
    @property
    def address(self) -> str:
        """The model's own name as a relative URL, with its entry if it is in an archive."""

    def open(self, name: str) -> tuple[BinaryIO, int]:
        """The model or a companion, and a number that changes with it. Raises an OSError."""


def _address(name: str, entry: str | None) -> str:
    return quote(name) + (f"#{quote(entry)}" if entry else "")


class InMemory:
    def __init__(self, name: str, content: bytes, entry: str | None) -> None:
        self._name = name
        self._content = content
        self.address = _address(name, entry)

    def open(self, name: str) -> tuple[BinaryIO, int]:
        if name != self._name:
            raise FileNotFoundError(name)
        return io.BytesIO(self._content), 0


class OnDisk:
    def __init__(self, file: Path, entry: str | None = None) -> None:
        with file.open("rb"):
            pass
        self.file = file.absolute()
        self._real_file = file.resolve()
        self._real_folder = file.parent.resolve()
        # The viewer names a Core ML model after the package in its address.
        is_in_package = "".join(self.file.parts[-4:-3]).lower().endswith(".mlpackage")
        self.name = "/".join(self.file.parts[-4:]) if is_in_package else file.name
        self.address = _address(self.name, entry)
        folder = PurePosixPath(self.name).parent
        self.companions = {str(folder / each.name): each for each in companions_of(self.file)}
        # A file may be written anew later, but a link that takes its place is not followed.
        self._real_paths = {
            name: os.path.realpath(self._path_of(each)) for name, each in self.companions.items()
        }

    def _path_of(self, companion: Companion) -> Path:
        """A file that came from Windows or macOS may differ in letter case."""
        file = self.file.parent / companion.name
        others = [] if os.path.lexists(file) else file.parent.glob("*")
        return next((other for other in others if other.name.lower() == file.name.lower()), file)

    def locate(self, name: str) -> Path:
        """The real path of the model or a companion. Raises an OSError that says why not."""
        if name == self.name:
            if self.file.resolve() != self._real_file:
                raise PermissionError(f"{name} has become a link to another file")
            return self._real_file
        if name not in self.companions:
            raise FileNotFoundError(f"{name} is not a file of {self.name}")
        relative = PurePosixPath(self.companions[name].name)
        if relative.is_absolute() or any(step.startswith(".") for step in relative.parts):
            raise PermissionError(f"{name} is hidden, or outside the model's folder")
        real = Path(os.path.realpath(self._path_of(self.companions[name])))
        if str(real) != self._real_paths[name]:
            raise PermissionError(f"{name} has become a link to another file")
        is_below = real.is_relative_to(self._real_folder)
        # In Hugging Face's cache, a model and its companions are links into one other folder.
        if not is_below and real.parent != self._real_file.parent:
            raise PermissionError(f"{name} is a link that leads out of the model's folder")
        below = real.relative_to(self._real_folder).parts if is_below else [real.name]
        if any(step.startswith(".") for step in below):
            raise PermissionError(f"{name} is a link to a hidden file")
        if not real.is_file():
            raise FileNotFoundError(f"{self.name} needs {relative}, which is missing")
        return real

    def open(self, name: str) -> tuple[BinaryIO, int]:
        file = self.locate(name).open("rb")
        return file, os.fstat(file.fileno()).st_mtime_ns


def _models_in(folder: Path) -> list[str]:
    paths = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    visible = [path.as_posix() for path in paths if not any(s[0] == "." for s in path.parts)]
    endings = (*_assets.model_endings(), ".task", ".litertlm")
    # Shards count as one model: their index, which sorts last, or else the first of them.
    models: dict[str, str] = {}
    for path in sorted(path for path in visible if path.lower().endswith(endings)):
        if path.endswith(".index.json"):
            models[path.removesuffix(".index.json")] = path
        else:
            models.setdefault(SHARD.sub("", path), path)
    return list(models.values())


def on_disk(place: Path, entry: str | None = None) -> OnDisk:
    """The model at this path, or the one in the folder at this path."""
    if not place.is_dir():
        return OnDisk(place, entry)
    models = _models_in(place)
    chosen = [path for path in models if entry is None or f"/{entry}/" in f"/{path}/"]
    if len(chosen) == 1 or entry in chosen:
        return OnDisk(place / (entry if entry in chosen else chosen[0]))
    if not models:
        raise FileNotFoundError(f"{place} holds no model")
    raise ValueError(f"{place} holds these models, so give one as the entry: {', '.join(models)}")


def load(model: Model, entry: str | None = None) -> Source:
    if isinstance(model, str | os.PathLike):
        return on_disk(Path(model).expanduser(), entry)
    if isinstance(model, bytes | bytearray | memoryview):
        return InMemory("model", bytes(model), entry)
    if isinstance(model, Message):
        return InMemory("model.onnx", model.SerializeToString(), entry)
    raise TypeError(f"a model is a path, bytes or an onnx.ModelProto, not {type(model).__name__}")


def open_named(sources: dict[str, Source], path: str) -> tuple[BinaryIO, int]:
    """Opens "src/model.onnx": a role, and a file of the model that has it."""
    role, _, name = path.partition("/")
    if role not in sources:
        raise FileNotFoundError(path)
    return sources[role].open(name)
