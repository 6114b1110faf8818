"""The names, purpose, pricing and other terms in words that a file states in running text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from tieout.credit.deal.files import File, Sentence
from tieout.credit.deal.labels import terms_labelled
from tieout.credit.deal.mentions import Footing, Mention, shortened
from tieout.credit.deal.parties import Parties, name_pattern
from tieout.credit.deal.pricing import base_rate_in, fixed_in, floating_in
from tieout.credit.deal.quantities import quantities
from tieout.credit.deal.setting import Setting, above
from tieout.credit.deal.standing import placed
from tieout.credit.deal.stated import Around, in_sentence
from tieout.credit.deal.vocabulary import any_of, definitions, load, pattern, says

_RATE_ENDS = re.compile(r"[.,]|$| (?:to|per|a year|p\.a)")


def worded(name: str, file: File, parties: Parties) -> Mention | None:
    """The first match of the surest of the term's phrases."""
    for phrase in _phrases(name):
        for sentence in file.sentences:
            match = phrase.search(sentence.text)
            if match and _is_about_deal(name, sentence, match, parties):
                mention = Mention(name, shortened(match[1]), sentence.passage, Footing.SENTENCE)
                setting = Setting("", "", sentence.text[: match.start(1)], sentence.earlier)
                if kept := placed(mention, setting, file, parties):
                    return kept
    return None


def priced(sentence: Sentence, file: File, parties: Parties) -> Iterator[Mention]:
    text, comma = sentence.text, file.decimal_comma
    for start, end, footing in _pricings(text, comma):
        mention = Mention("pricing", text[start:end], sentence.passage, footing, sentence=text)
        yield from in_sentence(mention, sentence, Around(text[:start]), file, parties)
    if (base := base_rate_in(text, comma)) and not says("projection", text) and not says("conditional", text):
        mention = Mention("base_rate", base.text, sentence.passage, Footing.SENTENCE, base)
        found = in_sentence(mention, sentence, Around(text[: base.start]), file, parties)
        yield from (replace(each, facility="") for each in found)


def _pricings(text: str, decimal_comma: bool) -> list[tuple[int, int, Footing]]:
    """Beside a benchmark, a rate that is no margin is that benchmark's level or floor."""
    names_benchmark = says("benchmarks", text)
    spans = list(floating_in(text, decimal_comma)) or (
        [] if names_benchmark else list(fixed_in(text, decimal_comma))
    )
    if spans:
        is_supposed = says("projection_part", text[: spans[0][0]])
        return [] if is_supposed else [(start, end, Footing.SENTENCE) for start, end, _ in spans]
    if names_benchmark or not pattern(definitions()["amount"].hints).search(text):
        return []
    # "Two million for three years at 7%".
    return [
        (rate.start, rate.end, Footing.CANDIDATE)
        for rate in quantities(text, decimal_comma)
        if rate.unit == "%"
        and re.search(r"\d.* at $", text[: rate.start])
        and _RATE_ENDS.match(text, rate.end)
    ]


@cache
def _phrases(name: str) -> list[re.Pattern[str]]:
    slots = {"name": name_pattern(), "loan": any_of(load("cues")["loan"])}
    return [re.compile(phrase.format(**slots)) for phrase in definitions()[name].phrases]


def _is_about_deal(name: str, sentence: Sentence, match: re.Match[str], parties: Parties) -> bool:
    before = sentence.text[: match.start(1)]
    if (
        name in ("industry", "sponsor")
        and parties.borrower
        and not re.search(
            "[Ss]ponsor|acquir|^[Ff]unds|(?:owner|holder) is|(?:firm|house|fund|investor),", match[0]
        )
    ):
        return parties.owner(before, sentence.earlier) == "own"
    if definitions()[name].group != "loan":
        return name != "rating" or not says("other_rating", sentence.text)
    if says("conditions_part", *above(sentence.passage)):
        return False
    label, colon, _ = sentence.text.partition(":")
    if colon and any(definitions()[each].group == "property" for each in terms_labelled(label)):
        return False
    subject = " ".join(sentence.text.split()[:4]) if name == "repayment" else before[-40:]
    return name == "purpose" or not (says("other_debt", subject) or says("not_offered", before))
