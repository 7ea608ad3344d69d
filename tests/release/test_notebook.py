from pathlib import Path

import nbclient
import nbformat

NOTEBOOK = Path(__file__).parents[2] / "examples/python/tour.ipynb"


def test_the_notebook_runs_and_shows_its_results(tmp_path: Path) -> None:
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    bars = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message: dict, *place: object) -> object:
            bars.append("<progress" in str(message["content"].get("data")))
            return super().process_message(message, *place)

    Client(notebook, timeout=900).execute(cwd=tmp_path)
    nbformat.write(notebook, tmp_path / NOTEBOOK.name)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.output_type == "stream"] == []
    pages = [page for output in outputs if (page := output.data.get("text/html"))]
    assert ["data:image/png" in page for page in pages] == [True, True]
    assert "from the known length" in pages[0] and "from the usual size" in pages[1]
    assert any(bars)
