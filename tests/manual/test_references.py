"""What the manual points to exists, and what is public is in the manual."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.manual.not_run import parser_of
from tests.manual.pages import PAGES, ROOT, tokens
from tests.release.test_surface import SURFACE
from tieout.cli.arguments import COMMANDS

# The benchmarks have flags and variables of their own.
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES if page.name != "benchmarks.md")


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    addresses = (
        urlsplit(address) for each in inline if (address := each.attrGet("href") or each.attrGet("src"))
    )
    return [address for address in addresses if not address.scheme]


def anchors(page):
    """As GitHub makes them."""
    found = tokens(page)
    titles = (found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_resolve(page):
    def resolves(link):
        target = page.parent / unquote(link.path) if link.path else page
        return target.exists() and (not link.fragment or link.fragment in anchors(target))

    assert [link.geturl() for link in links(page) if not resolves(link)] == []


def test_the_readme_leads_to_every_page():
    listed = {ROOT / link.path for link in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) <= listed


def test_the_manual_names_every_command_and_flag_and_no_other():
    flags = {
        flag for command in COMMANDS for flag in re.findall(r"--[\w-]+", parser_of(command).format_usage())
    }
    ours = re.sub(r"^prefect .*", "", MANUAL, flags=re.MULTILINE)
    assert set(re.findall(r"(?<![\w-])--[a-z][\w-]+", ours)) - {"--help"} == flags
    assert set(re.findall(r"(?:`|^)tieout (\w+)(?=`| [-A-Z\"]| \S*\.\w)", MANUAL, re.MULTILINE)) == set(
        COMMANDS
    )


def test_the_manual_names_every_variable_and_no_other():
    assert set(re.findall(r"TIEOUT_[A-Z0-9_]+", MANUAL)) == set(SURFACE["variables"].split())


@pytest.mark.parametrize("command", SURFACE["json"])
def test_the_formats_page_names_each_field_that_a_command_prints_at_the_top(command):
    page = (ROOT / "docs/formats.md").read_text("utf-8")
    assert [field for field in SURFACE["json"][command]["."] if f"`{field}`" not in page] == []


def test_the_move_that_the_readme_quotes_is_in_the_example():
    quoted = " ".join(re.findall(r"^> (.+)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE))
    move = (ROOT / f"examples/AAPL/output/{re.search(r'm[0-9]+', quoted)[0]}.md").read_text("utf-8")
    assert [part for part in re.split(r"\*\*|\[…]", quoted) if part.strip() not in move] == []
