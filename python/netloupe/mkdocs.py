"""A MkDocs plug-in. Add "netloupe" to `plugins`, and write, with a path from the Markdown file:

<netloupe-viewer src="models/yolo.onnx"></netloupe-viewer>
"""

import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

from mkdocs.config.base import LegacyConfig
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from . import _sites

_COMMENT_OR_TAG = re.compile(
    r"""<!--.*?-->|<netloupe-viewer\b(?:"[^"]*"|'[^']*'|[^'">])*>""", re.DOTALL | re.IGNORECASE
)


class _StartTag(HTMLParser):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self.attributes: dict[str, str] = {}
        self.feed(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.attributes = {name: text or "" for name, text in attrs}


class NetloupePlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        self._files = _sites.viewer_files()
        # On every page, since a theme may move between pages without loading them.
        script = ExtraScriptValue(_sites.SCRIPT)
        script.type = "module"
        config.extra_javascript.append(script)

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        docs = Path(config.docs_dir)

        def resolve(path: str) -> Path:
            folder = docs if path.startswith("/") else (docs / page.file.src_uri).parent
            return folder / unquote(path).lstrip("/")

        def rewrite(match: re.Match[str]) -> str:
            if match[0].startswith("<!--"):
                return match[0]
            try:
                embedding = _sites.embed(_StartTag(match[0]).attributes, resolve, docs)
            except (OSError, ValueError) as error:
                raise PluginError(f"{page.file.src_uri}: {error}") from None
            self._files |= embedding.files
            # HTML has no self-closing elements, but people write them.
            end_tag = "</netloupe-viewer>" if match[0].endswith("/>") else ""
            return embedding.html(get_relative_url("./", page.url)) + end_tag

        return _COMMENT_OR_TAG.sub(rewrite, html)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        _sites.copy_files(self._files, Path(config.site_dir))
