"""The viewer in a notebook. web/src/notebook/widget.ts is the other end.

The browser asks the kernel for each stretch of a file that it needs. So the kernel may be on
another machine, no port is opened, and weights that nobody looks at are never sent.
"""

from __future__ import annotations

import io
from typing import Any

import anywidget
import traitlets

from . import _annotations, _assets
from ._models import Source, open_named


class Viewer(anywidget.AnyWidget):
    """A model in a notebook. netloupe.show() makes one."""

    _esm = (_assets.FOLDER / "notebook.js").read_text("utf-8")
    _files: traitlets.Dict[str, str] = traitlets.Dict().tag(sync=True)

    attributes: traitlets.Dict[str, str] = traitlets.Dict().tag(sync=True)
    """Those of <netloupe-viewer>, such as {"direction": "horizontal"}."""

    height = traitlets.Int(600).tag(sync=True)
    """In pixels."""

    annotations = traitlets.Any(None).tag(sync=True, to_json=_annotations.to_json)
    """Numbers or notes by node name. Assign new ones to colour the graph anew."""

    selection: traitlets.Dict[str, Any] = traitlets.Dict(default_value=None, allow_none=True).tag(
        sync=True
    )
    """What the reader selected, with its "kind", "name" and "type", or None."""

    def __init__(self, sources: dict[str, Source], **traits: Any) -> None:
        self._sources = sources
        files = {role: f"{role}/{source.address}" for role, source in sources.items()}
        super().__init__(_files=files, **traits)
        self.on_msg(self._answer)

    @traitlets.validate("annotations")
    def _check_annotations(self, proposal: Any) -> Any:
        _annotations.to_json(proposal["value"])
        return proposal["value"]

    def select(self, node: str) -> None:
        """Goes to the node of that name."""
        self.attributes = self.attributes | {"node": node}
        self.send({"select": node})

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        try:
            facts, content = self._read(request["path"], request["start"], request["end"])
            self.send({"id": request["id"], **facts}, [content])
        except FileNotFoundError:
            self.send({"id": request["id"], "isMissing": True})
        except OSError as error:
            self.send({"id": request["id"], "error": str(error)})

    def _read(self, path: str, start: int, end: int) -> tuple[dict[str, Any], bytes]:
        own = _assets.files().get(path)
        file, version = (own.open("rb"), 0) if own else open_named(self._sources, path)
        with file:
            size = file.seek(0, io.SEEK_END)
            file.seek(start)
            return {"size": size, "version": f"{size}-{version}"}, file.read(min(end, size) - start)
