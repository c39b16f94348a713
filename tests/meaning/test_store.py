from tenkyo.meaning import store


def test_the_store_is_bounded_and_keeps_what_is_in_use(monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 200_000)
    for day in range(40):
        monkeypatch.setattr(store, "_today", lambda day=day: day)
        store.remember((100 * day + n, bytes(384)) for n in range(50))
        assert store.recall([0]) == {0: bytes(384)}
    assert store.store_file().stat().st_size < 300_000
    assert (len(store.recall(range(100, 150))), len(store.recall(range(3900, 3950)))) == (0, 50)
