"""Whether a document proposes a loan at all."""

import re
from collections.abc import Sequence

from tieout.credit.deal.labels import terms_labelled
from tieout.credit.deal.vocabulary import cue, says
from tieout.credit.papers import Paper, having
from tieout.errors import InputError
from tieout.evidence import figures_in
from tieout.text.markup import plain

_OPENING = 6000
_TITLE_LINES = 4
_INTRODUCTION = 600
_LOAN_TERMS = {
    "borrower",
    "product",
    "purpose",
    "amount",
    "tenor",
    "pricing",
    "margin",
    "repayment",
    "security",
}
# The borrower under a label, or defined as one.
_NAMED = re.compile(
    r"(?m)(?i:^[\W\d_]{0,12}(?:the )?(?:borrower|applicant|obligor|issuer)(?:\(s\)|s| name)?)"
    r"[*_ ]*(?:[:|\t]| {2}|\.{2,})[\s*_|]*"
    r"(?!(?:An?|Any|The|Must)\b)[A-Z\d]|[A-Z][^\n]{2,120}\(the [\"“]Borrower"
)
_FIX = "A teaser, term sheet or credit request names a borrower and the loan that it wants. Give one of those first."


def require_teaser(papers: Sequence[Paper]) -> None:
    """Raise InputError unless the first of a deal's files proposes a loan. It needs no model."""
    if not (files := having(papers, "teaser", "deal")):
        raise InputError("There is no teaser to read.", _FIX)
    _check(files[0])


def _check(paper: Paper) -> None:
    opening = paper.text[:_OPENING]
    if _NAMED.search(opening) and (says("lending", _NAMED.sub("", opening)) or _has_amount(opening)):
        return
    lines = [plain(line) for line in opening.splitlines() if re.search(r"\w", line)][:_TITLE_LINES]
    titles = [line for line in lines if len(line) < 120 and not line.endswith(".") and not _has_amount(line)]
    titled = says("deal_titles", *titles)
    if not titled and (other := cue("other_titles").search("\n".join(titles))):
        raise InputError(f'{paper.name} is not a loan teaser: its title says "{other[0]}".', _FIX)
    if not titled and says("rules_itself", opening[:_INTRODUCTION]):
        raise InputError(f"{paper.name} is not a loan teaser: it sets out rules.", _FIX)
    if not (says("lending", opening) and _has_amount(paper.text[: 3 * _OPENING])):
        raise InputError(f"{paper.name} is not a loan teaser: it names no loan with an amount.", _FIX)
    lent = [line for line in re.split(r"\n\s*\n", opening) if says("lending", line) and _has_amount(line)]
    is_brief = len(paper.text) < _OPENING
    # A long report is sure to speak of "needs" and of "debt" somewhere.
    asks = any(
        says("asking", line) and (says("loan", line) or says("borrowing", line) or _asks_for_debt(line))
        for line in lent
    )
    describes = (says("loan", *titles) or (is_brief and says("loan", *lent))) and len(
        cue("ruling").findall(opening)
    ) < 3
    if not (titled or asks or describes or _has_terms(opening)):
        raise InputError(f"{paper.name} is not a loan teaser: it proposes no loan to anyone.", _FIX)


def _asks_for_debt(text: str) -> bool:
    return any(says("lending", match[1]) for match in cue("asking", r"{}(.{0,40})").finditer(text))


def _has_terms(opening: str) -> bool:
    """A term sheet with no title and no name is one still."""
    labels = re.findall(r"(?m)^[\W\d]{0,12}([^\W\d][\w /-]{2,30}?)[* ]*(?:[:|\t]|  )", opening)
    unbounded = (label for label in labels if not says("covenant", label))
    named = {name for label in unbounded for name in terms_labelled(label)[:1]}
    return len(named & _LOAN_TERMS) > 2


def _has_amount(text: str) -> bool:
    return any(each.kind == "amount" and (not each.bare or each.size >= 10_000) for each in figures_in(text))
