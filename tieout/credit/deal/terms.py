"""Every term of a deal, from all its files: by code where the text is plain, and else by the model's choice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tieout.credit.deal.choosing import choose, point_at, shown_of
from tieout.credit.deal.conflicts import in_order
from tieout.credit.deal.facilities import with_tranches
from tieout.credit.deal.files import File
from tieout.credit.deal.labelled import labelled
from tieout.credit.deal.layouts import fields_of
from tieout.credit.deal.mentions import Footing, Mention
from tieout.credit.deal.named import companies, parties_named, parties_of
from tieout.credit.deal.parties import Parties
from tieout.credit.deal.pricing import with_rates
from tieout.credit.deal.stated import stated
from tieout.credit.deal.vocabulary import definitions
from tieout.credit.deal.worded import priced, worded
from tieout.models import Model, UnfitReply

# A model would mistake a floor for the base rate, and an all-in rate for a fixed one.
_BY_CODE = ("tranche", "fixed_rate", "base_rate")


@dataclass
class TermReader:
    files: Sequence[File]
    model: Model
    tell: Callable[[str], None]
    notes: list[str] = field(default_factory=list)

    def read(self) -> list[Mention]:
        named = [each for file in self.files if not file.is_long for each in parties_named(file)]
        borrowers = [each for each in named if each.name == "borrower"] or self._chosen(
            companies(self.files[0]), []
        )
        parties = parties_of([*borrowers, *named], self.files)
        found = [each for file in self.files for each in _mentions(file, parties)]
        sure = [*borrowers, *(each for each in found if each.footing != Footing.CANDIDATE)]
        mentions = (
            [*sure, *self._chosen(found, sure)] if self.model.small else self._with_pointed(sure, parties)
        )
        return in_order(
            with_tranches([each for mention in mentions for each in self._rated(mention)], self.files)
        )

    def _rated(self, mention: Mention) -> list[Mention]:
        file = next(each for each in self.files if each.paper.name == mention.passage.source)
        return with_rates(mention, file.decimal_comma) if mention.name == "pricing" else [mention]

    def _chosen(self, found: Sequence[Mention], sure: Sequence[Mention]) -> list[Mention]:
        """The embedded model is asked only for a term that is missing, and one figure is only ever one term."""
        known = {each.name for each in sure if each.kind == "value"}
        wanted = [
            name
            for name, each in definitions().items()
            if each.asks and name not in known and self.model.small
        ]
        free = [
            each
            for each in found
            if each.name in wanted and each.kind == "value" and not _is_taken(each, sure)
        ]
        shown, chosen = shown_of(free), list[Mention]()
        for name in wanted:
            own = [each for each in free if each.name == name and each.sentence in shown]
            if candidates := [each for each in own if not _is_taken(each, chosen)]:
                chosen += self._choice(candidates, shown)
        return chosen

    def _choice(self, candidates: Sequence[Mention], shown: Sequence[str]) -> list[Mention]:
        label = definitions()[candidates[0].name].label
        self.tell(f"Asking the model for a term with no label: {label}")
        try:
            return list(filter(None, [choose(candidates, shown, self.model)]))
        except UnfitReply:
            self.notes.append(f"{label}: the model's answer could not be read, so this term was left out.")
            return []

    def _with_pointed(self, sure: list[Mention], parties: Parties) -> list[Mention]:
        """What code read from a sentence is asked for too. Another figure is then a conflict; other words win."""
        known = {
            each.name
            for each in sure
            if each.kind == "value" and (each.footing == Footing.LABEL or each.facility)
        }
        known |= {"margin"} if "pricing" in known else set()
        wanted = [name for name in definitions() if name not in (*known, *_BY_CODE)]
        self.tell("Asking the model for the terms that have no label")
        try:
            pointed = list(point_at(wanted, self.files, parties, self.model))
        except UnfitReply:
            self.notes.append(
                "The model's list of terms could not be read. Only those that code found are shown."
            )
            return sure
        reworded = {each.name for each in pointed if definitions()[each.name].measure == "words"} - {
            "pricing"
        }
        return [*(each for each in sure if each.name not in reworded), *pointed]


def _is_taken(candidate: Mention, mentions: Sequence[Mention]) -> bool:
    return any((each.passage.id, each.value) == (candidate.passage.id, candidate.value) for each in mentions)


def _mentions(file: File, parties: Parties) -> list[Mention]:
    fields = fields_of(file, parties.borrower)
    found = [
        mention for each in fields for mention in labelled(each, file, parties) if mention.name != "borrower"
    ]
    claimed = {(each.passage.end, each.number): each.name for each in found if each.quantity}
    for sentence in file.sentences:
        # A labelled line is a sentence too, but its label has said what its figure is.
        in_prose = stated(sentence, file, parties)
        found += (
            each for each in in_prose if claimed.get((each.passage.end, each.number), each.name) == each.name
        )
        found += priced(sentence, file, parties)
    names = [name for name, definition in definitions().items() if definition.phrases and name != "borrower"]
    found += filter(None, (worded(name, file, parties) for name in names))
    if file.is_long:
        # The main statements come first; the notes repeat their labels for parts of the business.
        first = {(each.name, each.kind, each.period): each for each in reversed(found)}
        return [
            each
            for each in reversed(first.values())
            if definitions()[each.name].group not in ("loan", "party")
        ]
    return found
