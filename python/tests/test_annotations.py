import numpy
import pandas
import pytest
from netloupe._annotations import to_json
from netloupe._models import load
from netloupe._widget import Viewer


def test_a_column_gives_its_name_and_leaves_out_its_gaps() -> None:
    table = pandas.DataFrame({"name": ["a", "b"], "ms": [1.5, None]}).set_index("name")
    expected = {"nodes": {"a": {"value": 1.5}}, "title": "ms"}
    assert to_json(table["ms"]) == expected
    assert to_json(table["ms"].convert_dtypes()) == expected
    with pytest.raises(TypeError, match="one column"):
        to_json(table)


def test_a_dictionary_holds_numbers_notes_or_both() -> None:
    given = {"a": numpy.int8(2), "b": "slow", "c": {"value": numpy.float32(1), "color": "red"}}
    nodes = {"a": {"value": 2}, "b": {"note": "slow"}, "c": {"value": 1, "color": "red"}}
    assert to_json(given) == {"nodes": nodes, "title": ""}
    with pytest.raises(ValueError, match="colour"):
        to_json({"a": {"colour": "red"}})


def test_a_widget_takes_new_ones_and_refuses_wrong_ones() -> None:
    viewer = Viewer({"src": load(b"")}, annotations=pandas.Series({"a": 1, "b": 2}))
    viewer.annotations = pandas.Series({"c": 3})
    with pytest.raises(TypeError, match="not a number"):
        viewer.annotations = {"a": [1]}
    assert viewer.get_state()["annotations"]["nodes"] == {"c": {"value": 3}}
    assert viewer.selection is None
