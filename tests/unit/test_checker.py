from queue import Queue
from threading import Event

from tenkyo.lsp import checker


def test_a_result_is_held_back_until_the_delay_ends_and_dropped_if_typing_goes_on(monkeypatch):
    monkeypatch.setattr(checker, "HEAD_START_SECONDS", 3600)
    begun, shown, versions = Event(), Queue(), iter([1, 2])

    def check(uri, checkpoint):
        version = next(versions)
        begun.set()
        thread.wait_out_delay()
        shown.put(version)

    thread = checker.Checker(check)
    thread.first("a", delay=3600)
    assert begun.wait(60)
    thread.first("a")
    assert shown.get(timeout=60) == 2
