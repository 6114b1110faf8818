"""What a current report (8-K, or a foreign company's 6-K) says, with its press release."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import PurePosixPath

from tieout.briefs.sec.edgar import Edgar, MissingError
from tieout.briefs.sec.filings import FILE_NAME, Filing
from tieout.briefs.sec.outline import FIGURE, ITEM, Block, outline, read_text, sentences_of

EVENTS = {
    "1.01": "entered a material agreement",
    "1.02": "ended a material agreement",
    "1.03": "reported bankruptcy or receivership",
    "1.04": "reported a mine safety order",
    "1.05": "reported a material cybersecurity incident",
    "2.01": "completed an acquisition or a disposal",
    "2.02": "reported results",
    "2.03": "took on a financial obligation",
    "2.04": "had an obligation accelerated or increased",
    "2.05": "committed to exit or restructuring costs",
    "2.06": "reported a material impairment",
    "3.01": "reported a delisting notice or a change of listing",
    "3.02": "sold unregistered shares",
    "3.03": "changed security holders' rights",
    "4.01": "changed its auditor",
    "4.02": "said that earlier financial statements should not be relied on",
    "5.01": "reported a change in control",
    "5.02": "reported a change in directors, officers or their pay",
    "5.03": "changed its charter, bylaws or fiscal year",
    "5.07": "reported a shareholder vote",
    "7.01": "made a Regulation FD disclosure",
    "8.01": "reported another event",
}
_WITH_A_RELEASE = {"2.02", "7.01", "8.01"}
# After its first paragraph, such an Item holds the legend that it is furnished and not filed.
_FURNISHED = ("2.02", "7.01")
_LONGEST_PASSAGE = 700
_CHARACTERS_OF_RESULTS, _CHARACTERS_OF_OTHER_NEWS = 4_500, 1_500


def headline(filing: Filing) -> str:
    events = [EVENTS[item] for item in filing.items if item in EVENTS]
    return f"The company {'; '.join(events) or 'filed a current report'}."


def account(filing: Filing, edgar: Edgar) -> list[str]:
    """The passages that say what happened. A mirror need not hold the documents."""
    said: list[str] = []
    with suppress(MissingError):
        if filing.form == "6-K" or _WITH_A_RELEASE.intersection(filing.items):
            said = _release(filing, edgar)
    with suppress(MissingError):
        if not said or set(filing.items) - _WITH_A_RELEASE - {"9.01"}:
            said = list(_under_items(_outline(filing.path, edgar)))[:3] + said
    return said


def _outline(path: str, edgar: Edgar) -> list[Block]:
    return outline(read_text(edgar.archived(path), PurePosixPath(path).name))


def _under_items(blocks: list[Block]) -> Iterator[str]:
    wanted = 0
    for block in blocks:
        if item := ITEM.match(block.text):
            wanted = 0 if "9.01" in item[0] else 1 if any(number in item[0] for number in _FURNISHED) else 3
        elif wanted and len(text := _opening(block)) >= 60:
            wanted -= 1
            yield text


def _release(filing: Filing, edgar: Edgar) -> list[str]:
    """Its lead, and its paragraphs with figures from the top, where results and the outlook stand."""
    name = _exhibit(edgar.archived(f"{filing.folder}/{filing.accession}-index.htm"))
    if not name:
        return []
    paragraphs = [_opening(block) for block in _outline(f"{filing.folder}/{name}", edgar)]
    lead = [text for text in paragraphs if len(text) >= 120][:1]
    said = list(dict.fromkeys(lead + [text for text in paragraphs if FIGURE.search(text)]))
    most = _CHARACTERS_OF_RESULTS if "2.02" in filing.items else _CHARACTERS_OF_OTHER_NEWS
    return _first(said, most)


def _opening(block: Block) -> str:
    """A paragraph's first sentences. Nothing of a heading or a table."""
    return "" if block.level or block.rows else " ".join(_first(sentences_of(block.text), _LONGEST_PASSAGE))


def _first(texts: list[str], characters: int) -> list[str]:
    return [text for text, end in zip(texts, accumulate(map(len, texts)), strict=True) if end <= characters]


def _exhibit(index_page: bytes) -> str | None:
    """The file name of the first Exhibit 99, from the table on a filing's index page."""
    for row in index_page.decode(errors="replace").split("<tr"):
        address = re.search(r'href="([^"]+\.(?:html?|txt))"', row)
        if address and re.search(r">\s*EX-99[\w.]*\s*</td>", row):
            name = PurePosixPath(address[1]).name
            return name if FILE_NAME.fullmatch(name) else None
    return None
