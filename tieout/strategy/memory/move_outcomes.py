"""What became of each earlier move, and why."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from tieout.strategy.committee.records import Changes, MoveChange, Outcome
from tieout.strategy.draft import Decision, Draft
from tieout.strategy.memory.earlier_move import EarlierMove, quotation
from tieout.strategy.memory.recall import Memory
from tieout.strategy.relevance import terms
from tieout.strategy.review import Review
from tieout.strategy.work import MovePosition
from tieout.text.citations import without_citations

_AFRESH = "The run started afresh."


def changes_since(memory: Memory, positions: Sequence[MovePosition]) -> Changes:
    earlier = {each.move_id: memory.recall(each.work.persona).moves.get(each.level) for each in positions}
    present = [(position, position.review) for position in positions if position.review]
    moves = [_change(each, review, earlier[each.move_id], memory) for each, review in present]
    cited = {passage.id for _, review in present for passage in review.passages}
    return Changes(
        since=memory.earlier.run.as_of,
        figures=memory.difference.figures(cited),
        events=memory.difference.events(cited, memory.company),
        passages_gone=memory.difference.gone,
        moves=[*moves, *_dropped(memory, earlier, moves)],
    )


def _change(
    position: MovePosition, review: Review, earlier: EarlierMove | None, memory: Memory
) -> MoveChange:
    persona, title = position.work.persona.name, review.marked.title
    change = partial(MoveChange, move_id=position.move_id, persona=persona, title=title)
    if not earlier:
        return change(outcome="new", why=_newcomer(position, memory))
    decision = position.work.decisions.get(position.level, Decision())
    outcome = _outcome(review.marked, earlier.draft, decision)
    said = decision.why if (decision.action == "keep") == (outcome == "kept") else ""
    if outcome == "kept":
        why = " ".join(filter(None, (*earlier.doubts, said)))
        return change(outcome=outcome, why=why, since=earlier.written, in_doubt=bool(earlier.doubts))
    why = _AFRESH if memory.fresh and not earlier.doubts else said or _reason(review, earlier, memory)
    return change(outcome=outcome, why=why, earlier_title=earlier.title)


def _outcome(today: Draft, earlier: Draft, decision: Decision) -> Outcome:
    """The words decide whether a move was kept, whatever its analyst says."""
    if _words(today) == _words(earlier):
        return "kept"
    if decision.action in ("revise", "replace"):
        return "revised" if decision.action == "revise" else "new"
    ours, theirs = terms(today.title), terms(earlier.title)
    return "revised" if 2 * len(ours & theirs) >= len(ours | theirs) else "new"


def _words(move: Draft) -> Draft:
    bare = move.reworded(lambda text: "".join(without_citations(text).split()))
    return bare.model_copy(update={"evidence": ()})


def _reason(review: Review, earlier: EarlierMove, memory: Memory) -> str:
    """For an analyst that gave none."""
    leaned_on = (*review.passages, *(p for finding in review.findings for p in finding.passages[:1]))
    news = [passage for passage in leaned_on if passage.id in memory.difference.news_ids]
    return next(iter([*earlier.doubts, *(f"It cites what is new: {quotation(p)}." for p in news)]), "")


def _newcomer(position: MovePosition, memory: Memory) -> str:
    persona, personas = position.work.persona, memory.earlier.papers.personas
    if any(each.outlook == persona.outlook for each in personas):
        return "It was missing from the earlier run."
    return "The persona was changed." if persona.name in (p.name for p in personas) else "The persona is new."


def _dropped(
    memory: Memory, earlier: Mapping[str, EarlierMove | None], moves: Sequence[MoveChange]
) -> Iterator[MoveChange]:
    """A move whose analyst failed today is missing, and not dropped."""
    successors = {move.move_id: id for id, move in earlier.items() if move}
    new = {change.move_id for change in moves if change.outcome == "new"}
    for move in memory.earlier.run.move_suggestions:
        successor = successors.get(move.move_id)
        if move.exists and (successor is None or successor in new):
            why = f"Replaced by {successor}." if successor else "The persona was changed or removed."
            about = {"move_id": move.move_id, "persona": move.persona, "title": move.title}
            yield MoveChange(**about, outcome="dropped", why=why, replaced=bool(successor))
