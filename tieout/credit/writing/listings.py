"""The sections that a procedure lists: as a list, a table, headings, or in one sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tieout.credit.writing.headings import FEWEST_SECTIONS, parts_of, unnumbered
from tieout.credit.writing.records import Section
from tieout.credit.writing.vocabulary import cue, topics_in
from tieout.text.markup import MARKER, plain

_HEADING = re.compile(r"^(#+) (.*)$", re.MULTILINE)
_NAMED = re.compile(r"\*\*(.+?)\*\*[ :.,–—-]*(.*)")
_DIVIDED = re.compile(r"(.+?)(?:: | [–—-] |\. | \(|, (?=which|with|cover|includ|set|stat|show)|$)(.*)")
_CLAUSE = re.compile(r"\s*(?:\d+(?:\.\d+)+\.?|(?i:section|part) \w{1,4}[.:]?) +")
_LONGEST_TITLE = 9


class _Listing(NamedTuple):
    lead: str
    """The heading and the line that stand above it."""
    sections: list[Section]

    @property
    def fit(self) -> float:
        """Above 0 if it lists a pack's sections, and not, say, the documents to collect."""
        titles = [section.title for section in self.sections]
        if len(titles) < FEWEST_SECTIONS or any(len(title.split()) > _LONGEST_TITLE for title in titles):
            return 0
        topical = sum(bool(topics_in(title)) for title in titles) / len(titles)
        pack, parts = bool(cue("pack").search(self.lead)), bool(cue("parts").search(self.lead))
        if parts and topical >= (0.25 if pack else 0.5):
            return 1 + pack + topical
        holds = pack and cue("holds").search(self.lead) and not cue("papers").search(self.lead)
        return topical if holds and topical >= 0.6 else 0


def listed_sections(procedure: str) -> list[Section]:
    text = procedure.replace("\f", "")
    listings = [*_lists(text), *_subheadings(text), *_sentences(text)]
    best = max(listings, key=lambda listing: listing.fit, default=None)
    return best.sections if best and best.fit else _as_template(text)


def _lists(text: str) -> Iterator[_Listing]:
    heading = lead = ""
    for kind, group in groupby(_unwrapped(text), _kind):
        lines = list(group)
        # The procedure's own table of contents.
        if kind not in ("heading", "text") and cue("furniture").fullmatch(
            plain(lead or heading).strip("#: ")
        ):
            continue
        if kind == "item":
            yield _Listing(f"{heading} {lead}", _items(lines))
        elif kind == "clause":
            # The clause that introduces the others is numbered as they are.
            opening = [lines.pop(0)] if lines[0].endswith(":") else []
            lead = " ".join([lead, *opening])
            yield _Listing(f"{heading} {lead}", [_section(_CLAUSE.sub("", line, count=1)) for line in lines])
        elif kind == "row":
            yield _Listing(f"{heading} {lead} {lines[0]}", [_row(line) for line in lines[2:]])
        elif kind == "heading":
            heading, lead = lines[-1], ""
        else:
            lead = lines[-1]


def _unwrapped(text: str) -> list[str]:
    """An item's later lines, and an indented paragraph under it, are joined to it."""
    lines: list[str] = []
    for before, line in zip(["", *text.splitlines()], text.splitlines(), strict=False):
        follows = lines and _kind(lines[-1]) in ("item", "clause", "text") and _kind(line) == "text"
        if line.strip() and follows and (before.strip() or line.startswith("  ")):
            lines[-1] += (
                " " if line.strip()[0].islower() or _kind(lines[-1]) == "text" else ": "
            ) + line.strip()
        elif line.strip():
            lines.append(line.rstrip())
    return lines


def _kind(line: str) -> str:
    if line.startswith(("#", "|")):
        return "heading" if line[0] == "#" else "row"
    if _CLAUSE.match(line):
        return "clause"
    return "item" if MARKER.match(line) or re.match(r"\s*[A-Z]{1,4}[.)] ", line) else "text"


def _items(lines: Sequence[str]) -> list[Section]:
    """Items that are indented, or marked otherwise than the first, say what the one above must cover."""

    def rank(line: str) -> tuple[int, bool, bool]:
        first = line.lstrip(" (")[0]
        return (len(line) - len(line.lstrip())) // 2, first.isdigit(), first.isalpha()

    sections: list[Section] = []
    for line in lines:
        words = line.strip().partition(" ")[2].strip()
        if rank(line) == rank(lines[0]):
            sections.append(_section(words))
        else:
            covers = "; ".join(filter(None, (sections[-1].description, plain(words))))
            sections[-1] = Section(title=sections[-1].title, description=covers)
    return sections


def _section(words: str) -> Section:
    match = _NAMED.match(words) or _DIVIDED.match(plain(words))
    title, covers = (plain(match[1]), plain(match[2])) if match else ("", "")
    title = re.sub(r"^(?:an?|the) |[;,]? (?:and|or)$|[;,]$", "", unnumbered(title), flags=re.IGNORECASE)
    covers = covers.replace(")", "", 1) if covers.count(")") > covers.count("(") else covers
    return Section(title=title[:1].upper() + title[1:], description=covers[:1].upper() + covers[1:])


def _row(line: str) -> Section:
    cells = [cell for cell in map(plain, line.split("|")) if len(cell.strip(".")) > 2 and not cell.isdigit()]
    return Section(
        title=unnumbered(cells[0]) if cells else "", description=max(cells[1:], key=len, default="")
    )


def _subheadings(text: str) -> Iterator[_Listing]:
    headings = list(_HEADING.finditer(text))
    for index, heading in enumerate(headings):
        later = (each.start() for each in headings[index + 1 :] if len(each[1]) <= len(heading[1]))
        body = text[heading.end() : next(later, len(text))]
        lead = heading[2] + " " + body.partition("\n#")[0].strip().rpartition("\n")[2]
        if _HEADING.search(body) and cue("pack").search(lead) and cue("parts").search(lead):
            yield _Listing(lead, _headed(body))


def _sentences(text: str) -> Iterator[_Listing]:
    for line in _unwrapped(text):
        for lead, listing in re.findall(r"([^.:]{10,300}): ([^.:]+)", plain(line)):
            items = re.split(r"; (?:and )?" if ";" in listing else r", (?:and )?", listing)
            if not re.search(r"[,;] and ", listing):
                items[-1:] = items[-1].split(" and ", 1)
            yield _Listing(lead, [_section(re.sub(r"^\(\w{1,4}\) ", "", item)) for item in items])


def _as_template(text: str) -> list[Section]:
    """A procedure may be laid out as the pack is, with a heading for each section and a recommendation at the end."""
    sections = _headed(text)
    topics = [{topic.name for topic in topics_in(section.title)} for section in sections]
    ends_so = any("recommendation" in each for each in topics[-2:])
    is_pack = len(set().union(*topics) & {"summary", "borrower", "financials", "risks"}) > 1
    return sections if ends_so and is_pack and sum(map(bool, topics)) >= 0.7 * len(sections) else []


def _headed(text: str) -> list[Section]:
    return [Section(title=title, description=plain(body.replace("#", ""))) for title, body in parts_of(text)]
