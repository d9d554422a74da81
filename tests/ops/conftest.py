import pytest
from support import FIT, PROGRAM, answer, run


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The answer to FIT from one process, undisturbed."""
    folder = tmp_path_factory.mktemp("unbroken")
    run(PROGRAM, *FIT, "-o", folder)
    return answer(folder)
