import shutil
from pathlib import Path

import pytest
from tenkyo.meaning.models import Models
from tenkyo.meaning.worker import missing_extra

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def shared_models():
    if missing_extra():
        pytest.skip("needs the extra tenkyo[meaning]")
    models = Models()
    yield models
    models.runner.stop()


@pytest.fixture
def models(shared_models):
    """The real models, in one worker for all the tests."""
    fresh = Models()
    fresh.runner = shared_models.runner
    return fresh


@pytest.fixture
def project(tmp_path):
    return Path(shutil.copytree(EXAMPLES, tmp_path / "project")).resolve()
