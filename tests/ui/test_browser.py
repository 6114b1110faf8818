"""The app in Chromium, on a Prefect server and a scripted model. All tests share one app and one browser."""

import re
import shutil
import threading
from contextlib import ExitStack

import docx
import pytest
from playwright.sync_api import expect, sync_playwright
from prefect.client.orchestration import get_client

from tests.conftest import skip_without
from tests.credit import stand_in
from tests.deployment.test_day import LOOPBACK_ONLY
from tests.documents.samples import lines, pdf
from tests.model_server import ModelServer, Response, prompt_of
from tests.replies import F1, F2, RIGHT, WRONG, said, sound
from tests.ui.running import DASHBOARD, running_app
from tieout.example import example_uploads
from tieout.flows.history import CHAT_FLOW, find_runs
from tieout.ui.access import Access

PATIENCE_MS = 180_000
TEASER = """# Loan teaser: {0}

Borrower: {0}

Loan amount: EUR {1} million

Tenor: 5 years

Interest rate: 5.10% fixed

Purpose: {2}
"""
MARKUP = "<img src=/x onerror=document.title='ran'><script>document.title='ran'</script> ![a](/y.png) [b](/z)"


class App:
    def __init__(self, model, out):
        self._model, self._out, self._stack = model, out, ExitStack()
        self.url = self._stack.enter_context(running_app(model.url, out))

    def restart(self):
        self.close()
        access = Access(port=int(self.url.rpartition(":")[2]))
        self._stack.enter_context(running_app(self._model.url, self._out, access))

    def close(self):
        self._stack.close()


class Tab:
    def __init__(self, page):
        self.page = page
        self.turns = page.locator(".turn:not(.live)")
        self.answer = self.turns.last

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def go(self, link):
        self.settle()
        self.page.get_by_role("link", name=link).first.click()
        self.settle()

    def settle(self):
        """A page shows its result before its script has loaded, or before the form that asked for it is free again."""
        expect(self.page.locator("form[aria-busy]")).to_have_count(0)
        self.page.wait_for_load_state()

    def open_deal(self, **files):
        for label, (name, data) in files.items():
            self.choose(label.replace("_", " "), name, data)
        self.turn(self.button("Open the deal").click)

    def choose(self, label, name, data):
        file = {
            "name": name,
            "mimeType": "text/plain",
            "buffer": data.encode() if isinstance(data, str) else data,
        }
        self.page.get_by_label(label, exact=True).set_input_files(file)

    def turn(self, act):
        before = self.turns.count()
        act()
        expect(self.turns).to_have_count(before + 1)
        self.settle()

    def proceed(self):
        self.turn(self.button("Proceed").click)

    def say(self, text):
        self.page.get_by_role("textbox", name="Message").fill(text)
        self.turn(lambda: self.page.keyboard.press("Enter"))


@pytest.fixture(scope="module")
def server():
    with ModelServer(stand_in.respond) as server:
        yield server


@pytest.fixture
def model(server):
    server.respond = stand_in.respond
    return server


@pytest.fixture
def gate():
    """A model that waits for it is slow for exactly as long as a test wants."""
    opened = threading.Event()
    yield opened
    opened.set()


@pytest.fixture(scope="module")
def app(browser, prefect_server, server, encoder_weights, tmp_path_factory):
    app = App(server, tmp_path_factory.mktemp("out"))
    yield app
    app.close()


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        skip_without("Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[LOOPBACK_ONLY])
        context = chromium.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.fixture
def new_tab(app, browser, model):
    """No page may raise an error, break the content policy, or ask for anything that is not the app's own."""
    faults = []

    def own(url):
        return re.match(rf"{app.url}/($|static/|deals|strategy)", url)

    def new_tab(path="/"):
        page = browser.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: own(request.url) or faults.append(request.url))
        page.goto(app.url + path)
        return Tab(page)

    yield new_tab
    for page in browser.pages:
        page.close()
    assert not faults


