"""Whether what a finding rested on is still in newer sources, which may be worded and numbered anew."""

from collections.abc import Iterator
from functools import lru_cache

from tieout.evidence.proofs.quantity import same_currency
from tieout.evidence.proofs.quoted import Number, ends_of, numbers_of, read_numbers
from tieout.evidence.proofs.records import ProofError, Quoted
from tieout.evidence.proofs.rounding import agrees
from tieout.evidence.report import Finding
from tieout.evidence.sources import Sources
from tieout.text.figures import figures_in
from tieout.text.passages.passage import Passage
from tieout.text.stems import stems
from tieout.text.units import NO_UNIT


def still_stands(finding: Finding, sources: Sources) -> bool:
    """Whether each number that the finding's proof quotes is still stated, by a passage on the same subject.

    A finding that rests on no passage stands. An input that is an earlier figure has a finding of its own.
    """
    if not finding.borne_out and not (finding.proof and finding.verdict == "proposed"):
        return True
    if finding.kind == "quote":
        return bool(sources.find_quote(finding.text)) or _are_unchanged(finding.passages, sources)
    if finding.proof:
        old = {passage.id: passage for passage in finding.passages}
        quotes = [(old.get((each.passage or "").strip().upper()), each) for each in finding.proof.quotes]
        return all(passage and _quote_stands(each, passage, finding, sources) for passage, each in quotes)
    numbers = [end for figure in figures_in(finding.text) for end in ends_of(figure, NO_UNIT, is_cell=False)]
    return _are_unchanged(finding.passages, sources) or any(
        _are_stated(numbers, passage, sources) for passage in finding.passages if numbers
    )


def _are_unchanged(passages: tuple[Passage, ...], sources: Sources) -> bool:
    return all(sources.find_quote(passage.quote) for passage in passages)


def _quote_stands(quoted: Quoted, old: Passage, finding: Finding, sources: Sources) -> bool:
    caption = next((each.reading for each in finding.passages if each.id == quoted.caption), "")
    comma = sources.decimal_comma_in(old.text)
    if any(each.reading == old.reading for each in sources.passages if each.text == old.text):
        return True
    try:
        numbers = read_numbers(old, quoted.quote or "", quoted.scale, decimal_comma=comma, caption=caption)[0]
    except ProofError:
        # It is a date.
        return bool(sources.find_quote(quoted.quote or ""))
    return _are_stated(numbers, old, sources)


def _are_stated(numbers: list[Number], old: Passage, sources: Sources) -> bool:
    stated = [
        number
        for passage in _on_the_same_subject(old, sources)
        for number in numbers_of(passage, sources.writes_decimal_comma(passage.source))
    ]
    return all(any(_is_same(ours, theirs) for theirs in stated) for ours in numbers)


def _on_the_same_subject(old: Passage, sources: Sources) -> Iterator[Passage]:
    subject = _words(old.quote)
    return (each for each in sources.passages if subject & _words(f"{each.lead} {each.group} {each.quote}"))


@lru_cache(maxsize=8192)
def _words(text: str) -> set[str]:
    for figure in figures_in(text):
        text = text.replace(figure.text, " ")
    return {stem for stem in stems(text) if stem.isalpha()}


def _is_same(old: Number, new: Number) -> bool:
    """The new one may have more digits. With fewer, it could hide a change, so it must be exact to 1 part in 200."""
    ours, theirs = old.in_full, new.in_full if old.scaled else new.figure
    if ours.kind != theirs.kind or not same_currency(ours.currency, theirs.currency):
        return False
    if old.quantity.value * new.quantity.value < 0 and old.sign is not None and new.sign is not None:
        return False
    is_close = abs(ours.size - theirs.size) * 200 <= ours.size
    return is_close and (agrees(ours, "", theirs.size) or agrees(theirs, "", ours.size))
