import http.client
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import netloupe
import onnx
import pytest
from conftest import WriteModel


class Client:
    def __init__(self, url: str) -> None:
        self.url = urlsplit(url)
        self.parameters = {name: texts[0] for name, texts in parse_qs(self.url.query).items()}

    def get(self, path: str, **headers: str) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection(self.url.netloc)
        connection.request("GET", path if path[:1] == "/" else self.url.path + path, None, headers)
        response = connection.getresponse()
        return response.status, response.read()


Show = Callable[..., Client]


@pytest.fixture
def show(monkeypatch: pytest.MonkeyPatch) -> Iterator[Show]:
    monkeypatch.setattr("webbrowser.open", lambda _url: True)
    servers = []

    def start(model: netloupe.Model, **options: Any) -> Client:
        servers.append(netloupe.show(model, block=False, **options))
        return Client(servers[-1].url)

    yield start
    for server in servers:
        server.close()


def test_it_serves_the_page_and_the_models_files_alone(
    show: Show, write_model: WriteModel, tmp_path: Path
) -> None:
    (tmp_path / "w.bin").write_bytes(b"1234")
    (tmp_path / "notes.txt").write_text("mine")
    model = write_model("a b.onnx")
    client = show(model)
    assert client.url.hostname == "127.0.0.1"
    assert b"<netloupe-viewer" in client.get("/")[1]
    assert client.get(client.parameters["url"]) == (200, model.read_bytes())
    assert client.get("src/w.bin", Range="bytes=1-2") == (206, b"23")
    assert client.get("src/w.bin", Range="bytes=4-")[0] == 416
    for path in ["src/notes.txt", "src/", "src/../src/notes.txt", "../_server.py"]:
        assert client.get(path)[0] == 404, path
    assert client.get("src/w.bin", Host="another.example")[0] == 403

    (tmp_path / "w.bin").unlink()
    (tmp_path / "w.bin").symlink_to(tmp_path / "notes.txt")
    assert client.get("src/w.bin")[0] == 403


@pytest.mark.parametrize("location", [".env", "../secret", "link", "alias"])
def test_a_model_cannot_name_its_way_to_a_secret(
    show: Show, write_model: WriteModel, tmp_path: Path, location: str
) -> None:
    model = write_model("m/a.onnx", location)
    for secret in ["secret", "m/.env"]:
        (tmp_path / secret).write_text("1234")
    (tmp_path / "m/link").symlink_to(tmp_path / "secret")
    (tmp_path / "m/alias").symlink_to(tmp_path / "m/.env")
    assert show(model).get(f"src/{location}")[0] == 403


def test_companions_are_found_in_hugging_faces_cache(
    show: Show, write_model: WriteModel, tmp_path: Path
) -> None:
    snapshot = tmp_path / "snapshots/main"
    snapshot.mkdir(parents=True)
    (snapshot / "model.onnx").symlink_to(write_model("blobs/1"))
    (tmp_path / "blobs/2").write_bytes(b"1234")
    (snapshot / "w.bin").symlink_to(tmp_path / "blobs/2")
    assert show(snapshot).get("src/w.bin") == (200, b"1234")


@pytest.mark.parametrize(
    ("model", "companion"),
    [
        ("a.tnnproto", "a.tnnmodel"),
        ("a.ncnn.param", "a.ncnn.bin"),
        ("a.mnn", "a.mnn.weight"),
        ("a.pte", "other.ptd"),
        ("a-00001-of-00002.gguf", "a-00002-of-00002.gguf"),
        ("a.safetensors.index.json", "shard.safetensors"),
        ("A.mlpackage/Data/x/model.mlmodel", "A.mlpackage/Data/x/weights/weight.bin"),
    ],
)
def test_each_format_has_its_companions(
    show: Show, tmp_path: Path, model: str, companion: str
) -> None:
    (tmp_path / companion).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / companion).write_bytes(b"1234")
    (tmp_path / model).write_text('{"weight_map": {"w": "shard.safetensors"}}')
    assert show(tmp_path / model).get(f"src/{companion}") == (200, b"1234")


def test_bytes_and_messages_are_served_from_memory(show: Show, write_model: WriteModel) -> None:
    content = write_model("a.onnx").read_bytes()
    client = show(content, compare=onnx.load_from_string(content), node="conv")
    assert client.get(client.parameters["url"]) == (200, content)
    assert client.get(client.parameters["compare"]) == (200, content)
    assert client.parameters["node"] == "conv"


def test_another_host_asks_for_its_token(show: Show, write_model: WriteModel) -> None:
    client = show(write_model("a.onnx"), host="localhost")
    assert re.fullmatch(r"/[\da-f]{32}/", client.url.path)
    assert client.get("src/a.onnx", Host="container")[0] == 200
    for path in ["/", "/src/a.onnx", f"/{'0' * 32}/src/a.onnx"]:
        assert client.get(path)[0] == 403, path


def test_the_command_says_what_is_wrong(write_model: WriteModel, tmp_path: Path) -> None:
    def refusal(model: Path) -> str:
        call = [sys.executable, "-m", "netloupe", str(model)]
        result = subprocess.run(call, capture_output=True, text=True, check=False)
        assert result.returncode == 1
        return result.stderr

    write_model("a.onnx")
    write_model("b.onnx")
    assert re.fullmatch(
        r"netloupe: .*No such file.*absent\.onnx'\n", refusal(tmp_path / "absent.onnx")
    )
    assert "a.onnx, b.onnx" in refusal(tmp_path)