def teaser(borrower="Alder Mills Ltd", amount="12", purpose="A new grain store"):
    return "teaser.md", TEASER.format(borrower, amount, purpose)


def test_a_deal_goes_from_its_uploads_through_every_step_to_a_word_file(new_tab):
    tab = new_tab()
    page, files = tab.page, {each.role: (each.name, each.data) for each in example_uploads()[:4]}
    tab.open_deal(
        Teaser=files["teaser"],
        Guidelines=files["guidelines"],
        Procedure=files["procedure"],
        Example_pack=files["example"],
    )
    expect(page.get_by_role("region", name="Governance frameworks")).to_contain_text("own policy")
    tab.proceed()
    expect(page.get_by_role("heading", level=1)).to_have_text("Veldmark Logistics Park B.V.")
    tab.proceed()

    tab.go("Requirements")
    page.get_by_role("textbox", name="Credit rating").fill("BBB-")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Credit rating")).to_contain_text("your entries")

    tab.go("Conversation")
    tab.proceed()
    expect(tab.answer.get_by_role("row").nth(1)).to_contain_text(re.compile(r"FAIL.*65%.*70\.0%", re.S))
    tab.go("Compliance")
    tab.go("Review the limits")
    page.get_by_role("textbox", name="Loan to value").fill("72%")
    page.keyboard.press("Enter")
    expect(page.get_by_title("Out of date")).to_contain_text("Compliance")
    tab.settle()
    page.get_by_label("A limit that is missing").fill("The loan amount must not exceed EUR 90 million.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Loan amount")).to_contain_text("your corrections")
    tab.go("Conversation")
    tab.proceed()
    expect(tab.answer.get_by_role("row", name="Loan to value").first).to_contain_text("PASS")
    tab.proceed()

    tab.go("Structure")
    titles = page.get_by_role("textbox", name="Title of section")
    expect(titles.first).to_be_visible()
    for left in range(titles.count() - 1, 1, -1):
        page.locator("[name=drop]").nth(1).click()
        expect(titles).to_have_count(left)
        tab.settle()
    titles.last.fill("Our advice")
    page.locator("[name=raise]").nth(2).click()
    expect(titles.last).to_have_value("Executive summary")
    expect(titles.first).to_have_value("Our advice")

    tab.go("Conversation")
    tab.proceed()
    expect(tab.answer.locator(".exchange").first).to_contain_text("Writer → ProcessAnalyst")
    tab.proceed()
    tab.go("Drafts")
    summary = page.get_by_role("region", name="Executive summary")
    summary.get_by_text("Edit the text").click()
    summary.get_by_label("Text of").fill("The loan amount is EUR 42.0 million. Equity is EUR 77 million.")
    summary.get_by_role("button", name="Save and tie out").click()
    expect(summary.locator(".figure.unsupported")).to_have_text("EUR 77 million unverified")
    tab.settle()

    tab.button("Proceed").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the pack").click()
    assert download.value.suggested_filename == "Veldmark-Logistics-Park-B-V-pack.docx"
    words = "\n".join(paragraph.text for paragraph in docx.Document(download.value.path()).paragraphs)
    assert "Our advice" in words
    assert "Equity is EUR 77 million [unverified]" in words


