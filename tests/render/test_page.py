import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import skip_without
from tieout import check
from tieout.evidence import Claim
from tieout.render.page import render_page

HOSTILE = '<script>document.title = "taken"</script> ![x](http://127.0.0.1:9/a.png)'
TEXT = f"Revenue was $416.2 billion in FY2025.\n\nNet income was $121.0 billion in FY2025.\n\n{HOSTILE}"
TABLE = "In millions\n\n| | FY2025 |\n|---|---|\n| Revenue | $416,161 |\n| Net income | $112,010 |"
SOURCES = {"<i>news</i>.md": HOSTILE, "f1.md": "Nothing here.\n\n" * 200 + TABLE}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        skip_without("Chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, tmp_path):
    """The page in a browser, which must load nothing else and report no error."""
    path = tmp_path / "check.html"
    path.write_text(render_page(check(TEXT, SOURCES), "memo.md", TEXT, SOURCES), encoding="utf-8")
    page, events = browser.new_page(), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)
    page.goto(path.as_uri())
    yield page
    page.close()
    assert events == [path.as_uri()]


def test_a_click_on_a_figure_shows_its_passage_in_its_source(page):
    page.locator("a.tied").click()
    expect(page.locator(".highlighted")).to_contain_text("416,161")
    expect(page.locator(".highlighted")).to_be_in_viewport()
    expect(page.locator(".finding:visible")).to_contain_text("f1.md")


def test_the_keyboard_reaches_a_figure_and_the_next_problem(page):
    page.locator("#document").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".finding:visible h2")).to_have_text("tied $416.2 billion")
    page.keyboard.press("n")
    expect(page.locator(":focus")).to_have_text("$121.0 billion")
    expect(page.locator(".highlighted")).to_contain_text("112,010")


def test_text_from_documents_stays_text(page):
    expect(page).to_have_title("memo.md · tie-out")
    expect(page.locator("#document")).to_contain_text("<script>")
    expect(page.locator("#tabs")).to_contain_text("<i>news</i>.md")


def test_a_formula_leads_to_its_inputs_and_a_false_statement_is_a_problem(browser):
    text = "The margin was 26.9%. Sales fell."
    inputs = {
        "a": {"passage": "F1.203", "quote": "$112,010"},
        "b": {"passage": "F1.202", "quote": "$416,161"},
    }
    proof = {"text": "26.9%", "start": 15, "basis": "computed", "formula": "a / b", "inputs": inputs}
    claim = Claim(text="Sales fell.", start=22, end=33, verdict="contradicted", reason="They <b>rose</b>.")
    report = check(text, SOURCES, proofs=[proof]).model_copy(update={"claims": (claim,)})
    page = browser.new_page()
    page.set_content(render_page(report, "memo.md", text, SOURCES))
    page.locator("a.derived").click()
    expect(page.locator(".finding:visible")).to_contain_text("Whoever supplied the proof")
    page.get_by_role("button", name="b = $416,161").click()
    expect(page.locator(".highlighted")).to_contain_text("Revenue")
    page.keyboard.press("n")
    expect(page.locator(":focus")).to_have_text("Sales fell.")
    expect(page.locator(".finding:visible")).to_contain_text("They <b>rose</b>.")
    page.close()
