"""The user's own numbers, notes and colours for nodes, in the form that the viewer takes."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Protocol


class Annotations(Protocol):
    """By node name: a dictionary, or a DataFrame's column whose index holds the names."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


def _annotation(name: object, given: object) -> dict[str, Any]:
    if isinstance(given, Mapping):
        if unknown := set(given) - {"value", "note", "color"}:
            raise ValueError(f"the annotation of {name} has {unknown}, not value, note or color")
        texts = {key: str(given[key]) for key in ("note", "color") if key in given}
        return _annotation(name, given.get("value")) | texts
    if isinstance(given, str):
        return {"note": given}
    if isinstance(given, Real):
        # A gap in a DataFrame is NaN, which JSON lacks.
        return {"value": float(given)} if math.isfinite(given) else {}
    if hasattr(given, "item"):
        # A NumPy or PyTorch scalar.
        return _annotation(name, given.item())
    if given is None or type(given).__name__ == "NAType":
        return {}
    raise TypeError(f"the annotation of {name} is a {type(given).__name__}, not a number or text")


def to_json(annotations: Annotations | None, *_: object) -> dict[str, Any] | None:
    if annotations is None:
        return None
    if hasattr(annotations, "columns"):
        raise TypeError('annotations takes one column, as in table.set_index("name")["time"]')
    nodes = {str(name): _annotation(name, given) for name, given in annotations.items()}
    title = getattr(annotations, "name", None)
    return {
        "nodes": {name: annotation for name, annotation in nodes.items() if annotation},
        "title": "" if title is None else str(title),
    }
