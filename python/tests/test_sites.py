import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import WriteModel


def build(generator: str, folder: Path, option: str = "") -> subprocess.CompletedProcess[str]:
    """Builds site/ from one page in a subfolder, which shows models/a.onnx."""
    (folder / "docs/guide").mkdir(parents=True, exist_ok=True)
    if generator == "sphinx":
        files = {
            "docs/conf.py": 'extensions = ["netloupe.sphinx"]',
            "docs/index.rst": "Home\n====\n\n.. toctree::\n\n   guide/index\n",
            "docs/guide/index.rst": "Guide\n=====\n\n.. netloupe:: ../../models/a.onnx\n"
            + f'   :node: a"<b\n   {option and f":{option}:"}\n',
        }
        call = ["sphinx", "--fail-on-warning", "docs", "site"]
    else:
        tag = f"<netloupe-viewer src='../../models/a.onnx' node='a\"&lt;b' {option}></netloupe-viewer>"
        files = {
            "mkdocs.yml": "site_name: Home\nplugins: [netloupe]",
            "docs/guide/index.md": f"{tag}\n\n    <netloupe-viewer src='example.onnx'>\n",
        }
        call = ["mkdocs", "build", "--strict"]
    for name, text in files.items():
        (folder / name).write_text(text)
    command = [sys.executable, "-m", *call]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("generator", ["sphinx", "mkdocs"])
def test_a_site_gets_the_models_companions_or_fails(
    generator: str, write_model: WriteModel, tmp_path: Path
) -> None:
    absent = build(generator, tmp_path)
    assert absent.returncode != 0
    assert re.search(r"guide/index\..*No such file.*a\.onnx", absent.stderr)

    write_model("models/a.onnx", "data/w.bin")
    incomplete = build(generator, tmp_path)
    assert incomplete.returncode != 0
    assert "a.onnx needs data/w.bin, which is missing" in incomplete.stderr
    assert build(generator, tmp_path, "no-weights").returncode == 0

    (tmp_path / "models/data").mkdir()
    (tmp_path / "models/data/w.bin").write_bytes(b"1234")
    assert build(generator, tmp_path).returncode == 0
    guide = tmp_path / "site/guide"
    page = (guide / "index.html").read_text()
    [model] = re.findall(r'<netloupe-viewer node="a&quot;&lt;b" src="(.*?)"', page)
    assert ((guide / model).parent / "data/w.bin").read_bytes() == b"1234"
    [script] = re.findall(r'src="([^"]*netloupe\.js)', page)
    assert (guide / script).with_name("netloupe.wasm").is_file()
