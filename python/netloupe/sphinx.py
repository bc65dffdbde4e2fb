"""A Sphinx extension. Add "netloupe.sphinx" to `extensions`, and write:

.. netloupe:: models/yolo.onnx
"""

from collections import defaultdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

from . import _sites


class ModelError(SphinxError):
    category = "netloupe"


class viewer(nodes.General, nodes.Element):  # type: ignore[misc]
    """Its `embedding` becomes the element in HTML, and its text stands in for it elsewhere."""


class _AnyOption(defaultdict[str, Any]):
    """Every option becomes an attribute of the element."""

    def __bool__(self) -> bool:
        return True


class NetloupeDirective(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    option_spec = _AnyOption(lambda: directives.unchanged)

    def run(self) -> list[nodes.Node]:
        def resolve(path: str) -> Path:
            return Path(self.env.relfn2path(path)[1])

        attributes = {"src": self.arguments[0], **self.options}
        try:
            embedding = _sites.embed(attributes, resolve, self.env.srcdir)
        except (OSError, ValueError) as error:
            raise ModelError(f"{self.get_location()}: {error}") from None
        for file in embedding.files.values():
            self.env.note_dependency(str(file))
        text = nodes.paragraph(text=f"The model {self.arguments[0]} is shown in the HTML edition.")
        return [viewer("", text, embedding=embedding)]


def _resolve(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in list(doctree.findall(viewer)):
        if app.builder.format != "html" or app.builder.name == "epub":
            node.replace_self(node.children)
            continue
        embedding: _sites.Embedding = node["embedding"]
        _sites.copy_files(embedding.files, app.outdir / "_static")
        static_folder = relative_uri(app.builder.get_target_uri(docname), "_static/")
        tag = f"{embedding.html(static_folder)}</netloupe-viewer>"
        node.replace_self(nodes.raw("", tag, format="html", netloupe=True))


def _add_script(
    app: Sphinx, _name: str, _template: str, _context: object, doctree: nodes.document | None
) -> None:
    if doctree and any(node.get("netloupe") for node in doctree.findall(nodes.raw)):
        app.add_js_file(_sites.SCRIPT, type="module")


def _copy_viewer(app: Sphinx, _env: BuildEnvironment) -> None:
    if app.builder.format == "html" and app.builder.name != "epub":
        _sites.copy_files(_sites.viewer_files(), app.outdir / "_static")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_node(viewer)
    app.add_directive("netloupe", NetloupeDirective)
    app.connect("env-updated", _copy_viewer)
    app.connect("doctree-resolved", _resolve)
    app.connect("html-page-context", _add_script)
    return {"version": version("netloupe"), "parallel_read_safe": True, "parallel_write_safe": True}
