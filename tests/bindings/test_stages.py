import dataclasses
import gc
import itertools
from collections.abc import Sequence

import ball
import foodtrack as ft
import numpy as np
import pytest


def test_the_geometric_stages_measure_when_called_one_by_one() -> None:
    run = ft.DefaultPoseTracker().start()
    for index, frame in enumerate(ball.film(fps=12)):
        frame.index = index
        (frame.depth,) = ft.SensorDepth().estimate([ft.Keyframe(frame)])
        run.push(frame)
    (trajectory,) = run.finish()
    with pytest.raises(ft.BadInputError, match="finished"):
        run.finish()
    assert trajectory.points[0].sightings[0].keyframe < len(trajectory.keyframes)
    depths = ft.StereoDepth().estimate(trajectory.keyframes)
    assert {depth.unit for depth in depths if depth} == {"tracker"}
    surface = ft.DefaultReconstructor().reconstruct(trajectory, depths)
    solid = ft.repair_mesh(surface.mesh)
    scale = ft.DefaultScaler().estimate(trajectory, solid.mesh)
    assert scale.source == "sensor_depth"
    whole = ft.Pipeline(hand_detector=None, segmenter=None).measure(ball.film(fps=12))
    assert solid.volume_ml * scale.meters_per_unit**3 == pytest.approx(
        whole.volume_ml, rel=0.05
    )


def test_the_networks_can_be_called_alone() -> None:
    frames = list(itertools.islice(ft.Recording(ft.sample_path()), 2))
    assert ft.DefaultHandDetector().start().push(frames[0])[0].joints_px.shape == (
        21,
        3,
    )

    frames = ball.film(seconds=1)
    with pytest.raises(TypeError, match="allow_bf16 must be True or False"):
        ft.DefaultSegmenter(ft.ModelOptions(allow_bf16="no"))
    segmenter = ft.DefaultSegmenter(ft.ModelOptions(allow_bf16=False))
    run = segmenter.start(ft.Target(box_px=(95, 55, 225, 185)))
    masked = run.push(dataclasses.replace(frames[0], mask=None)) + run.finish()
    assert ((masked[0].mask == ft.Label.FOOD) == frames[0].mask).mean() > 0.97
    result = ball.pipeline(segmenter=segmenter).measure(frames[:1])
    assert list(result.provenance.weights) == ["facebook/sam2.1-hiera-tiny"]


def test_every_stage_can_be_written_in_python() -> None:
    seen: dict[str, object] = {}

    class Hands(ft.HandDetector, ft.HandDetector.Run):
        def start(self) -> ft.HandDetector.Run:
            return self

        def push(self, frame: ft.Frame) -> list[ft.Hand]:
            return [ft.Hand(np.full((21, 3), 100), id=5)]

    class LateMasks(ft.Segmenter, ft.Segmenter.Run):
        def start(self, target: ft.Target) -> ft.Segmenter.Run:
            seen["target"], self.held = target, []
            return self

        def push(self, frame: ft.Frame) -> list[ft.Frame]:
            frame.mask = ball.film()[frame.index].mask
            self.held.append(frame)
            return []

        def finish(self) -> list[ft.Frame]:
            return self.held

    class Double(ft.SuperResolver, ft.SuperResolver.Run):
        def start(self) -> ft.SuperResolver.Run:
            return self

        def push(self, frame: ft.Frame) -> list[ft.Frame]:
            return [frame.with_image(frame.image.repeat(2, axis=0).repeat(2, axis=1))]

    class Flat(ft.DepthEstimator):
        def estimate(self, window: Sequence[ft.Keyframe]) -> list[ft.DepthMap]:
            return [
                ft.DepthMap(np.full(k.frame.mask.shape, 7.0), k.frame.camera)
                for k in window
            ]

    class Watcher(ball.TrueSurface):
        def reconstruct(
            self, trajectory: ft.Trajectory, depths: Sequence[ft.DepthMap]
        ) -> ft.Surface:
            last = trajectory.keyframes[-1].frame
            seen["data"] = (
                last.hands[0].id,
                last.camera.focal_px,
                last.depth.depth.max(),
                len(depths),
            )
            return super().reconstruct(trajectory, depths)

    class Twice(ft.DefaultScaler):
        def estimate(self, *arguments: object) -> ft.Scale:
            scale = super().estimate(*arguments).evidence[0]
            return ft.fuse_scale(
                [ft.ScaleEvidence("mine", 2 * scale.meters_per_unit, 0.01)]
            )

    pipeline = ball.pipeline(
        hand_detector=Hands(),
        segmenter=LateMasks(),
        super_resolver=Double(),
        unposed_depth=Flat(),
        posed_depth=Flat(),
        reconstructor=Watcher(),
        scaler=Twice(),
    )
    gc.collect()
    images = (
        ft.Frame(frame.image, frame.time_s, camera=frame.camera)
        for frame in ball.film()
    )
    result = pipeline.measure(images, length_mm=80, point_px=(160, 120))
    assert seen == {
        "target": ft.Target(point_px=(160, 120)),
        "data": (5, (640, 640), 7, 12),
    }
    assert result.scale.source == "mine"
    assert result.volume_ml == pytest.approx(8 * ball.VOLUME_ML, rel=0.04)


def test_a_workers_exception_arrives_unchanged() -> None:
    class Broken(ft.SensorDepth):
        def estimate(self, window: object) -> None:
            raise mine

    mine = KeyError("mine")
    with pytest.raises(KeyError) as caught:
        ball.pipeline(unposed_depth=Broken()).measure(ball.film())
    assert caught.value is mine
    assert caught.traceback[-1].name == "estimate"


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (None, TypeError, r"Wrong.estimate\(\) must be a list, not None"),
        (
            [np.ones((4, 4))],
            TypeError,
            r"estimate\(\)\[0\] must be a foodtrack.DepthMap",
        ),
        ([None], ValueError, "1 .*12"),
    ],
)
def test_a_wrong_answer_is_named(answer: object, error: type, words: str) -> None:
    class Wrong(ft.DepthEstimator):
        def estimate(self, window: object) -> object:
            return answer

    pipeline = ball.pipeline(
        posed_depth=Wrong(), reconstructor=ft.DefaultReconstructor()
    )
    with pytest.raises(error, match=words):
        pipeline.measure(ball.film())


def test_stages_refuse_what_they_cannot_use() -> None:
    frame = ball.film()[0]
    stray = ft.SurfacePoint((0, 0, 0), [ft.Sighting(3, (1, 1))])
    for trajectory, words in [
        (ft.Trajectory([ft.Keyframe(frame)]), "without a pose"),
        (
            ft.Trajectory(
                [ft.Keyframe(dataclasses.replace(frame, mask=None), ball.pose(0))]
            ),
            "no mask",
        ),
        (ft.Trajectory([ft.Keyframe(frame, ball.pose(0))], [stray]), "keyframe 3"),
    ]:
        with pytest.raises(ft.BadInputError, match=words):
            ft.DefaultReconstructor().reconstruct(trajectory)
    with pytest.raises(TypeError, match=r"an instance of foodtrack\.Scaler"):
        ball.pipeline(scaler=ft.DefaultScaler)
    with pytest.raises(ft.BadInputError, match="needs a pose_tracker"):
        ball.pipeline(pose_tracker=None)
