import signal
import sys

import pytest
from tenkyo.workers import run_jobs


@pytest.mark.parametrize("count", [0, 2])
def test_results_keep_the_order_of_the_jobs(count):
    assert list(run_jobs(abs, range(0, -100, -1), count)) == list(range(100))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL")
def test_a_job_that_kills_its_process_costs_only_itself():
    # Workers ignore SIGINT.
    jobs = [signal.SIGINT, signal.SIGKILL, signal.SIGINT]
    assert list(run_jobs(signal.raise_signal, jobs, 2, lambda _: "crashed")) == [None, "crashed", None]
