"""What a bank's procedure demands of a deal, item by item."""

import re
from collections.abc import Iterator, Sequence

from tieout.credit.deal.entries import known_term
from tieout.credit.deal.files import File
from tieout.credit.deal.kinds import kinds_named
from tieout.credit.deal.mentions import shortened
from tieout.credit.deal.records import Requirement
from tieout.credit.deal.vocabulary import load, pattern
from tieout.credit.papers import Citation
from tieout.evidence import Passage
from tieout.text.markup import MARKER

_CONDITION = re.compile(
    r"(?i)^(?:for|in|on|where|if|when)\b[^,:]*[,:]|\((?:for|if|where)\b[^()]*\)|\([^()]* only\)"
)
_ARTICLE = re.compile(r"(?i)^(?:(?:and|or) )?(?:an?|the|its)\s+")
_OPTIONAL = re.compile(r"(?i)\b(?:should|optional|where available|if available|recommended)\b")


def demands(procedure: File, kinds: set[str]) -> Iterator[Requirement]:
    """Without those that it makes only of other kinds of deal."""
    for passage in procedure.passages:
        for words, condition in _items(procedure, passage):
            named = kinds_named(
                " ".join((condition, passage.lead, passage.section, *_CONDITION.findall(words)))
            )
            # "Construction of real estate" is no demand on all real estate.
            named -= {"real_estate", "corporate"} if named & {"construction"} else set()
            if not named or named & kinds:
                yield _requirement(_CONDITION.sub("", words).strip(), passage)


def _items(procedure: File, passage: Passage) -> Iterator[tuple[str, str]]:
    vocabulary = load("requirements")
    asks, layout = pattern(vocabulary["asks"]), pattern(vocabulary["layout"])
    text = procedure.paper.text
    is_item = MARKER.fullmatch(text[text.rfind("\n", 0, passage.start) + 1 : passage.start])
    heads = f"{passage.lead} {' '.join(passage.headers)}"
    if is_item or passage.cells:
        listed = asks.search(heads) or pattern(vocabulary["asks_part"]).search(f"{heads} {passage.section}")
        if listed and not layout.search(heads if heads.strip() else passage.section):
            yield _first_words(passage.cells) if passage.cells else (passage.quote, "")
            return
    for sentence in (each.text for each in procedure.sentences if each.passage == passage):
        if (match := asks.search(sentence)) and not sentence.endswith(":") and not layout.search(sentence):
            before, after = sentence[: match.start()], sentence[match.end() :]
            is_passive = re.search(r"(?i)(?:obtained|provided|required)$", match[0])
            yield from (
                (each, before if not is_passive else after)
                for each in _parts(before if is_passive else after)
            )


def _first_words(cells: Sequence[str]) -> tuple[str, str]:
    """A row's item, and any short cell that may say which deals it is for."""
    worded = [cell for cell in cells if re.search(r"[^\W\d]{3}", cell)] or [""]
    return worded[0], " ".join(cell for cell in worded[1:] if len(cell) < 40)


def _parts(words: str) -> list[str]:
    """ "a valuation, a rent roll and the accounts" is three things."""
    parts = re.split(r";|,? and (?=(?:an?|the|its) )|, (?=(?:an?|the|its) )", words.strip(" .:"))
    return [part.strip() for part in parts if len(part.strip()) > 3]


def _requirement(words: str, passage: Passage) -> Requirement:
    name = shortened(_ARTICLE.sub("", re.split(r": | [–—] ", words)[0]), 100)
    return Requirement(
        name=name[:1].upper() + name[1:],
        category="Procedure",
        why="The procedure asks for it.",
        priority="important" if _OPTIONAL.search(f"{passage.lead} {passage.quote}") else "critical",
        term=known_term(name) or "",
        rule=Citation.of(passage),
    )
