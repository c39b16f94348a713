import pytest
from tenkyo.cli import compare


def test_two_files_need_no_library(tenkyo, write, tides):
    write("a.txt", tides)
    write("b.txt", tides)
    write("c.txt", "Bumblebees nest in abandoned mouse burrows under hedges.")
    outcome = tenkyo("compare", "a.txt", "b.txt", "--format", "json")
    (pair,) = outcome.json["pairs"]
    assert (outcome.status, pair["draft"], pair["source"], pair["distance"]) == (1, "a.txt", "b.txt", 0)
    assert [(each["start"], each["end"]) for each in pair["findings"]] == [(0, len(tides))]
    outcome = tenkyo("compare", "a.txt", "c.txt")
    assert outcome.status == 0 and "a.txt and c.txt: No findings\n  Distance 2.00" in outcome.out


@pytest.mark.parametrize("workers", [0, 2])
def test_a_list_of_pairs_keeps_its_order_and_names_bad_lines(tenkyo, write, tides, monkeypatch, workers):
    monkeypatch.setattr(compare, "workers_for", lambda *_: workers)
    write("set/原稿 1.txt", tides)
    write("set/b.txt", tides)
    lines = ["b.txt\t原稿 1.txt", "", "b.txt b.txt", "原稿 1.txt\tgone.txt", '"原稿 1.txt"\tb.txt\t']
    write("set/pairs.tsv", "\r\n".join(lines).encode("utf-16"))
    outcome = tenkyo("compare", "--pairs", "set/pairs.tsv", "--format", "json")
    assert [pair["draft"] for pair in outcome.json["pairs"]] == ["set/b.txt", "set/原稿 1.txt"]
    assert outcome.status == 2 and "line 3 needs two paths" in outcome.err and "gone.txt" in outcome.err


def test_an_empty_file_is_not_called_clean(tenkyo, write, tides):
    write("a.txt", tides)
    write("empty.txt", "")
    for names in (("a.txt", "empty.txt"), ("empty.txt", "a.txt")):
        outcome = tenkyo("compare", *names)
        assert (
            outcome.status == 2
            and "empty.txt: has no prose" in outcome.err
            and "No findings" not in outcome.out
        )


@pytest.mark.parametrize("words", [[], ["a.txt"], ["a.txt", "b.txt", "--pairs", "p.tsv"]])
def test_wrong_arguments(tenkyo, words):
    with pytest.raises(SystemExit) as stop:
        tenkyo("compare", *words)
    assert stop.value.code == 2
