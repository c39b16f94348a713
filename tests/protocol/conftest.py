import shutil
from pathlib import Path

import pytest
from protocol.lsp_client import Client

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def project(tmp_path):
    """A copy of the example, in a folder whose name needs escaping in a URI."""
    return Path(shutil.copytree(EXAMPLES, tmp_path / "卒業 論文 (1)")).resolve()


@pytest.fixture
def start(tmp_path):
    """Starts servers. Each must end cleanly, having logged nothing unless the test expects a fault."""
    clients = []

    def start(*folders, faulty=False, **options):
        clients.append((Client(folders, tmp_path / "cache", **options), faulty))
        return clients[-1][0]

    yield start
    statuses = [client.close() for client, _ in clients]
    assert [
        client.log.read_text() for client, faulty in clients if not faulty and client.log.read_text()
    ] == []
    assert set(statuses) <= {0}


@pytest.fixture
def client(start, project):
    return start(project)
