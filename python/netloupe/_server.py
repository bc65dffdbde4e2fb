"""Serves the page and the files of its models, and nothing else."""

import contextlib
import io
import os
import re
import secrets
import socket
import sys
import threading
import webbrowser
from email.utils import formatdate
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from typing import BinaryIO
from urllib.parse import unquote, urlencode

from . import _assets
from ._models import Source, open_named

DEFAULT_HOST = "127.0.0.1"

_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_RANGE = re.compile(r"bytes=(\d{1,19})-(\d{0,19})")
_PIECE = 1 << 20
_CONTENT_TYPES = {
    ".css": "text/css",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}
_DATA = "application/octet-stream"


class _Listener(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, sources: dict[str, Source], host: str, port: int) -> None:
        self.sources = sources
        # On any host but the default, others may reach the server.
        self.root = "/" if host == DEFAULT_HOST else f"/{secrets.token_hex(16)}/"
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)


class _Handler(BaseHTTPRequestHandler):
    server: _Listener
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # A browser hangs up on what it no longer needs.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_GET(self) -> None:
        address = self.path.partition("?")[0]
        if not self._is_allowed(address):
            return self.send_error(HTTPStatus.FORBIDDEN)
        name = unquote(address.removeprefix(self.server.root)) or "index.html"
        try:
            if own := _assets.files().get(name):
                file: BinaryIO = own.open("rb")
                version = own.stat().st_mtime_ns
            else:
                file, version = open_named(self.server.sources, name)
        except OSError as error:
            is_refused = isinstance(error, PermissionError)
            return self.send_error(HTTPStatus.FORBIDDEN if is_refused else HTTPStatus.NOT_FOUND)
        with file:
            content_type = _CONTENT_TYPES.get(PurePosixPath(name).suffix, _DATA) if own else _DATA
            self._send(file, version, content_type)

    do_HEAD = do_GET

    def _is_allowed(self, address: str) -> bool:
        root = self.server.root
        if root != "/":
            return secrets.compare_digest(address[: len(root)].encode(), root.encode())
        # Without a token, another site could point its own name at this machine.
        return bool(_LOOPBACK_HOST.fullmatch(self.headers.get("Host", "")))

    def _send(self, file: BinaryIO, version: int, content_type: str) -> None:
        size = file.seek(0, io.SEEK_END)
        start, end = 0, size
        if wanted := _RANGE.fullmatch(self.headers.get("Range", "")):
            start, end = int(wanted[1]), min(size, int(wanted[2] or size) + 1)
            if start >= end:
                return self.send_error(HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE)
            self.send_response(HTTPStatus.PARTIAL_CONTENT)
            self.send_header("Content-Range", f"bytes {start}-{end - 1}/{size}")
        else:
            self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(end - start))
        self.send_header("ETag", f'"{size}-{version}"')
        self.send_header("Last-Modified", formatdate(version / 1e9, usegmt=True))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Referrer-Policy", "no-referrer")
        self.end_headers()
        if self.command == "GET":
            file.seek(start)
            for offset in range(start, end, _PIECE):
                self.wfile.write(file.read(min(_PIECE, end - offset)))
            # The file has become shorter, and the browser must not wait for the rest.
            self.close_connection |= file.tell() < end


def _reachable_name(host: str) -> str:
    if host in ("", "0.0.0.0", "::"):
        return DEFAULT_HOST
    return f"[{host}]" if ":" in host else host


class Server:
    """The viewer, served from a thread until close() or the end of the program."""

    url: str

    def __init__(
        self,
        sources: dict[str, Source],
        *,
        host: str = DEFAULT_HOST,
        port: int = 0,
        parameters: dict[str, str] | None = None,
    ) -> None:
        self._listener = _Listener(sources, host, port)
        self._thread = threading.Thread(target=self._listener.serve_forever, daemon=True)
        self._thread.start()
        query = {
            "url" if role == "src" else role: f"{role}/{source.address}"
            for role, source in sources.items()
        }
        origin = f"http://{_reachable_name(host)}:{self._listener.server_port}"
        self.url = f"{origin}{self._listener.root}?{urlencode(query | (parameters or {}))}"

    def __repr__(self) -> str:
        return f"<netloupe.Server at {self.url}>"

    def announce(self, *, browse: bool) -> None:
        """Prints the address, and opens it if this machine has a browser with windows."""
        print(self.url, flush=True)
        if browse and _has_display():
            webbrowser.open(self.url)

    def wait(self) -> None:
        """Serves until Ctrl+C, and then closes."""
        print("Open this address in a browser. Ctrl+C stops the server.", file=sys.stderr)
        with contextlib.suppress(KeyboardInterrupt):
            # On Windows, Ctrl+C does not interrupt a wait that has no timeout.
            while self._thread.is_alive():
                self._thread.join(0.5)
        self.close()

    def close(self) -> None:
        self._listener.shutdown()
        self._listener.server_close()


def _has_display() -> bool:
    """Over SSH, webbrowser would take over the terminal with a browser that runs no scripts."""
    signs = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform != "linux" or any(name in os.environ for name in signs)
