"""These test the installed wheel. tests/package/python.spec.ts installs it, and runs them."""

from collections.abc import Callable
from pathlib import Path

import onnx
import pytest

WriteModel = Callable[..., Path]


@pytest.fixture
def write_model(tmp_path: Path) -> WriteModel:
    """Writes an ONNX model whose one weight is in the file at `location`."""

    def write(name: str, location: str = "w.bin") -> Path:
        weight = onnx.TensorProto(name="w", dims=[1], data_type=onnx.TensorProto.FLOAT)
        weight.data_location = onnx.TensorProto.EXTERNAL
        weight.external_data.add(key="location", value=location)
        model = onnx.helper.make_model(onnx.helper.make_graph([], "main", [], [], [weight]))
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(model.SerializeToString())
        return file

    return write
