"""What kind of loan a deal is, as far as its own terms show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from tieout.credit.deal.records import Analysis
from tieout.credit.papers import Paper
from tieout.credit.policy.ratings import RATINGS
from tieout.credit.policy.stated import stated
from tieout.credit.policy.vocabulary import Lexicon, lexicon, load
from tieout.evidence.vocabulary import words

Known = bool | None
"""None is "the terms do not show"."""

_LINES = ("real_estate", "corporate", "consumer")
_DESCRIBING = ("product", "purpose", "industry")
# One line of business is taken over another only with this much more in its favour.
_LEAD = 2
_SUBJECT = re.compile(
    r"(?im)^[\W_]*(?:the |subject )?(?:property|project|scheme|asset)(?: description)?[*_ ]*(?:[:|\t–—]|  )(.+)"
)
_OPENING = 20_000
# What the deal is not, and the loan that it repays.
_DENIED = re.compile(
    r"\b(?:non[- ]|no |not (?:an? )?)[\w-]+(?: (?:estate|grade|loan))?"
    r"|\b(?:refinanc|repay|take[- ]out)\w* (?:[\w'’]+ ){0,3}(?:construction|development) \w+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Profile:
    analysis: Analysis
    papers: Sequence[Paper] = ()

    def is_a(self, kind: str) -> Known:
        entry = load("kinds")[kind]
        if kind in _LINES:
            return self._is_in_line(kind)
        if kind == "business":
            return self.line != "consumer" if self.line else self._shows(kind, "borrower") or None
        if "within" in entry and not (parent := self.is_a(entry["within"])):
            # To a policy, "Hotels" may be a sector as well as a kind of building.
            return None if kind in lexicon("kinds").keys(self.description) else parent
        return self._among_rivals(kind)

    @cached_property
    def description(self) -> str:
        return " | ".join(filter(None, (self._words(*_DESCRIBING), self._title)))

    @cached_property
    def line(self) -> str:
        """Real estate, corporate or consumer. Blank if the terms point to none, or to two."""
        product = self.analysis.term("product")
        named = [each for each in _LINES if self._shows(each, "product")]
        if product and product.entered and len(named) == 1:
            return named[0]
        scores = sorted(((self._score(each), each) for each in _LINES), reverse=True)
        (best, line), (second, _) = scores[:2]
        return line if best and (not second or best - second >= _LEAD) else ""

    def _score(self, line: str) -> int:
        signs = (
            2 * self._shows(line, "product") + self._shows(line, "purpose") + self._shows(line, "industry")
        )
        return signs + bool(_signs(line).find(self._title)) + min(2, self._terms(line))

    def _is_in_line(self, kind: str) -> Known:
        if self.line == kind:
            # An asset-based loan to a company is under a policy's corporate limits at some banks, and not at others.
            special = (name for name, entry in load("kinds").items() if entry.get("speciality"))
            return None if any(self._shows(name, "product") for name in special) else True
        if self.line or (kind == "consumer" and self._shows("business", "borrower")):
            return False
        return None if self._score(kind) or not any(map(self._score, _LINES)) else False

    def _among_rivals(self, kind: str) -> Known:
        kinds = load("kinds")
        group = kinds[kind].get("among", "")
        rivals = [name for name, entry in kinds.items() if group and entry.get("among") == group]
        if group == "form" and self._has_tranche(kind) and not self._by_signs(kind):
            # The rule is for one facility of several, and the deal's figures are those of all.
            return None
        for shown in (self._by_rating, self._by_signs, self._terms, self._by_subject):
            if shown(kind) or any(map(shown, rivals)):
                return bool(shown(kind))
        mentioned = kind in lexicon("kinds").keys(self.description)
        if kinds[kind].get("speciality") and self.line and not mentioned:
            return False
        return None

    def _by_rating(self, kind: str) -> bool:
        notch = stated("rating", self.analysis).number
        return kind == "investment_grade" and notch is not None and notch >= RATINGS.index("BBB-")

    def _by_signs(self, kind: str) -> bool:
        group = load("kinds")[kind].get("among")
        if group == "security":
            unsecured = self._shows("unsecured", "product", "security")
            return (
                unsecured
                if kind == "unsecured"
                else not unsecured and self._shows(kind, "product", "security")
            )
        if group == "stage":
            return self._shows(kind, "product", "purpose") or bool(_signs(kind).find(self._title))
        places = {"form": ("product",), "rate": ("pricing",)}.get(group)
        if places:
            return self._shows(kind, *places)
        return bool(_signs(kind).find(self.description)) or (group == "use" and self._shows(kind, "security"))

    def _by_subject(self, kind: str) -> bool:
        """Where no term names the kind: the one use that the financed thing is given, or a tranche's name."""
        kinds = load("kinds")
        if kinds[kind].get("among") == "grade":
            return self._has_tranche(kind)
        uses = [
            name for name in kinds if kinds[name].get("among") == "use" and _signs(name).find(self._subject)
        ]
        return uses == [kind]

    def _has_tranche(self, kind: str) -> bool:
        return any(_signs(kind).find(each.label) for each in self.analysis.terms if each.name == "tranche")

    @cached_property
    def _subject(self) -> str:
        """The lines that say what the property is, or else the sentence that asks for the loan."""
        lines = [each[1] for paper in self.papers[:1] for each in _SUBJECT.finditer(paper.text[:_OPENING])]
        amount = self.analysis.term("amount")
        asking = re.split(r"(?<=[a-z]\.) ", amount.citation.quote) if amount else []
        said = lines or [each for each in asking if amount and amount.value in each]
        return _DENIED.sub("", " | ".join(said))

    def _terms(self, kind: str) -> int:
        names = words(load("kinds")[kind].get("terms", ""))
        return len({term.name for term in self.analysis.terms if term.name in names})

    def _shows(self, kind: str, *names: str) -> bool:
        return bool(_signs(kind).find(self._words(*names)))

    def _words(self, *names: str) -> str:
        return _DENIED.sub("", self.analysis.words(*names))

    @cached_property
    def _title(self) -> str:
        """The teaser's first line, and the headings that open it."""
        lines = [line for paper in self.papers[:1] for line in paper.text[:600].splitlines() if line.strip()]
        titles = [
            line for at, line in enumerate(lines) if len(line) < 100 and (not at or line.startswith("# "))
        ]
        return _DENIED.sub("", " | ".join(line.strip("#* ") for line in titles))


@cache
def _signs(kind: str) -> Lexicon:
    entry = load("kinds")[kind]
    return Lexicon({kind: entry.get("signs", entry["words"])})
