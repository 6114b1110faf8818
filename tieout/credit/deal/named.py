"""Who the borrower, the sponsor and the guarantor are. They are read first, since they tell whose each figure is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tieout.credit.deal.files import File
from tieout.credit.deal.labelled import labelled
from tieout.credit.deal.labels import terms_labelled
from tieout.credit.deal.layouts import fields_of
from tieout.credit.deal.mentions import Footing, Mention
from tieout.credit.deal.parties import Parties, bought_in, companies_in, name_pattern, others_in
from tieout.credit.deal.vocabulary import cue, says
from tieout.credit.deal.worded import worded

_NAMED = ("borrower", "sponsor", "guarantor")
_MOST_COMPANIES = 4
_PRONOUN = r"(?:It|They|The (?i:company|business|group))(?: (?:is|are|has|have|now|therefore))* "
_SUBJECT = r"(?:[^,]{1,40}, )??(NAME)(?: \([^()]*\))?(?:, an? [^.]*?,)? (?:{}|owns|makes|operates|runs) "


def parties_named(file: File) -> list[Mention]:
    wanted = [each for each in fields_of(file) if set(terms_labelled(each.label)) & set(_NAMED)]
    # "Borrower: Bidco" outranks "Company: Target", and a label outranks a heading.
    wanted.sort(key=lambda each: ("borrow" not in each.label.lower(), each.headed))
    found = [mention for each in wanted for mention in labelled(each, file, Parties())]
    found += filter(None, (worded(name, file, Parties()) for name in _NAMED))
    if file.paper.role == "teaser" and all(each.name != "borrower" for each in found):
        found += _in_title(file, found) or _asking(file)
    return [_in_full(each, file) for each in found]


def _in_full(named: Mention, file: File) -> Mention:
    """ "Acme" is the "Acme Tools Ltd" of another sentence, and "the Company" is whatever was defined so."""
    short = re.sub(r"(?i)^the ", "", named.value)
    defined = re.compile(
        rf"({name_pattern()})(?:,? an? [^()]{{0,90}}?)?,? \([^()]{{0,20}}[\"“](?:the )?{re.escape(short)}[\"”]"
    )
    for sentence in file.sentences:
        if short in sentence.text and (match := defined.search(sentence.text)):
            return replace(named, value=match[1], passage=sentence.passage)
    fuller = (each for each in companies(file) if each.value.startswith(f"{named.value} "))
    if named.footing == Footing.LABEL or not (first := next(fuller, None)):
        return named
    return replace(named, value=first.value, passage=first.passage)


def _asking(teaser: File) -> list[Mention]:
    """ "Acme makes tools. It is seeking a loan" names the borrower too."""
    asks = cue("asking", _PRONOUN + "{}")
    subject = cue("verbs", _SUBJECT.replace("NAME", name_pattern()))
    for earlier, sentence in pairwise(teaser.sentences):
        match = subject.match(earlier.text) if sentence.earlier and asks.match(sentence.text) else None
        if match and " " in match[1] and not says("lenders", match[1]):
            return [Mention("borrower", match[1], earlier.passage, Footing.SENTENCE)]
    return []


def _in_title(teaser: File, others: Sequence[Mention]) -> list[Mention]:
    """ "Credit application: Acme Ltd" names the borrower, and so does a letter's subject."""
    subjects = [
        (each.value, each.passage) for each in fields_of(teaser) if each.label.lower() in ("re", "subject")
    ]
    titles = [(teaser.title, each) for each in teaser.passages[:1] if says("applications", teaser.title)]
    taken = {*(each.value for each in others), *bought_in(teaser.prose)}
    for words, passage in (*titles, *subjects[:1]):
        names = [name for name in companies_in(words.rpartition(": ")[2]) if not says("lenders", name)]
        if len(names) == 1 and names[0] not in taken:
            cited = next((each for each in teaser.passages if names[0] in each.quote), passage)
            return [Mention("borrower", names[0], cited, Footing.SENTENCE)]
    return []


def companies(teaser: File) -> list[Mention]:
    """Each name with the first sentence that has it. One in a heading alone has none."""
    named = ((name, each) for each in teaser.sentences for name in companies_in(each.text))
    first = dict(reversed(list(named)))
    found = (
        Mention("borrower", name, at.passage, Footing.CANDIDATE, sentence=at.text)
        for name, at in first.items()
    )
    return sorted(found, key=lambda each: each.passage.start)[:_MOST_COMPANIES]


def parties_of(named: Sequence[Mention], files: Sequence[File]) -> Parties:
    borrower = next((each.value for each in named if each.name == "borrower"), "")
    others = [
        each.value for each in named if each.name != "borrower" and re.fullmatch(name_pattern(), each.value)
    ]
    # With no borrower known, any name in the text may be its.
    others += [name for file in files if borrower and not file.is_long for name in others_in(file.prose)]
    return Parties.of(borrower, others, [name for file in files for name in bought_in(file.prose)])