def test_a_question_is_answered_and_logged_and_a_restart_loses_nothing_until_the_deal_is_deleted(
    new_tab, app, tmp_path
):
    tab = new_tab()
    page = tab.page
    tab.turn(tab.button("Load the example").click)
    tab.say("Ask ProcessAnalyst who the largest tenant is")
    expect(tab.answer).to_contain_text("Brevanta")
    tab.answer.locator(".cite").first.press("Enter")
    source = page.get_by_role("complementary", name="Source")
    expect(source.locator("mark").first).to_contain_text("Brevanta")
    expect(source.locator("mark").first).to_be_in_viewport()

    page.get_by_role("textbox", name="Message").fill("half a thought")
    app.restart()
    page.reload()
    expect(tab.answer).to_contain_text("Brevanta")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("half a thought")
    expect(source.locator("mark").first).to_contain_text("Brevanta")
    page.keyboard.press("Escape")

    expect(page.get_by_role("region", name="Agent communications")).to_contain_text("1 message")
    tab.go("View Log")
    expect(page.locator(".exchange")).to_contain_text("User → ProcessAnalyst")
    link = page.get_by_role("link", name="Run in Prefect").get_attribute("href")
    tags = {"all_": [f"deal-{page.url.split('/')[-2]}"]}
    with get_client(sync_client=True) as client:
        assert (
            client.read_flow_run(link.removeprefix(f"{DASHBOARD}/runs/flow-run/")).name
            == "User → ProcessAnalyst"
        )
        assert list(find_runs(client, (CHAT_FLOW,), tags=tags))
        tab.button("Delete the deal").click()
        tab.button("Delete for good").click()
        expect(tab.button("Load the example")).to_be_visible()
        assert not list(find_runs(client, (CHAT_FLOW,), tags=tags))
    assert not list((tmp_path / "home/deals").iterdir())


def test_a_slow_deal_holds_up_no_other_and_can_be_cancelled(new_tab, model, gate):
    model.respond = lambda body: ("Alder" in prompt_of(body) and gate.wait(), stand_in.respond(body))[1]
    slow, quick = new_tab(), new_tab()
    slow.open_deal(Teaser=teaser())
    quick.open_deal(Teaser=teaser("Birch Cold Stores Ltd", "34"))
    slow.button("Proceed").click()
    expect(slow.page.get_by_role("list", name="Thinking")).to_contain_text("Running ProcessAnalyst")
    slow.page.reload()
    quick.proceed()
    expect(quick.answer).to_contain_text("EUR 34 million")
    expect(quick.page.get_by_role("main")).not_to_contain_text("Alder")

    slow.turn(slow.button("Cancel").click)
    expect(slow.answer).to_contain_text("Cancelled")
    expect(slow.page.get_by_role("main")).not_to_contain_text("Birch")


def test_a_failed_call_is_retried_and_a_figure_opens_its_printed_page(new_tab, model):
    tab = new_tab()
    terms = [line.lstrip("# ") for line in teaser()[1].splitlines()]
    tab.open_deal(Teaser=("teaser.pdf", pdf(lines("Strictly confidential"), lines(*terms))))
    model.respond = lambda body: Response("Overloaded", status=503)
    tab.proceed()
    expect(tab.answer).to_contain_text("Failed")
    model.respond = stand_in.respond
    tab.turn(tab.button("Retry").click)

    with tab.page.expect_response(re.compile("view=picture")) as picture:
        tab.answer.get_by_role("link", name="EUR 12 million").first.click()
    assert picture.value.body().startswith(b"\x89PNG")
    source = tab.page.get_by_role("complementary", name="Source")
    expect(source).to_contain_text("Page 2 of 2")
    expect(source.locator(".printed rect").first).to_be_in_viewport()
    tab.button("Enlarge the page").click()
    expect(tab.button("Enlarge the page")).to_have_attribute("aria-pressed", "true")
    source.get_by_role("link", name="Text").click()
    expect(source.locator("mark").first).to_contain_text("EUR 12 million")


def test_markup_in_a_teaser_its_name_and_a_reply_stays_text(new_tab, model):
    model.respond = lambda body: (
        f"Error {MARKUP}" if stand_in.kind_of(body) == "answer" else stand_in.respond(body)
    )
    tab = new_tab()
    page = tab.page
    tab.open_deal(Teaser=("../<img src=x>.md", teaser("<i>Alder</i> Ltd", purpose=f"A store {MARKUP}")[1]))
    tab.proceed()
    expect(tab.answer).to_contain_text("<script>")
    tab.say(f"Ask ProcessAnalyst what the store is for {MARKUP}")
    page.get_by_role("region", name="Files").get_by_role("link", name="<img src=x>.md").click()
    expect(page.get_by_role("document", name="<img src=x>.md")).to_contain_text("<script>")
    expect(page.locator(":is(#main, #pane) :is(img, script, i, a[href='/z'])")).to_have_count(0)
    assert page.title() != "ran"


