import gc
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ball
import foodtrack as ft
import pytest

Python = Callable[[str], str]


class Gate(ft.SensorDepth):
    """Holds its worker up until it is opened."""

    def __init__(self, then: Callable[[], object] = lambda: None) -> None:
        self.reached, self.open, self.then = threading.Event(), threading.Event(), then

    def estimate(self, window: list[ft.Keyframe]) -> list[ft.DepthMap | None]:
        self.reached.set()
        self.open.wait()
        self.then()
        return super().estimate(window)


def test_pushing_gives_what_measure_gives_on_any_number_of_threads() -> None:
    expected = ball.pipeline().measure(ball.film()).volume_ml
    ft.set_thread_count(1)
    with ball.pipeline().start() as run:
        coverage = [run.push(frame) or run.guidance().coverage for frame in ball.film()]
        assert run.guidance().hint
        assert run.finish().volume_ml == expected
    assert 0 < coverage[0] < coverage[-1] <= 1
    with pytest.raises(ft.BadInputError, match="finished or closed"):
        run.push(ball.film()[0])


def test_a_live_run_drops_frames_instead_of_waiting() -> None:
    gate, frame = Gate(), ball.film()[0]
    with ball.pipeline(unposed_depth=gate).start(live=True) as run:
        for _ in range(200):
            run.push(frame)
        dropped = run.guidance().frames_dropped
        gate.open.set()
        counts = run.finish().frames
    assert (counts.read, counts.dropped) == (200, dropped)
    assert dropped > 0


def test_measure_refuses_live(blank_video: Path) -> None:
    for recording in (blank_video, ball.film()):
        with pytest.raises(ft.BadInputError, match="live is for"):
            ball.pipeline().measure(recording, live=True)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_failed_run_raises_the_same_again(python: Python, threads: int) -> None:
    printed = python(f"""
        import ball, foodtrack as ft
        ft.set_thread_count({threads})
        mine, caught = KeyError("mine"), []
        class Broken(ft.SensorDepth):
            calls = 0
            def estimate(self, window):
                Broken.calls += 1
                raise mine
        run, frame = ball.pipeline(unposed_depth=Broken()).start(), ball.film()[0]
        for call in [lambda: run.push(frame)] * 200 + [run.finish]:
            try:
                call()
            except KeyError as error:
                caught.append(error)
        print(len(caught) > 2, set(caught) == {{mine}}, Broken.calls)
    """)
    assert printed == "True True 1"


def test_one_pipeline_serves_several_threads() -> None:
    pipeline = ball.pipeline()
    with ThreadPoolExecutor(4) as pool:
        volumes = set(
            pool.map(lambda _: pipeline.measure(ball.film()).volume_ml, range(8))
        )
    assert volumes == {pipeline.measure(ball.film()).volume_ml}


def test_dropping_a_busy_run_releases_its_pixels() -> None:
    gate, frame = Gate(), ball.film()[0]
    frame.image = frame.image.copy()
    frame.image.flags.writeable = False
    pixels = weakref.ref(frame.image)
    run = ball.pipeline(unposed_depth=gate).start()
    for _ in range(10):
        run.push(frame)
    gate.reached.wait()
    threading.Timer(0.1, gate.open.set).start()
    del run, frame  # This waits for a worker that needs the GIL.
    assert pixels() is None


def test_a_run_may_be_collected_on_its_own_worker() -> None:
    gate = Gate(then=gc.collect)
    run = ball.pipeline(unposed_depth=gate).start()
    run.push(ball.film()[0])
    run.cycle, stage = run, weakref.ref(gate)
    gate.reached.wait()
    opened, gone = gate.open, threading.Event()
    weakref.finalize(gate, gone.set)
    gc.disable()
    del run, gate
    opened.set()
    try:
        assert gone.wait(60) and stage() is None
    finally:
        gc.enable()


def test_ctrl_c_stops_a_measurement_and_other_threads_run_meanwhile(
    python: Python,
) -> None:
    printed = python("""
        import os, signal, threading, time, foodtrack as ft
        signal.signal(signal.SIGINT, signal.default_int_handler)
        fractions, started = [], threading.Event()
        threading.Thread(target=lambda: started.wait() and os.kill(os.getpid(), signal.SIGINT)).start()
        def note(step, fraction):
            fractions.append(fraction)
            started.set()
        try:
            ft.Pipeline(hand_detector=None, segmenter=None).measure(ft.sample_path(), progress=note)
        except KeyboardInterrupt:
            print(fractions[-1] < 0.9)
    """)
    assert printed == "True"


def test_python_ends_cleanly_with_work_in_progress(python: Python) -> None:
    printed = python("""
        import threading, time, ball, foodtrack as ft
        class Slow(ft.SensorDepth):
            def estimate(self, window):
                time.sleep(0.05)
                return super().estimate(window)
        pipeline, started = ball.pipeline(unposed_depth=Slow()), threading.Event()
        run = pipeline.start()
        for frame in ball.film():
            run.push(frame)
        def measure():
            pipeline.measure(ft.sample_path(), progress=lambda *_: started.set())
        threading.Thread(target=measure, daemon=True).start()
        print(started.wait())
    """)
    assert printed == "True"


def test_the_hosts_thread_settings_are_left_alone(
    python: Python, blank_video: Path
) -> None:
    # In a conda environment, PyTorch and OpenCV for Python are these very libraries.
    printed = python("""
        import ctypes, glob, sys
        (opencv,) = glob.glob(sys.base_prefix + "/lib/libopencv_core.so.???")
        torch, opencv = ctypes.CDLL(sys.base_prefix + "/lib/libtorch_cpu.so"), ctypes.CDLL(opencv)
        torch._ZN2at15set_num_threadsEi(3)
        opencv._ZN2cv13setNumThreadsEi(5)
        import foodtrack as ft
        ft.measure("blank.mp4", point_px=(9, 9))
        print(torch._ZN2at15get_num_threadsEv(), opencv._ZN2cv13getNumThreadsEv())
    """)
    assert printed == "3 5"
