"""Terms that no label or wording made plain. A model points at them, and code cuts them from the text."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from pydantic import BaseModel

from tieout.credit.deal.excerpts import excerpts
from tieout.credit.deal.files import File
from tieout.credit.deal.headers import unit_of
from tieout.credit.deal.mentions import Footing, Mention, shortened
from tieout.credit.deal.naming import clause_after, limit_after
from tieout.credit.deal.parties import Parties
from tieout.credit.deal.quantities import quantities, taken_as
from tieout.credit.deal.records import Kind
from tieout.credit.deal.setting import Setting, period_in
from tieout.credit.deal.standing import placed
from tieout.credit.deal.vocabulary import definitions
from tieout.evidence import Passage
from tieout.models import Model

_NONE = "not stated"
# In characters. The questions about one deal share them, so the engine reads them once.
_MOST_SHOWN = 1400


class _Pointer(BaseModel):
    name: str
    passage: str
    words: str
    kind: Kind = "value"


class _Pointers(BaseModel):
    terms: list[_Pointer]


def shown_of(candidates: Sequence[Mention]) -> list[str]:
    """As many of their sentences as the embedded model should read, in the files' order."""
    by_term = Counter[str]()
    turns: dict[str, tuple[int, str, int]] = {}
    for mention in candidates:
        by_term[mention.name] += mention.sentence not in turns
        turns.setdefault(
            mention.sentence, (by_term[mention.name], mention.passage.source, mention.passage.start)
        )
    fairly = sorted(turns, key=lambda sentence: turns[sentence][0])
    kept = [
        each for each, total in zip(fairly, accumulate(map(len, fairly)), strict=True) if total <= _MOST_SHOWN
    ]
    return sorted(kept, key=lambda sentence: turns[sentence][1:])


def choose(candidates: Sequence[Mention], shown: Sequence[str], model: Model) -> Mention | None:
    """One of a term's candidates, or none of them.

    The model may name any like figure that it was shown. Made to pick a candidate, it would.
    """
    definition = definitions()[candidates[0].name]
    choices = {each.value: each for each in reversed(candidates)}
    others = (each.text for text in shown for each in quantities(text) if each.measure == definition.measure)
    answers = list(dict.fromkeys([*reversed(choices), *others, _NONE]))

    # Denied the words with which it would begin, the model says "not stated".
    opening = f"{definition.asks[0].upper()}{definition.asks[1:]} is"

    def read(reply: str) -> Mention | None:
        chosen = choices.get(answers[answers.index(reply.removeprefix(opening).strip())])
        return chosen and replace(chosen, footing=Footing.MODEL)

    endings = " | ".join(json.dumps(f" {each}", ensure_ascii=False) for each in answers)
    grammar = f'root ::= "{opening}" ({endings})'
    return model.ask_text(
        "credit/deal_choice", read, max_tokens=60, grammar=grammar, sentences=shown, question=definition.asks
    )


def point_at(
    names: Sequence[str], files: Sequence[File], parties: Parties, model: Model
) -> Iterator[Mention]:
    """What a hosted model finds of these terms in the whole of the files."""
    passages = {passage.id: passage for passage in excerpts(files, model)}
    wanted = [definitions()[name] for name in names]
    found = model.ask(
        "credit/deal_terms", _Pointers, max_tokens=2500, passages=passages.values(), wanted=wanted
    )
    for pointer in found.terms:
        if pointer.name in names and (passage := passages.get(pointer.passage.strip("[]() "))):
            file = next(each for each in files if each.paper.name == passage.source)
            yield from filter(None, [_verified(pointer, passage, file, parties)])


def _verified(pointer: _Pointer, passage: Passage, file: File, parties: Parties) -> Mention | None:
    """The model may take a value for a covenant, but never make a value of one."""
    definition, words = definitions()[pointer.name], " ".join(pointer.words.split())
    column = next((at for at, cell in enumerate(passage.cells) if at and words in cell), 0)
    text = passage.cells[column] if column else passage.quote
    if not words or (start := text.find(words)) < 0:
        return None
    mention, end = Mention(pointer.name, shortened(words), passage, Footing.MODEL), start + len(words)
    if definition.measure not in ("name", "words"):
        inside = (
            each for each in quantities(text, file.decimal_comma) if each.start < end and start < each.end
        )
        unit = unit_of(passage) if passage.unit or not column else file.unit
        if not (
            quantity := next(
                filter(None, (taken_as(each, definition.measure, unit) for each in inside)), None
            )
        ):
            return None
        if column and quantity.figure and quantity.figure.bracketed:
            return None
        mention, start, end = (
            replace(mention, value=quantity.text, quantity=quantity),
            quantity.start,
            quantity.end,
        )
    since = max((each.end for each in quantities(text[:start]) if each.measure != "date"), default=0)
    clause = text[since:start].rpartition(". ")[2]
    labels = f"{passage.cells[0]} {''.join(passage.headers[column : column + 1])}" if column else ""
    near = f"{labels} {clause} {limit_after(text[end:])}" if definition.group != "loan" else labels
    setting = Setting(near, period_in(clause_after(text[end:]), clause, labels), text[:start])
    kept = placed(mention, setting, file, parties)
    demoted = kept and kept.kind == "value" and pointer.kind != "value"
    return replace(kept, kind=pointer.kind) if kept and demoted else kept
