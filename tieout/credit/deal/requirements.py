"""What a deal needs for approval, and which of it the files or the user have given."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from pydantic import BaseModel

from tieout.credit.deal.entries import entry_citations, known_term, own_name
from tieout.credit.deal.excerpts import excerpts
from tieout.credit.deal.files import File, files_of
from tieout.credit.deal.kinds import floats, kinds_of
from tieout.credit.deal.mentions import shortened
from tieout.credit.deal.procedure import demands
from tieout.credit.deal.records import Analysis, Priority, Requirement
from tieout.credit.deal.setting import above
from tieout.credit.deal.vocabulary import load, pattern
from tieout.credit.papers import ENTRIES, Citation, Entry, Paper, having
from tieout.evidence import Passage
from tieout.models import Model, UnfitReply
from tieout.text.vocabulary import words

_PRIORITIES = ("critical", "important", "supporting")
_MOST_ADDED = 6
_UNREAD = Requirement(
    name="Needs particular to this deal",
    category="Other",
    why="The standard list covers a kind of deal, not what is special to this one.",
    priority="supporting",
    note="The model's suggestions could not be read.",
)


class _Suggestion(BaseModel):
    name: str
    category: str
    why: str
    priority: Priority
    passage: str | None = None
    words: str | None = None


class _Suggestions(BaseModel):
    requirements: list[_Suggestion]


def discover_requirements(
    analysis: Analysis, papers: Sequence[Paper], model: Model, tell: Callable[[str], None]
) -> tuple[Requirement, ...]:
    files = files_of(having(papers, "teaser", "deal"))
    kinds = kinds_of(analysis, files[0].paper if files else None)
    tell(f"Listing what this kind of deal needs: {', '.join(sorted(kinds)).replace('_', ' ')}")
    needs = [
        each for each in load("requirements")["needs"] if "for" not in each or kinds & {*words(each["for"])}
    ]
    found = [_from_text(_standard(each), each.get("cues", ""), files) for each in needs]
    for procedure in files_of(having(papers, "procedure")):
        tell(f"Reading what {procedure.paper.name} asks for")
        for demand in demands(procedure, kinds):
            found = _with_demand(found, demand, files)
    if not model.small:
        tell("Asking the model what else this deal needs")
        found += _suggested(found, files, model)
    return refill(found, analysis, {})


def refill(
    requirements: Sequence[Requirement], analysis: Analysis, entries: Mapping[str, Entry]
) -> tuple[Requirement, ...]:
    """`analysis` is as `with_entries` gave it. An entry may make the rate float, or fix it."""
    base_rate = _standard(
        next(each for each in load("requirements")["needs"] if each.get("terms") == "base_rate")
    )
    kept = [each for each in requirements if each.term != "base_rate" or each.rule or floats(analysis)]
    if floats(analysis) and all(each.term != "base_rate" for each in kept):
        kept.append(base_rate)
    typed = {
        name: {"status": "filled", "value": entry.value, "citation": citation, "note": ""}
        for entry, citation in entry_citations(entries)
        for name in (entry.name, own_name(entry.label))
    }
    filled = [
        each.model_copy(update=typed.get(own_name(each.name)) or _state(each, analysis, typed))
        for each in kept
    ]
    return tuple(sorted(filled, key=lambda each: _PRIORITIES.index(each.priority)))


def _standard(need: Mapping[str, Any]) -> Requirement:
    fields = {key: need[key] for key in ("name", "category", "why", "priority")}
    return Requirement(**fields, term=need.get("terms", "").partition(",")[0])


def _fillers(term: str) -> list[str]:
    """The term, and those that will do in its place."""
    lists = (words(each.get("terms", "")) for each in load("requirements")["needs"])
    return next((names for names in lists if names[:1] == [term]), [term])


def _state(
    requirement: Requirement, analysis: Analysis, typed: Mapping[str, dict[str, Any]]
) -> dict[str, Any]:
    names = _fillers(requirement.term) if requirement.term else []
    if entered := next((typed[name] for name in names if name in typed), None):
        return entered
    term = next(filter(None, map(analysis.term, names)), None) or analysis.term(own_name(requirement.name))
    if term and not term.disputed:
        value = f"{term.value} ({term.period})" if term.period else term.value
        return {"status": "filled", "value": value, "citation": term.citation, "note": ""}
    is_open = {"status": "open", "value": "", "citation": None, "note": ""}
    if term:
        return is_open | {"citation": term.citation, "note": "The figures disagree. Enter the right one."}
    if other := next((each for each in analysis.terms if each.name in names), None):
        return is_open | {
            "citation": other.citation,
            "note": f"Only a {other.kind} is stated: {other.value}.",
        }
    return is_open if requirement.citation and requirement.citation.source == ENTRIES else {}


def _from_text(requirement: Requirement, cues: str, files: Sequence[File]) -> Requirement:
    """A report that is only demanded or promised has not been given."""
    cued = [(text, passage) for text, passage in _texts(files) if cues and pattern(cues).search(text)]
    if given := next(((text, passage) for text, passage in cued if not _demands(text, passage)), None):
        return _given(requirement, *given)
    touched = {"citation": Citation.of(cued[0][1]), "note": "Mentioned, but not given."} if cued else {}
    return requirement.model_copy(update=touched)


def _given(requirement: Requirement, text: str, passage: Passage) -> Requirement:
    return requirement.model_copy(
        update={"status": "filled", "value": shortened(text), "citation": Citation.of(passage)}
    )


def _texts(files: Sequence[File]) -> Iterator[tuple[str, Passage]]:
    for file in files:
        yield from ((each.text, each.passage) for each in file.sentences)
        for row in (each for each in file.passages if each.cells and not file.is_long):
            unit = f" ({row.unit})" if row.unit else ""
            yield from (
                (f"{label}: {cell}{unit}", row) for label, cell in pairwise(row.cells) if label[:1].isalpha()
            )


def _demands(text: str, passage: Passage) -> bool:
    vocabulary = load("requirements")
    parts = (part for part in above(passage) if not part.lower().endswith("terms and conditions"))
    return bool(
        pattern(vocabulary["demand"]).search(text)
        or any(map(pattern(vocabulary["demand_part"]).search, parts))
    )


def _with_demand(found: list[Requirement], demand: Requirement, files: Sequence[File]) -> list[Requirement]:
    """A demand for what is listed already gives that its rule."""
    cued = (
        each["name"]
        for each in load("requirements")["needs"]
        if pattern(each.get("cues", "")).search(demand.name)
    )
    names = {own_name(demand.name), *map(own_name, cued)}
    for at, known in enumerate(found):
        if own_name(known.name) in names or (demand.term and known.term == demand.term):
            priority = min(known.priority, demand.priority, key=_PRIORITIES.index)
            return [
                *found[:at],
                known.model_copy(update={"rule": demand.rule, "priority": priority}),
                *found[at + 1 :],
            ]
    cues = "" if demand.term else demand.name.replace(",", " ")
    return [*found, _from_text(demand, cues, files)]


def _suggested(found: Sequence[Requirement], files: Sequence[File], model: Model) -> list[Requirement]:
    passages = {passage.id: passage for passage in excerpts(files, model)}
    try:
        reply = model.ask(
            "credit/deal_needs", _Suggestions, max_tokens=1200, passages=passages.values(), listed=found
        )
    except UnfitReply:
        return [_UNREAD]
    added: list[Requirement] = []
    for each in reply.requirements:
        term, passage = known_term(each.name) or "", passages.get(each.passage or "")
        if not own_name(each.name) or any(
            own_name(each.name) == own_name(k.name) or term == k.term != "" for k in (*found, *added)
        ):
            continue
        new = Requirement(**each.model_dump(exclude={"passage", "words"}), term=term)
        quoted = passage and each.words and not term and each.words in f"{passage.quote}\n{passage.reading}"
        is_given = passage and quoted and not _demands(passage.quote, passage)
        added.append(_given(new, each.words or "", passage) if passage and is_given else new)
    return added[:_MOST_ADDED]
