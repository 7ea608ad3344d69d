"""A ball that turns before a camera, and Python stages that know the truth about it."""

import dataclasses
import functools
from collections.abc import Sequence

import foodtrack as ft
import numpy as np
import trimesh

RADIUS_M = 0.04
VOLUME_ML = 4 / 3 * np.pi * (100 * RADIUS_M) ** 3
CENTRE = np.array([0, 0, 0.22])
CAMERA = ft.Camera(320, 240, (320, 320), (159.5, 119.5))


def pose(time_s: float) -> np.ndarray:
    turn = trimesh.transformations.euler_matrix(
        0.5 * np.sin(1.5 * time_s), 1.2 * time_s, 0, "rxyz"
    )
    turn[:3, 3] = CENTRE
    return turn


@functools.cache
def _render(time_s: float) -> ft.Frame:
    y, x = np.mgrid[: CAMERA.height, : CAMERA.width]
    rays = np.dstack([(x - 159.5) / 320, (y - 119.5) / 320, np.ones(x.shape)])
    a, b = (rays**2).sum(axis=2), rays @ CENTRE
    reach = b**2 - a * (CENTRE @ CENTRE - RADIUS_M**2)
    mask = reach > 0
    depth = np.where(mask, (b - np.sqrt(np.abs(reach))) / a, 0.6)
    points = (rays[mask] * depth[mask, None] - CENTRE) @ pose(time_s)[:3, :3]
    waves = np.random.default_rng(1).normal(0, 350, (3, 24))
    image = np.full((*x.shape, 3), 60, np.uint8)
    image[mask] = (128 + 13 * np.sin(points @ waves + np.arange(24)).sum(axis=1)).clip(
        0, 255
    )[:, None]
    return ft.Frame(
        image, time_s, camera=CAMERA, mask=mask, depth=ft.DepthMap(depth, CAMERA)
    )


def film(seconds: float = 4, fps: int = 3) -> list[ft.Frame]:
    """Frames with true masks and depth."""
    return [dataclasses.replace(_render(i / fps)) for i in range(int(seconds * fps))]


def mesh() -> ft.Mesh:
    return ft.Mesh.from_trimesh(trimesh.creation.icosphere(4, RADIUS_M))


class TrueTracker(ft.PoseTracker):
    class Run(ft.PoseTracker.Run):
        def __init__(self) -> None:
            self.keyframes: list[ft.Keyframe] = []

        def push(self, frame: ft.Frame) -> None:
            self.keyframes.append(ft.Keyframe(frame, pose(frame.time_s)))

        def sights(self) -> list[tuple[float, float, float]]:
            now = self.keyframes[-1].cam_from_object[:3, :3]
            return [
                now @ keyframe.cam_from_object[2, :3] for keyframe in self.keyframes
            ]

        def finish(self) -> list[ft.Trajectory]:
            count = len(self.keyframes)
            return (
                [ft.Trajectory(self.keyframes, tracked_frames=count)] if count else []
            )

    def start(self) -> ft.PoseTracker.Run:
        return self.Run()


class TrueSurface(ft.Reconstructor):
    def reconstruct(
        self, trajectory: ft.Trajectory, depths: Sequence[object]
    ) -> ft.Surface:
        return ft.Surface(mesh(), seen_fraction=0.8, volume_sigma=0.01)


def pipeline(**stages: object) -> ft.Pipeline:
    """One that needs no network, and measures the ball in a moment."""
    cheap = {
        "hand_detector": None,
        "segmenter": None,
        "pose_tracker": TrueTracker(),
        "posed_depth": None,
        "reconstructor": TrueSurface(),
    }
    return ft.Pipeline(**cheap | stages)
