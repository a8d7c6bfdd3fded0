import json

import pandas as pd
import pytest

from modeling.findings import Findings, Plot, Table
from modeling.models import Run
from modeling.studies import as_json
from surveillance.training import findings

ROWS = pd.DataFrame({"x": [1, 2, 1, 2], "y": [0.5, None, -0.1, 0.3], "who": [*"bb", "<i>", "<i>"]})


def shown(rows, plot):
    (table,) = findings.shown(Run(findings=as_json(Findings("", [Table("", rows, plot=plot)]))))
    return table


@pytest.mark.parametrize("kind", ["lines", "bars", "heatmap", "linked"])
def test_labels_are_inert_and_gaps_are_null(kind):
    text = json.dumps(shown(ROWS, Plot("x", "y", "who", kind, link="x"))["chart"], allow_nan=False)
    assert "&lt;i&gt;" in text
    assert "<i>" not in text


def test_a_heatmap_keeps_the_order_of_the_table():
    (trace,) = shown(ROWS, Plot("x", "y", "who", "heatmap"))["chart"]["data"]
    assert trace["y"] == ["b", "&lt;i&gt;"]
    assert trace["z"] == [[0.5, None], [-0.1, 0.3]]


def test_a_long_table_is_drawn_whole_but_printed_in_part_and_bare_points_not_at_all():
    rows = pd.DataFrame({"x": range(1000), "y": 0, "who": ["a", "b"] * 500})
    assert len(shown(rows, Plot("x", "y", "who"))["rows"]) == findings.MOST_ROWS_SHOWN
    table = shown(rows.assign(pair=rows.x // 2), Plot("x", "y", "who", "linked", link="pair"))
    links, first, second = table["chart"]["data"]
    assert links["x"][:6] == [0, 1, None, 2, 3, None]
    assert len(first["x"]) == len(second["x"]) == 500
    assert table["rows"] == []
