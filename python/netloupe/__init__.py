"""A viewer for neural-network models: netloupe.show("model.onnx")."""

from ._api import compare, show
from ._models import Model
from ._server import Server

__all__ = ["Model", "Server", "compare", "show"]
