"""Follows docs/guides/documentation.md word for word."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import WriteModel

GUIDE = Path(__file__).parents[2] / "docs/guides/documentation.md"


@pytest.mark.parametrize("generator", ["MkDocs", "Sphinx"])
def test_the_recipe_builds_a_page_with_its_model(
    generator: str, write_model: WriteModel, tmp_path: Path
) -> None:
    model = write_model("models/model.onnx")
    (tmp_path / "models/w.bin").write_bytes(b"1234")
    (tmp_path / "docs").mkdir()
    recipe = GUIDE.read_text().split(f"## With {generator}\n")[1].split("\n## ")[0]
    for name, text in re.findall(r"in `(\S+)`:\n\n```\w+\n(.*?)```", recipe, re.DOTALL):
        (tmp_path / name).write_text(text)
    [commands] = re.findall(r"```sh\n(.*?)```", recipe, re.DOTALL)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(commands, shell=True, check=True, cwd=tmp_path, env=os.environ | {"PATH": path})

    page = (tmp_path / "site/index.html").read_text()
    [address] = re.findall(r'<netloupe-viewer[^>]* src="(.*?)"', page)
    assert (tmp_path / "site" / address).read_bytes() == model.read_bytes()
