import dataclasses
import gc
import weakref

import ball
import foodtrack as ft
import numpy as np
import pytest


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(1).integers(0, 256, shape, np.uint8)


def frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array


def test_read_only_pixels_cross_both_ways_without_a_copy() -> None:
    image = frozen(noise(300, 400, 3))[10:250, 20:340]
    back = ft.Frame(image, 0).upright().image
    assert (back.ctypes.data, back.strides) == (image.ctypes.data, image.strides)
    assert not back.flags.writeable


def test_a_view_keeps_its_owner_alive_and_then_lets_it_go() -> None:
    image = frozen(noise(240, 320, 3))
    owner, back = weakref.ref(image), ft.Frame(image, 0).upright().image
    del image
    gc.collect()
    assert owner() is not None
    del back
    assert owner() is None


@pytest.mark.parametrize(
    "image",
    [
        noise(240, 320, 3)[..., ::-1],
        noise(240, 320, 3)[::-1],
        noise(240, 640, 3)[:, ::2],
        noise(240, 320, 4)[..., :3],
        noise(3, 240, 320).transpose(1, 2, 0),
        np.broadcast_to(noise(320, 3), (240, 320, 3)),
    ],
)
def test_any_strides_give_the_same_pixels(image: np.ndarray) -> None:
    assert np.array_equal(ft.Frame(frozen(image), 0).upright().image, image)


def test_a_camera_may_refill_its_buffer_after_a_push() -> None:
    class Keeper(ft.Segmenter, ft.Segmenter.Run):
        def start(self, target: ft.Target) -> ft.Segmenter.Run:
            return self

        def push(self, frame: ft.Frame) -> list[ft.Frame]:
            kept.append(frame.image)
            return [frame]

    kept: list[np.ndarray] = []
    buffer = np.zeros((240, 320, 3), np.uint8)
    with ball.pipeline(segmenter=Keeper()).start() as run:
        for count in range(5):
            buffer[:] = count
            run.push(ft.Frame(buffer, count))
        run.finish()
    assert [image.max() for image in kept] == [0, 1, 2, 3, 4]


def test_every_field_of_a_frame_survives_the_crossing() -> None:
    depth = ft.DepthMap(
        noise(24, 32) / 8, ball.CAMERA.resized(32, 24), noise(24, 32) / 256, "relative"
    )
    hand = ft.Hand(noise(21, 3), confidence=0.5, id=7)
    frame = ft.Frame(
        noise(240, 320, 3),
        1.5,
        camera=ball.CAMERA,
        mask=noise(240, 320) % 3,
        mask_is_interpolated=True,
        depth=depth,
        world_from_cam=ball.pose(1),
        hands=[hand],
        camera_id=2,
        index=9,
    )
    np.testing.assert_equal(
        dataclasses.asdict(frame.upright()), dataclasses.asdict(frame)
    )
    turned = dataclasses.replace(
        frame, orientation=ft.Orientation(1, mirrored=True)
    ).upright()
    assert np.array_equal(turned.mask, np.rot90(frame.mask, -1)[:, ::-1])


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        (
            {"image": np.zeros((240, 320, 3))},
            ValueError,
            "frame.image has dtype float64",
        ),
        ({"image": noise(240, 320, 4)}, ValueError, r"must be \(height, width, 3\)"),
        ({"image": None}, ValueError, "the image is 0x0"),
        ({"mask": noise(24, 32) % 2}, ValueError, "mask is 32x24"),
        ({"mask": noise(240, 320)}, ValueError, "the mask holds 255"),
        ({"time_s": "noon"}, TypeError, "frame.time_s must be a number, not str"),
        (
            {"depth": noise(240, 320)},
            TypeError,
            "frame.depth must be a foodtrack.DepthMap",
        ),
        (
            {"depth": ft.DepthMap(np.ones((240, 320), np.uint16), ball.CAMERA)},
            ValueError,
            "uint16",
        ),
        (
            {"depth": ft.DepthMap(np.ones((24, 32)), ball.CAMERA)},
            ValueError,
            "size of its camera",
        ),
        ({"world_from_cam": ball.pose(1).T}, ValueError, "transposed"),
        (
            {"hands": [ft.Hand(noise(20, 3))]},
            ValueError,
            r"hands\[0\].joints_px has shape",
        ),
    ],
)
def test_bad_frames_are_named(
    change: dict[str, object], error: type, words: str
) -> None:
    with pytest.raises(error, match=words):
        dataclasses.replace(ball.film()[0], **change).upright()


def test_camera_formats_become_rgb() -> None:
    bgra = noise(6, 8, 4)
    assert np.array_equal(ft.to_rgb(bgra, "bgra"), bgra[..., 2::-1])
    luma, chroma = (
        np.full((6, 8), 63, np.uint8),
        np.tile(np.uint8([102, 240]), (3, 4, 1)),
    )
    assert np.allclose(ft.to_rgb(luma, "nv12", chroma=chroma), [255, 0, 0], atol=2)
    with pytest.raises(ft.BadInputError, match="half the width"):
        ft.to_rgb(luma, "nv12", chroma=chroma[:2])
    with pytest.raises(ft.BadInputError, match="one of: rgb, bgr"):
        ft.to_rgb(bgra, "argb")
