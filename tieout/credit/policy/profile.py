"""What kind of loan a deal is, as far as its own terms show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from tieout.credit.deal.labels import facilities_in
from tieout.credit.deal.records import Analysis
from tieout.credit.papers import Paper
from tieout.credit.policy.conditions import kinds_in
from tieout.credit.policy.measures import PER_FACILITY
from tieout.credit.policy.ratings import RATINGS
from tieout.credit.policy.records import Limit
from tieout.credit.policy.stated import stated
from tieout.credit.policy.vocabulary import Lexicon, lexicon, load, says
from tieout.text.vocabulary import words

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

    def facility(self, limit: Limit) -> Analysis:
        """The deal with the terms of one facility of several, if the limit is for revolving or for term loans."""
        kinds = {hit.key for each in limit.conditions if not each.excepted for hit in kinds_in(each.words)}
        forms = [
            each for each in kinds if load("kinds")[each].get("among") == "form" and self._has_tranche(each)
        ]
        if len(forms) != 1:
            return self.analysis
        its = [each for each in self.analysis.terms if _signs(forms[0]).find(each.label)]
        # "Term Loan A" is one of the term loans.
        named = tuple(f"({name})" for *_, name in facilities_in(limit.rule.quote))
        its = [each for each in its if each.label.endswith(named)] or its
        amounts = [each.model_copy(update={"name": "amount"}) for each in its if each.name == "tranche"]
        shared = [each for each in self.analysis.terms if each.name in PER_FACILITY and "(" not in each.label]
        entered = [each for each in shared if each.entered]
        return Analysis(terms=(*(amounts if len(amounts) == 1 else ()), *entered, *its, *shared))

    def is_secured_on_property(self) -> Known:
        if self.line == "real_estate" or says("premises", self._words("security")):
            return True
        return False if self.analysis.term("security") and not self.analysis.term("value") else None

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
            return (
                None
                if any(self._shows(name, "product") or self._by_clues(name) for name in special)
                else True
            )
        if kind == "real_estate" and says("premises", self._words("purpose")):
            return None
        if self.line or (kind == "consumer" and self._shows("business", "borrower")):
            return False
        return None if self._score(kind) or not any(map(self._score, _LINES)) else False

    def _among_rivals(self, kind: str) -> Known:
        kinds = load("kinds")
        group = kinds[kind].get("among", "")
        if group == "form" and self._has_tranche(kind):
            return True
        if group == "grade" and (rated := self._by_rating(kind)) is not None:
            return rated
        rivals = [name for name, entry in kinds.items() if group and entry.get("among") == group]
        for shown in (self._by_signs, self._terms, self._by_clues, self._by_subject):
            if shown(kind) or any(map(shown, rivals)):
                return bool(shown(kind))
        return self._by_silence(kind)

    def _by_silence(self, kind: str) -> Known:
        """Some kinds would be named if the deal were one."""
        entry = load("kinds")[kind]
        if entry.get("among") == "form" and self._opening and self.analysis.term("tenor"):
            return None if _signs("revolving").find(self._opening) else kind == "term_loan"
        if kind == "equipment" and self.line == "corporate" and says("buying", self._words("purpose")):
            return True if self._shows(kind, "security") else None
        lacks_sponsor = kind == "sponsored" and self._opening and not self.analysis.term("sponsor")
        mentioned = kind in lexicon("kinds").keys(self.description) or _clues(kind).find(self._opening)
        return False if (entry.get("speciality") or lacks_sponsor) and self.line and not mentioned else None

    def _by_rating(self, kind: str) -> Known:
        """A borrower below investment grade need not be leveraged."""
        if (notch := stated("rating", self.analysis).number) is None:
            return None
        is_high = notch >= RATINGS.index("BBB-")
        return is_high if kind == "investment_grade" else False if is_high else None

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
        places = {"form": ("product",), "rate": ("pricing",), "repayment": ("repayment", "tenor")}.get(group)
        if places:
            return self._shows(kind, *places)
        return bool(_signs(kind).find(self.description)) or (group == "use" and self._shows(kind, "security"))

    def _by_clues(self, kind: str) -> bool:
        return len(_clues("sponsored" if kind == "leveraged" else kind).keys(self._opening)) > 1

    def _by_subject(self, kind: str) -> bool:
        """Where no term names the kind: the one use that the teaser gives the property, or a tranche's name."""
        kinds = load("kinds")
        if kinds[kind].get("among") == "grade":
            return self._has_tranche(kind)
        return (_uses_in(self.subject) or _uses_in(self._opening) - {"land"}) == {kind}

    def _has_tranche(self, kind: str) -> bool:
        return any(_signs(kind).find(each.label) for each in self.analysis.terms if each.name == "tranche")

    @cached_property
    def _opening(self) -> str:
        return "".join(paper.text[:_OPENING] for paper in self.papers[:1])

    @cached_property
    def subject(self) -> str:
        """The lines that say what the property is, or else the sentence that asks for the loan."""
        lines = _SUBJECT.findall(self._opening)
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
        lines = [line for line in self._opening[:600].splitlines() if line.strip()]
        titles = [
            line for at, line in enumerate(lines) if len(line) < 100 and (not at or line.startswith("# "))
        ]
        return _DENIED.sub("", " | ".join(line.strip("#* ") for line in titles))


@cache
def _signs(kind: str) -> Lexicon:
    entry = load("kinds")[kind]
    return Lexicon({kind: entry.get("signs", entry["words"])})


@cache
def _clues(kind: str) -> Lexicon:
    return Lexicon({clue: clue for clue in words(load("kinds")[kind].get("clues", ""))})


def _uses_in(text: str) -> set[str]:
    return {
        name
        for name, entry in load("kinds").items()
        if entry.get("among") == "use" and _signs(name).find(text)
    }