def test_a_refusal_says_why_and_keeps_what_was_typed(new_tab):
    tab = new_tab()
    tab.open_deal(Teaser=teaser())
    message = tab.page.get_by_role("textbox", name="Message")
    message.fill("Here are the accounts")
    tab.choose("Attach files", "accounts.csv", "x" * 2_000)
    # Handing the browser 100 MiB would take longer than all else here.
    tab.page.evaluate("document.body.dataset.mostBytes = 1000")
    message.press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("past the upload limit of 100 MiB")
    expect(message).to_have_value("Here are the accounts")


def test_a_run_is_started_watched_read_and_questioned(new_tab, model, gate):
    model.respond = lambda body: ("Growth Hacker" in prompt_of(body) and gate.wait(), sound(body))[1]
    tab = new_tab("/strategy")
    page = tab.page
    page.get_by_label("Ticker").fill("kstl")
    tab.choose("Financial brief", "f1.md", F1)
    tab.choose("Trend brief", "f2.md", F2)
    tab.button("Start the run").click()
    expect(page.locator("#progress")).to_contain_text("Growth Hacker")
    page.reload()
    page.locator("#progress").get_by_text("Market Contrarian's high move").click()
    expect(page.locator("#progress [open]")).to_contain_text("Checked")
    expect(page.locator("#progress [open]").get_by_text("Revenue was $840 million")).to_be_visible()
    gate.set()
    expect(page.get_by_role("main")).to_contain_text("15 of 15 moves")

    page.get_by_role("table").get_by_role("link", name="Market Contrarian's high move").click()
    expect(page.locator("#m12")).to_be_visible()
    tab.settle()
    page.locator("#m12").get_by_role("link", name="$840 million").click()
    expect(page.locator("#source mark")).to_contain_text("Revenue was $840 million")

    model.respond = lambda body: said(f"{RIGHT} {WRONG}")
    page.locator("#m12").get_by_role("link", name="Ask about this move").click()
    page.get_by_role("textbox", name="Question").fill("How large is revenue?")
    tab.settle()
    tab.turn(tab.button("Ask").click)
    page.reload()
    expect(tab.answer).to_contain_text("Market Contrarian")
    tab.answer.get_by_role("link", name="$480 million unverified").click()
    expect(page.locator("#source .note")).to_contain_text("$840 million")


def test_a_save_over_a_colleagues_rewrite_is_refused_and_either_text_can_be_had(new_tab):
    hers = new_tab()
    hers.open_deal(Teaser=teaser())
    hers.say("Draft the next section")
    hers.go("Drafts")
    his = new_tab(f"/deals/{hers.page.url.split('/')[-2]}/drafts")
    sections = [tab.page.get_by_role("region", name="Executive summary") for tab in (hers, his)]
    for section, text in zip(sections, ("Her words.", "His words."), strict=True):
        section.get_by_text("Edit the text").click()
        section.get_by_label("Text of").fill(text)
    hers.button("Save and tie out").click()
    expect(sections[1].locator(".text").first).to_contain_text("Her words.")

    his.button("Save and tie out").click()

    expect(his.page.locator("#alert")).to_contain_text("has changed since you began")
    expect(sections[1].get_by_label("Text of")).to_have_value("His words.")
    expect(sections[0].locator("summary", has_text="Other versions")).to_contain_text("2")
    sections[0].get_by_text("Other versions").click()
    hers.button("Restore").first.click()
    expect(sections[0].locator(".text").first).to_contain_text("His words.")
    hers.settle()
    hers.button("Undo").click()
    expect(sections[0].locator(".text").first).to_contain_text("Her words.")
