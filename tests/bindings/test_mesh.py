import dataclasses
import io

import ball
import foodtrack as ft
import numpy as np
import pytest
import trimesh
from PIL import Image


def box() -> ft.Mesh:
    return ft.Mesh.from_trimesh(trimesh.creation.box((20, 30, 50)))


def test_repair_closes_a_hole_and_takes_the_unit() -> None:
    result = ft.repair_mesh(ft.Mesh(box().vertices, box().triangles[1:]), unit="mm")
    assert result.volume_ml == pytest.approx(30)
    assert (result.status, result.repair.method, result.repair.holes) == (
        "ok",
        "filled",
        1,
    )
    assert result.mesh.to_trimesh().is_watertight
    assert set(vars(result.repair)) == {
        field.name for field in dataclasses.fields(ft.RepairReport)
    }


def test_a_sheet_has_a_status_and_no_volume() -> None:
    result = ft.repair_mesh(ft.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]]))
    assert (result.volume_ml, result.mesh) == (None, None)
    assert result.status != "ok" and result.message


def test_files_keep_the_volume_and_the_colours() -> None:
    mesh = dataclasses.replace(box(), colors=np.tile([200, 100, 50], (8, 1)))
    mesh.write("crème.ply")
    assert ft.repair_mesh("crème.ply", unit="cm").volume_ml == pytest.approx(30000)
    assert (
        ft.Mesh.from_trimesh(ft.Mesh.read("crème.ply").to_trimesh()).colors
        == [200, 100, 50]
    ).all()
    with pytest.raises(ft.WriteError, match="absent"):
        mesh.write("absent/box.ply")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"triangles": [[0, 1, 8]]}, "uses vertex 8"),
        ({"triangles": [[0, 1, 2**32 + 2]]}, "beyond the range"),
        ({"triangles": [[0.0, 1.5, 2.0]]}, "dtype float64"),
        ({"vertices": np.zeros((8, 2))}, r"must be \(N, 3\)"),
        ({"vertices": np.full((8, 3), np.nan)}, "finite"),
        ({"colors": np.zeros((7, 3), np.uint8)}, r"must be \(8, 3\)"),
    ],
)
def test_bad_meshes_are_named(change: dict[str, object], words: str) -> None:
    with pytest.raises(ft.BadInputError, match=words):
        ft.repair_mesh(dataclasses.replace(box(), **change))


def test_the_picture_shows_opposite_sides() -> None:
    mesh = ball.mesh()
    mesh.vertices = mesh.vertices * (1, 0.8, 0.4)
    mesh.colors = np.where(mesh.vertices[:, 2:] > 0, [255, 0, 0], [0, 0, 255])
    picture = np.array(Image.open(io.BytesIO(mesh._repr_png_())))
    assert picture[0, 0, 3] == 0
    assert {picture[120, x, :3].argmax() for x in (120, 600)} == {0, 2}
