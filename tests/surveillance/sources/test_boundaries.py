import json

import numpy as np
import pytest
import shapely

from surveillance.sources import actions, boundaries
from surveillance.sources.datasets import exports
from surveillance.sources.exporting import csv_parts


def geojson(*areas):
    features = [
        {"type": "Feature", "properties": named, "geometry": shape and shape.__geo_interface__}
        for named, shape in areas
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


WEST = ({"NAME": "West"}, shapely.box(-75, 40, -74, 41))
EAST = ({"NAME": "East"}, shapely.box(-74, 40, -73, 41))


def test_points_get_the_smallest_boundary_around_them(load):
    island = ({"NAME": "West"}, shapely.box(-80, 40, -79, 41))
    enclave = ({"NAME": "Enclave"}, shapely.box(-74.6, 40.4, -74.4, 40.6))
    batch = load(geojson(enclave, WEST, EAST, island, ({"NAME": "Lost"}, None)), "wards.geojson")
    assert [(each["line"], each["cause"]) for each in batch.report["problems"]] == [
        (5, "not a closed area")
    ]
    assert boundaries.sets() == ["wards"]
    found = boundaries.containing(
        "wards", [40.1, 40.5, 40.5, 40.5, 10, np.nan], [-74.9, -73.5, -79.5, -74.5, 10, np.nan]
    )
    assert list(found) == ["West", "East", "West", "Enclave", "", ""]
    assert list(boundaries.containing("other", [40.1], [-74.9])) == [""]


def test_a_file_replaces_its_set_and_can_be_undone(load, people):
    load(geojson(WEST, EAST), "wards.geojson")
    assert load(geojson(WEST, EAST), "wards.geojson").report["unchanged"] == 2
    batch = load(geojson(({"name": "All"}, shapely.box(-75, 40, -73, 41))), source="wards")
    assert list(boundaries.outlines("wards")) == ["All"]
    actions.undo(batch, by=people["admin"])
    assert list(boundaries.outlines("wards")) == ["East", "West"]


def test_the_property_that_names_the_areas_is_asked_for(load):
    text = geojson(({"statcode": "PV26", "statnaam": "Utrecht"}, shapely.box(5, 52, 6, 53)))
    assert list(load(text).question["choices"]) == ["statcode", "statnaam"]
    load(text, "provinces.json", named_by="statnaam")
    assert list(boundaries.outlines("provinces")) == ["Utrecht"]


def test_metres_are_refused(load):
    batch = load(geojson(({"name": "A"}, shapely.box(120_000, 450_000, 130_000, 460_000))))
    assert "WGS 84" in batch.error


@pytest.mark.parametrize(
    "shape",
    [
        shapely.Point(-74, 40).buffer(0.1, quad_segs=2000),  # too long for one cell
        shapely.Polygon([(0, 0), (1, 1.3), (1.1, 0), (0, 1)]),  # it crosses itself
    ],
    ids=["long", "invalid"],
)
def test_an_export_reads_back_unchanged(load, shape):
    load(geojson(({"name": "=A"}, shape), WEST), "wards.geojson")
    batch = load(b"".join(csv_parts(exports["boundaries"].frames(""))).decode())
    assert not batch.error
    report = batch.report
    assert (report["new"], report["changed"], report["unchanged"]) == (0, 0, 2)


def test_the_flu_map_draws_places_on_the_set_that_names_them(load, browse):
    load(
        "location,week_ending,ili_percent\nwest,2020-01-04,2\nÉast,2020-01-04,3\nNorth,2020-01-04,1"
    )
    assert "load GeoJSON boundaries" in browse("admin").get("/flu/").text
    load(geojson(WEST), "other.geojson")
    load(geojson(WEST, EAST), "wards.geojson")
    page = browse("admin").get("/flu/")
    drawn = page.context["map"]["features"]
    assert sorted(each["properties"]["label"].split(":")[0] for each in drawn) == ["west", "Éast"]
    assert "“wards” have no area named North" in page.text


def test_a_map_with_no_readable_geometry_says_so(load):
    assert "No feature has a geometry" in load(geojson(WEST).replace("-75.0", '"-75"')).error
