"""show() and compare(): a widget in a notebook, and the browser anywhere else."""

import os
import sys
import warnings
from typing import TYPE_CHECKING, Any, TypeAlias

from ._annotations import Annotations
from ._models import Model, Source, load
from ._server import DEFAULT_HOST, Server

if TYPE_CHECKING:
    from ._widget import Viewer

# With Any, a type checker lets the caller use whichever of the two they know that they have.
Shown: TypeAlias = "Viewer | Any"
File: TypeAlias = str | os.PathLike[str] | bytes


def _is_in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    in_marimo = "marimo" in sys.modules and sys.modules["marimo"].running_in_notebook()
    return hasattr(shell, "kernel") or in_marimo


def _widget(sources: dict[str, Source], **traits: Any) -> "Viewer":
    try:
        from ._widget import Viewer
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "In a notebook netloupe needs anywidget. Run %pip install anywidget, and reload the page."
        ) from error
    return Viewer(sources, **traits)


def show(
    model: Model,
    *,
    compare: Model | None = None,
    entry: str | None = None,
    profile: File | None = None,
    target: File | None = None,
    metadata: File | None = None,
    annotations: Annotations | None = None,
    height: int = 600,
    host: str = DEFAULT_HOST,
    port: int = 0,
    block: bool | None = None,
    **attributes: str,
) -> Shown:
    """Shows a model, given as a path, as bytes or as an onnx.ModelProto.

    In a notebook it returns a widget, which appears if it is the cell's last value. Elsewhere it
    opens the browser and returns a Server.

    Args:
        compare: A second model, to compare the first with.
        entry: Which model, where a folder or an archive holds several.
        profile: A runtime's profile of the model.
        target: A list of the operators that your device has.
        metadata: A table of your own operators.
        annotations: In a notebook, numbers or notes by node name, which colour the graph.
        height: In a notebook, the widget's height in pixels.
        host, port: Outside a notebook, where to listen.
        block: Outside a notebook, whether to wait for Ctrl+C. A script does; a prompt does not.
        attributes: Those of <netloupe-viewer>, such as node="conv1" or groups="none".
    """
    sources = {"src": load(model, entry)}
    if compare is not None:
        sources["compare"] = load(compare, entry)
    others = {"profile": profile, "target": target, "metadata": metadata}
    sources |= {role: load(file) for role, file in others.items() if file is not None}
    if _is_in_notebook():
        return _widget(sources, annotations=annotations, height=height, attributes=attributes)

    if annotations is not None:
        warnings.warn("annotations are shown only in a notebook", stacklevel=2)
    # The page calls the attribute `inputs` by another name.
    parameters = {"input" if name == "inputs" else name: text for name, text in attributes.items()}
    server = Server(sources, host=host, port=port, parameters=parameters)
    server.announce(browse=True)
    is_at_prompt = hasattr(sys, "ps1") or bool(sys.flags.interactive)
    if block or (block is None and not is_at_prompt):
        server.wait()
    return server


def compare(left: Model, right: Model, **options: Any) -> Shown:
    """Shows what differs between two models. It takes the options of show()."""
    return show(left, compare=right, **options)
