import pytest
from reliability.libraries import write_sources


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path.resolve() / "cache"


@pytest.fixture
def root(tmp_path):
    """A library of twelve made-up sources."""
    folder = tmp_path.resolve() / "参考 文献"
    write_sources(folder, range(12))
    return folder
