import pytest


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test touches the user's own index."""
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
