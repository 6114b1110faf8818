"""An annual or quarterly report cut into sections by its own structure: its Items, and its notes' XBRL tags."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import accumulate, groupby
from typing import NamedTuple

from tieout.briefs.sec.outline import ITEM, Block


class Topic(StrEnum):
    """In the order of the brief."""

    DISCUSSION = "Management's discussion"
    SEGMENTS = "Segments, regions and customers"
    COMMITMENTS = "Commitments and contingencies"
    DEBT = "Debt"
    CAPITAL = "Capital returns"
    EVENTS = "Deals, charges and later events"
    LEGAL = "Legal proceedings"
    RISKS = "Risk factors"
    BUSINESS = "Business"
    MARKET_RISK = "Market risk"
    NOTES = "Other notes to the accounts"


class Section(NamedTuple):
    """What stands under one heading."""

    topic: Topic
    heading: str
    blocks: tuple[Block, ...]


# By the form's first four characters. A 10-Q numbers the Items of its second part anew.
_ITEMS = {
    "10-K": {
        "1": Topic.BUSINESS,
        "1A": Topic.RISKS,
        "3": Topic.LEGAL,
        "7": Topic.DISCUSSION,
        "7A": Topic.MARKET_RISK,
    },
    "10-Q": {
        "2": Topic.DISCUSSION,
        "3": Topic.MARKET_RISK,
        "II 1": Topic.LEGAL,
        "II 1A": Topic.RISKS,
        "II 2": Topic.CAPITAL,
    },
    "20-F": {"3": Topic.RISKS, "4": Topic.BUSINESS, "5": Topic.DISCUSSION, "11": Topic.MARKET_RISK},
}
# The captions that the forms prescribe, for a report that leaves the numbers to an index.
_CAPTIONS = {
    Topic.DISCUSSION: r"management.{0,3} discussion|operating and financial review",
    Topic.RISKS: r"risk factors\W*$",
    Topic.LEGAL: r"legal proceedings\W*$",
    Topic.BUSINESS: r"business\W*$",
}
# Parts of the names of the taxonomies' tags for whole notes. None is a note that no brief needs.
_NOTE_TAGS = {
    None: "AccountingPolicies|BasisOf|OrganizationConsolidation|NewAccounting|EarningsPerShare",
    Topic.SEGMENTS: "Segment|RevenueFromContract|DisclosureOfRevenue|ConcentrationRisk",
    Topic.COMMITMENTS: "Commitments|Contingen|LegalMatters",
    Topic.DEBT: "Debt(Disclosure|And(?!Market|Equity)|Text)|Borrowings",
    Topic.CAPITAL: "StockholdersEquity|TreasuryStock|ShareCapital",
    Topic.EVENTS: "Subsequent|EventsAfter|BusinessCombination|Mergers|Disposal|Restructuring|Impairment|GoingConcern",
    Topic.NOTES: "",
}
_TEXT_BLOCK = re.compile(
    r"""<ix:nonNumeric\b[^>]*?\bname=["'](?!dei|ecd|cyd)[\w-]+:(\w+)(?<=TextBlock|planatory)["'][^>]*>""",
    re.I,
)
_INSIDE_A_NOTE = re.compile("Policy|Table|Schedule|DetailedInformation")
_NUMBERED_NOTE = re.compile(r"note\s+\d+\b", re.IGNORECASE)
_PART = re.compile(r"part\s+(I+)\b", re.IGNORECASE)
# A note that opens a page has the page's furniture after its title, so a shorter opening is tried next.
_OPENINGS = (60, 20)
_LOWEST = 6


def find_sections(blocks: Sequence[Block], form: str, page: bytes) -> list[Section]:
    """`page` is the HTML from which the blocks were read."""
    notes = _notes(blocks, page.decode(errors="replace"))
    placed = _placed(blocks, _ITEMS.get(form[:4], {}), notes)
    return [
        Section(topic, heading, tuple(block for _, _, block in group))
        for (topic, heading), group in groupby(placed, key=lambda each: each[:2])
    ]


def _placed(
    blocks: Sequence[Block], items: dict[str, Topic], notes: dict[int, Topic | None]
) -> Iterator[tuple[Topic, str, Block]]:
    """Each paragraph and table with its topic and heading. A note or a caption holds until a heading ends it."""
    of_item: Topic | None = None
    inner: tuple[Topic | None, int] | None = None
    heading = ""
    numbers = dict(_item_numbers(blocks, has_parts="II 1" in items))
    for at, block in enumerate(blocks):
        if at in numbers:
            of_item, inner, heading = items.get(numbers[at]), None, ""
            continue
        if at in notes or (block.level and _NUMBERED_NOTE.match(block.text)):
            # Reports from before 2019 have no tags, which are mostly named as notes are titled.
            untagged = _note_topic(re.sub(r"\W", "", block.text.title()) + "TextBlock")
            inner, heading = (notes.get(at, untagged), block.level or _LOWEST), ""
        elif block.level:
            if inner and block.level < inner[1]:
                inner = None
            if not (inner or of_item) and (caption := _caption(block.text)):
                inner = caption, block.level + 1
                heading = ""
                continue
        topic = inner[0] if inner else of_item
        if block.level:
            heading = block.text
        elif topic:
            yield topic, heading, block


def _item_numbers(blocks: Sequence[Block], *, has_parts: bool) -> Iterator[tuple[int, str]]:
    is_second, last = False, 0
    for at, block in enumerate(blocks):
        if block.level and (part := _PART.match(block.text)):
            is_second, last = len(part[1]) == 2, 0
        elif block.level and (item := ITEM.match(block.text)):
            is_second ^= int(item[1]) < last
            last = int(item[1])
            yield at, f"{'II ' if has_parts and is_second else ''}{last}{item[2].upper()}"


def _caption(heading: str) -> Topic | None:
    return next((topic for topic, title in _CAPTIONS.items() if re.match(title, heading, re.I)), None)


def _notes(blocks: Sequence[Block], page: str) -> dict[int, Topic | None]:
    """The block with which each tagged note opens, found by the note's first letters."""
    letters = [_letters(block.text) for block in blocks]
    starts, whole = [0, *accumulate(map(len, letters))], "".join(letters)
    notes: dict[int, Topic | None] = {}
    position, level = 0, _LOWEST
    for tag in _TEXT_BLOCK.finditer(page):
        if _INSIDE_A_NOTE.search(tag[1]):
            continue
        text = _letters(html.unescape(re.sub(r"<[^>]*(>|$)", "", page[tag.end() : tag.end() + 8000])))
        found = (whole.find(text[:length], position) for length in _OPENINGS if len(text) >= length)
        if (start := next((each for each in found if each >= 0), None)) is None:
            continue
        at = bisect_right(starts, start) - 1
        # Passages inside a note have such tags too, but no heading of a note's rank.
        if 0 < blocks[at].level <= level or (level == _LOWEST and "Disclosure" in tag[1]):
            notes.setdefault(at, _note_topic(tag[1]))
            position, level = start, blocks[at].level or level
    return notes


def _note_topic(tag: str) -> Topic | None:
    return next(topic for topic, names in _NOTE_TAGS.items() if re.search(names, tag))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()
