"""The files beside a model that hold its weights.

The readers are WebAssembly and run in the browser, so this knows just enough of each format to say
which files may be served, and which a site must copy.
"""

import json
import mmap
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

SHARD = re.compile(r"-(\d{5})-of-(\d{5})(?=\.[^.]+$)")

# A graph's ending, and that of the file of the same name that has its weights.
_PARTNERS = {
    ".tnnproto": ".tnnmodel",
    ".rapidproto": ".rapidmodel",
    ".param": ".bin",
    ".param.bin": ".bin",
    ".cfg.ncnn": ".weights.ncnn",
    ".xml": ".bin",
}

# Where the weights lie if they are outside the model, which they need not be.
_PATTERNS = {
    ".pte": "*.ptd",
    ".om": "weight/*",
    ".mlmodel": "weights/*",
}

# In protobuf: the key of external data or of a compiled context, and the tag of the path after it.
_ONNX_PATH = re.compile(rb"\x0a\x08location\x12|\x0a\x10ep_cache_context\x22")
_GRAPH = 7
_INITIALIZER = 5
_LENGTH_DELIMITED = 2
_LARGEST_EXTERNAL_TENSOR = 8192
_LONGEST_PATH = 1024


@dataclass(frozen=True)
class Companion:
    name: str
    """Its path from the model's folder, as the viewer asks for it."""
    is_required: bool = True


def _varint(content: mmap.mmap, place: int) -> tuple[int, int]:
    """The number at that place, and the place after it."""
    number = 0
    for shift in range(0, 70, 7):
        byte = content[place] if place < len(content) else 0
        number |= (byte & 0x7F) << shift
        place += 1
        if byte < 0x80:
            break
    return number, place


def _fields(content: mmap.mmap, place: int, end: int) -> Iterator[tuple[int, int, int]]:
    """The number, start and end of each field of a model or a graph that is not a number."""
    while place < min(end, len(content)):
        tag, place = _varint(content, place)
        value, place = _varint(content, place)
        if tag & 7 == _LENGTH_DELIMITED:
            yield tag >> 3, place, place + value
            place += value
        elif tag & 7 != 0 or tag == 0:
            return


def _structure(content: mmap.mmap) -> Iterator[tuple[int, int]]:
    """The stretches of an ONNX model that may name a file: all but the weights inside it."""
    for number, start, end in _fields(content, 0, len(content)):
        if number != _GRAPH:
            yield start, end
            continue
        for member, begin, finish in _fields(content, start, end):
            if member != _INITIALIZER or finish - begin < _LARGEST_EXTERNAL_TENSOR:
                yield begin, finish


def _of_onnx(model: Path) -> Iterator[Companion]:
    with model.open("rb") as file:
        # An ONNX file of any name starts with its version, which is field 1.
        if file.read(1) != b"\x08":
            return
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            for start, end in _structure(content):
                for match in _ONNX_PATH.finditer(content, start, min(end, len(content))):
                    length, place = _varint(content, match.end())
                    path = content[place : place + min(length, _LONGEST_PATH)].decode(
                        errors="replace"
                    )
                    if path and path.isprintable():
                        name = PurePosixPath(path.replace("\\", "/")).as_posix()
                        yield Companion(name, is_required=b"location" in match[0])


def _of_index(model: Path) -> list[Companion]:
    try:
        return [
            Companion(str(name)) for name in json.loads(model.read_bytes())["weight_map"].values()
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        # The viewer says what is wrong with it.
        return []


def companions_of(model: Path) -> Iterable[Companion]:
    name = model.name.lower()
    for ending, partner in _PARTNERS.items():
        if name.endswith(ending):
            return [Companion(model.name[: -len(ending)] + partner)]
    for ending, pattern in _PATTERNS.items():
        if name.endswith(ending):
            found = (file.relative_to(model.parent) for file in model.parent.glob(pattern))
            return [Companion(file.as_posix(), is_required=False) for file in found]
    if name.endswith(".mnn"):
        return [Companion(f"{model.name}.weight", is_required=False)]
    if name.endswith(".index.json"):
        return dict.fromkeys(_of_index(model))
    if shard := SHARD.search(model.name):
        numbers = range(1, int(shard[2]) + 1)
        return [Companion(SHARD.sub(f"-{each:05}-of-{shard[2]}", model.name)) for each in numbers]
    return dict.fromkeys(_of_onnx(model))
