"""The self-contained wheel FOODTRACK_WHEEL, in a venv of the Python FOODTRACK_WHEEL_PYTHON."""

import http.server
import json
import os
import shutil
import ssl
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

# As on a machine that has never seen this checkout or conda.
PLAIN = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("CONDA", "PYTHON", "LD_", "FOODTRACK"))
} | {"PATH": "/usr/bin:/bin"}


def run(venv: Path, program: str, *arguments: object) -> str:
    command = [venv / "bin" / program, *arguments]
    return subprocess.check_output(command, cwd=venv, env=PLAIN, text=True)


@pytest.fixture(scope="module")
def venv(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    folder = tmp_path_factory.mktemp("plain venv")
    subprocess.run(
        [os.environ["FOODTRACK_WHEEL_PYTHON"], "-m", "venv", folder], check=True
    )
    packages = [os.environ["FOODTRACK_WHEEL"], "torch", "opencv-python"]
    run(folder, "python", "-m", "pip", "install", "--quiet", "--no-compile", *packages)
    yield folder
    shutil.rmtree(folder)  # Several gigabytes.


@pytest.fixture(scope="module")
def commands_volume_ml(venv: Path) -> float:
    return json.loads(run(venv, "foodtrack", "demo", "--json", "--threads", "2"))[
        "volume_ml"
    ]


@pytest.mark.parametrize("order", ["torch,cv2,foodtrack", "foodtrack,cv2,torch"])
def test_measures_beside_torch_and_opencv(
    venv: Path, commands_volume_ml: float, order: str
) -> None:
    script = shutil.copy(Path(__file__).with_name("beside_torch.py"), venv)
    assert float(run(venv, "python", script, order)) == commands_volume_ml
    assert commands_volume_ml == pytest.approx(407.2, rel=0.05)


def test_carries_its_types_and_licences(venv: Path) -> None:
    (packages,) = venv.glob("lib/python*/site-packages")
    assert (packages / "foodtrack/py.typed").exists() and (
        packages / "foodtrack/_core.pyi"
    ).exists()
    (listing,) = packages.glob("foodtrack-*/licenses/carried/README.txt")
    assert "\nlibtorch " in listing.read_text() and "\nmkl " not in listing.read_text()
    assert (listing.parent / "libtorch/LICENSE").exists()


def test_downloads_trust_the_certificates_that_it_carries(
    venv: Path, tmp_path: Path
) -> None:
    class NotFound(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_error(404)

    request = (
        "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=127.0.0.1"
    )
    subprocess.run(
        ["openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        cwd=tmp_path,
        check=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with http.server.HTTPServer(("127.0.0.1", 0), NotFound) as hub:
        hub.socket = context.wrap_socket(hub.socket, server_side=True)
        threading.Thread(target=hub.serve_forever, daemon=True).start()

        def download() -> str:
            settings = {
                "HF_ENDPOINT": f"https://127.0.0.1:{hub.server_port}",
                "HOME": str(tmp_path),
            }
            command = [venv / "bin/foodtrack", "models", "--download"]
            return subprocess.run(
                command, env=settings, capture_output=True, text=True
            ).stderr

        assert "self-signed" in download()
        (carried,) = venv.glob("lib/python*/site-packages/foodtrack/**/cacert.pem")
        carried.write_text(carried.read_text() + (tmp_path / "cert").read_text())
        assert "HTTP 404" in download()
        hub.shutdown()
