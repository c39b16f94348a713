import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tenkyo.citations.figures import agree, find_figures
from tenkyo.spans import Span


def figures(text):
    return list(find_figures(text, Span(0, len(text))))


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("62.4%", 62.4, "%"),
        ("六割", 60, "%"),
        ("三割五分", 35, "%"),
        ("十二地点", 12, "地点"),
        ("二〇〇人", 200, "人"),
        ("三百二十名", 320, "人"),
        ("1万8千円", 18_000, "円"),
        ("12.9万件", 129_000, "件"),
        ("1,890,041語", 1_890_041, "語"),
        ("3.2 million people", 3_200_000, "people"),
        ("twenty-four mice", 24, "mice"),
        ("18 per cent", 18, "%"),
    ],
)
def test_value_and_unit(text, value, unit):
    assert [(figure.value, figure.unit) for figure in figures(text)] == [(pytest.approx(value), unit)]


@pytest.mark.parametrize("text", ["COVID-19", "表3と第2章", "Table 2", "一方、十分に一般的", "H2O", "数十人"])
def test_labels_and_idioms_are_not_figures(text):
    assert figures(text) == []


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        ("62%", "62.4%", True),
        ("約6割", "62.4%", True),
        ("9割弱", "89%", True),
        ("60%以上", "72%", True),
        ("about 200 people", "214 people", True),
        ("約13万件", "12.9万件", True),
        ("75%", "0.752", True),
        ("十二地点", "12地点", True),
        ("63.4%", "62.4%", False),
        ("8割", "62.4%", False),
        ("20%", "20人", False),
        ("30%未満", "45%", False),
    ],
)
def test_rounding(ours, theirs, same):
    assert agree(*figures(ours), *figures(theirs)) is same


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("019.,・〇二十百万割分% -two", max_size=30))
def test_any_figure_agrees_with_itself(text):
    assert all(agree(figure, figure) for figure in figures(text))
