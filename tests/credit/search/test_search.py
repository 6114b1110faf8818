import os
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.credit.search.conftest import SHIPPING
from tieout.credit.papers import Paper
from tieout.credit.search import Rulebook
from tieout.credit.search.chunks import LENGTH, chunks_of
from tieout.credit.search.index import prune_index
from tieout.credit.search.words import stems
from tieout.settings import home


def book(notify=None, **texts):
    return Rulebook([Paper(name=name, role="guidelines", text=text) for name, text in texts.items()], notify)


def test_a_chunk_keeps_to_one_section_and_one_page():
    assert [(chunk.section, chunk.page, chunk.text[:9]) for chunk in chunks_of(SHIPPING)] == [
        ("4.1 Limits", 1, "The loan-"),
        ("4.2 Insurance", 1, "Every ves"),
        ("4.2 Insurance", 2, "The cover"),
        ("5. Staff", 2, "Employees"),
    ]


def test_every_piece_of_a_long_table_has_its_headers():
    rows = "".join(f"| Product number {number} | {number}% |\n" for number in range(80))
    chunks = chunks_of(f"| Product | Maximum LTV |\n|---|---|\n{rows}")
    assert len(chunks) > 1
    assert all(chunk.text.startswith("Product | Maximum LTV") for chunk in chunks)


LINES = [
    "# Title",
    "## 2.1 Part",
    "**Bold:**",
    "NO CASINO LOANS",
    "- an item",
    "12. A clause.",
    "",
    "\f",
    "word " * 150,
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_no_word_is_lost_to_search_and_no_chunk_is_too_long(lines):
    text = "\n\n".join(lines)
    chunks = chunks_of(text)
    body = {stem for line in lines if not line.startswith(("#", "**", "NO")) for stem in stems(line)}
    assert body <= {stem for chunk in chunks for stem in stems(chunk.searched)}
    assert all(0 < chunk.end - chunk.start <= LENGTH for chunk in chunks)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("max LTVs", "Maximum loan-to-value"),
        ("DSCR", "debt service coverage"),
        ("amortization¹⁴", "amortisation"),
        ("ﬁnan\u00adcing of a café", "finance cafe"),
    ],
)
def test_two_ways_to_write_a_thing_are_searched_alike(one, other):
    assert stems(one) == stems(other)


def test_a_passage_is_found_by_its_meaning_or_its_words(encoder_weights):
    rules = book(policy=SHIPPING)
    assert rules.search("Can bankers take gifts?")[0].section == "5. Staff"
    best, *others = rules.search("shipping LTV")
    assert (best.source, best.section, best.page) == ("policy", "4.1 Limits", 1)
    assert SHIPPING[best.start : best.end] == best.text
    assert all(0 < other.score < best.score <= 1 for other in others)
    assert rules.search("xylophone quartet") == []


def test_without_the_encoder_search_is_by_keyword_and_says_so_once(no_encoder):
    notices = []
    rules = book(notices.append, policy=SHIPPING)
    assert [rules.search("insuring vessels")[0].section for _ in range(2)] == ["4.2 Insurance"] * 2
    assert sum("keyword alone" in notice for notice in notices) == 1


@pytest.mark.parametrize("query", ['"NEAR(a b)" OR *', "the", "\ud800", " ", "贷款", "x" * 5000])
def test_any_query_is_only_words(encoder_weights, query):
    assert len(book(policy=SHIPPING, blank="---").search(query, top=2)) <= 2


def test_a_rule_that_looks_like_a_heading_is_found(no_encoder):
    rules = book(policy="NO LENDING TO CASINOS\n\nOTHER RULES\n\nFees are paid at closing.")
    assert rules.search("casino")[0].text == "NO LENDING TO CASINOS"


def test_commentary_and_contents_rank_below_the_rule(no_encoder):
    text = (
        "# Contents\n\nValuers rotate\n\n# Accompanying documents\n\nValuers rotate.\n\n"
        "# 7. Environmental impact assessment\n\nValuers must rotate every third year."
    )
    assert [hit.standing for hit in book(eba=text).search("valuers rotate")] == [
        "rules",
        "commentary",
        "contents",
    ]


def test_only_what_is_new_or_changed_is_indexed(encoder_weights):
    notices = []
    first = book(notices.append, a="Ships need insurance.", b="Hotels need a manager.", c="Farms need water.")
    assert not any(home().iterdir())
    first.search("ships")
    later = book(
        notices.append, a="Ships need insurance.", b="Hotels need a brand.", d="Mines need a permit."
    )
    assert {hit.text.split()[-1] for hit in later.search("need")} == {"insurance.", "brand.", "permit."}
    assert [notice.split()[1] for notice in notices] == ["a", "b", "c", "b", "d"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-3], lambda data: data[:-1] + b"\xff"]
)
def test_a_damaged_index_is_built_again(encoder_weights, damage):
    before = book(policy=SHIPPING).search("war")
    entries = {path: path.read_bytes() for path in home().rglob("*") if path.is_file()}
    for path, data in entries.items():
        path.write_bytes(damage(data))
    assert book(policy=SHIPPING).search("war") == before
    assert {path: path.read_bytes() for path in entries} == entries


def test_two_that_index_at_once_agree(encoder_weights):
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: book(policy=SHIPPING).search("war"), range(2))
    assert one == other != []


def test_pruning_the_index_spares_what_is_still_searched(no_encoder):
    for text in (SHIPPING, "Loans to casinos are barred."):
        book(policy=text).search("loans")
    for path in (home() / "index").rglob("*"):
        os.utime(path, (0, 0))
    book(policy=SHIPPING).search("loans")

    assert prune_index(datetime.now(UTC) - timedelta(days=1)) == 1
    assert [b"vessel" in path.read_bytes() for path in (home() / "index").glob("*/chunks/*")] == [True]
