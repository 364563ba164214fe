import pytest

from qvi_audit.cli import main


@pytest.fixture(scope="session")
def report_folder(tmp_path_factory):
    """The report, written once into a folder that already holds a file."""
    path = tmp_path_factory.mktemp("report")
    (path / "mine.txt").write_text("kept")
    assert main(["report", str(path)]) == 0
    return path
