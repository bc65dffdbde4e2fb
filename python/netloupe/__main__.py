"""python -m netloupe MODEL [OTHER]: serves the viewer, and prints its address."""

import argparse
import sys
from importlib.metadata import version

from ._models import load
from ._server import DEFAULT_HOST, Server


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m netloupe", description="Show a model in the browser, or compare two."
    )
    parser.add_argument("model", help="a model's file, or a folder or an archive that holds it")
    parser.add_argument("other", nargs="?", help="a second model, to compare the first with")
    parser.add_argument("--entry", help="which model, where a folder or an archive holds several")
    parser.add_argument(
        "--host",
        default=DEFAULT_HOST,
        help="listen there, not on %(default)s; the link then holds a secret token",
    )
    parser.add_argument("--port", type=port, default=0, help="by default, any free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--version", action="version", version=version("netloupe"))
    call = parser.parse_args()

    try:
        models = {"src": load(call.model, call.entry)}
        if call.other:
            models["compare"] = load(call.other, call.entry)
        server = Server(models, host=call.host, port=call.port)
    except (OSError, ValueError) as error:
        sys.exit(f"netloupe: {error}")
    server.announce(browse=not call.no_browser)
    server.wait()


if __name__ == "__main__":
    main()
