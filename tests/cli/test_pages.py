"""The HTML reports, in Chromium where it is installed."""

import shutil
from pathlib import Path

import pytest

MARKUP = '<script>document.title=7</script><img src="x.png"> {{ 6*7 }} &amp;'


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tenkyo):
    """Opens a command's report, and checks what holds for every page."""
    context = browser.new_context(viewport={"width": 400, "height": 800}, offline=True)

    def show(*words):
        tenkyo(*words, "-o", "report.html")
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(Path("report.html").resolve().as_uri())
        assert len(requests) == 1 and page.locator("script, img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        dead = (
            "[...document.querySelectorAll('a')].filter(a => !document.querySelector(a.getAttribute('href')))"
        )
        assert page.evaluate(f"{dead}.length") == 0
        return page

    yield show
    context.close()


def test_a_draft_with_its_shares_passages_and_citations(show, write, tides):
    write("references/tides.txt", tides)
    write("references/scan.pdf", b"not a PDF")
    write("works.bib", "@book{port, title={Tides}}")
    write("draft.md", f"# Port\n\n{tides}\n\nOtters returned after the tannery closed [@nobody].\n")
    page = show("check", "draft.md", "--bib", "works.bib")
    assert "scan.pdf" in page.inner_text(".unchecked")
    letters = len(tides.replace(" ", ""))
    share = letters / (letters + len("PortOttersreturnedafterthetanneryclosed."))
    assert page.inner_text(".total b") == f"{share:.0%}" and "Not cited" in page.inner_text(".overview")
    page.click(".text .match")
    assert page.locator(".card:target .columns p").all_inner_texts() == [tides, tides]
    page.click(".text .cite")
    assert "nobody is not in the bibliography" in page.inner_text(".card:target")
    assert page.pdf().startswith(b"%PDF")


def test_a_comparison_in_japanese(show, copied):
    page = show("compare", "draft.md", "references/tides.txt", "--language", "ja")
    assert page.get_attribute("html", "lang") == "ja" and "同じ表現" in page.inner_text(".card h4")


def test_a_class_whose_text_stays_text(show, essays, write, rewrite):
    write("class/a&b {{ 6 }}.txt", f"{rewrite}\n\n{MARKUP}")
    page = show("cohort", "class")
    assert page.locator("svg circle").count() == 1 and "a&b {{ 6 }}.txt" in page.inner_text(".groups")
    page.click("svg a")
    page.click(".pair:target summary")
    assert MARKUP in page.inner_text("details")
