"""The chair: one model call that groups like moves, pairs those that conflict, and picks the short list."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from tieout.models import Model
from tieout.strategy.committee.records import PLACES, Debate, Minutes, Ruling
from tieout.strategy.stored_run import Workpaper

_REPLY_TOKENS = 2_000
_TOKENS_A_MOVE = 60


def ask_chair(
    model: Model,
    company: str,
    moves: Mapping[str, Workpaper],
    eligible: Collection[str],
    debates: Sequence[Debate],
    earlier: Minutes | None = None,
) -> Minutes:
    """Raises `ModelError`. While the moves are those that the `earlier` minutes are about, these serve."""
    values = {"company": company, "moves": moves, "eligible": eligible, "debates": debates, "places": PLACES}
    # Without the citations and the sizes against revenue, which shift with the briefs.
    matter = [(id, id in eligible, paper.written) for id, paper in moves.items()], debates
    agenda = hashlib.sha256(repr(matter).encode()).hexdigest()
    if earlier and earlier.agenda == agenda:
        return earlier
    room = min(_REPLY_TOKENS + _TOKENS_A_MOVE * len(moves), model.context_window // 4)
    ruling = model.ask(
        "chair/rule", Ruling, max_tokens=room, check=partial(_check, moves, eligible), **values
    )
    return Minutes(agenda=agenda, ruling=ruling)


def _check(moves: Collection[str], eligible: Collection[str], ruling: Ruling) -> None:
    grouped = [id for group in ruling.groups for id in group.move_ids]
    picked = [pick.move_id for pick in ruling.short_list]
    opposed = [id for pair in ruling.conflicts for id in pair.move_ids]
    if unknown := {*grouped, *picked, *opposed}.difference(moves):
        raise ValueError(f"There is no move {min(unknown)}.")
    if len(set(grouped)) < len(grouped) or any(len(group.move_ids) < 2 for group in ruling.groups):
        raise ValueError("A group has two moves or more, and no move is in two groups.")
    if any(len(pair.move_ids) != 2 or len(set(pair.move_ids)) != 2 for pair in ruling.conflicts):
        raise ValueError("A conflict is between exactly two moves.")
    if barred := set(picked).difference(eligible):
        raise ValueError(f"{min(barred)} may not be on the short list.")
    if len(set(picked)) < len(picked) or len(picked) > PLACES or (eligible and not picked):
        raise ValueError(f"The short list has up to {PLACES} different moves, and is not empty.")
    for ids in (set(group.move_ids) for group in ruling.groups):
        if len(ids.intersection(picked)) > 1 or any(
            ids.issuperset(pair.move_ids) for pair in ruling.conflicts
        ):
            raise ValueError("Two moves of one group cannot conflict, nor both be on the short list.")
