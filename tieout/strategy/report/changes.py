"""The sections of "What changed", with first what bears most on the moves."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby

from tieout.evidence import Figure, figures_in
from tieout.strategy.committee.records import ChangedFigure, Changes, Event, MoveChange
from tieout.strategy.pages import summary
from tieout.strategy.report.outline import Entry, Line, Quote, Section, Tag

_PRECISE = Decimal("0.001")


def changed(changes: Changes) -> list[Section]:
    news, filed = (
        [_event(each) for each in changes.events if (each.source == "F1") == f1] for f1 in (False, True)
    )
    figures = [_figure(each) for each in changes.figures]
    parts = (
        Section("news", "News", news, most=4, minor=True),
        Section(
            "figures", "Figures", figures, columns=("Figure", "Was", "Now", "Change"), most=6, minor=True
        ),
        Section("changed-moves", "Moves", list(_moves(changes)), most=5, minor=True),
        Section("filed", "New in the financials", filed, most=3, minor=True),
    )
    if changes.nothing and not any(part.entries for part in parts):
        return []
    gone = f" Passages that are gone or reworded: {changes.passages_gone}." if changes.passages_gone else ""
    return [
        Section("changes", "What changed", note=summary(changes) + gone),
        *(part for part in parts if part.entries),
    ]


def outcome_tag(change: MoveChange) -> Tag:
    if change.in_doubt:
        return Tag("Kept, but in doubt", "review")
    if change.outcome == "kept":
        return Tag(f"Kept since {change.since}" if change.since else "Kept")
    return Tag(change.outcome.capitalize(), "none" if change.outcome == "dropped" else "info")


def delta(figure: ChangedFigure) -> str:
    """As "+6.1%" or "−0.6 points". Blank unless the leading figure on each side is plainly in the same unit."""
    was, now = figures_in(figure.was), figures_in(figure.now)
    # A figure whose table changed its unit is followed by the earlier unit.
    other_unit = figure.was.endswith(")") != figure.now.endswith(")")
    # Two sentences are compared only if nothing but their first figures, and what follows those, differs.
    other_subject = (
        figure.now == figure.passage and was and now and _lead(figure.was, was) != _lead(figure.now, now)
    )
    if not was or len(was) != len(now) or other_unit or other_subject:
        return ""
    if figure.now != figure.passage and len(now) > 1:
        return ""
    return _difference(was[0], now[0])


def _lead(text: str, figures: list[Figure]) -> list[str]:
    """The words before the first figure, less those with a digit, which name its period."""
    return [word for word in text[: figures[0].start].split() if not any(map(str.isdigit, word))]


def _difference(was: Figure, now: Figure) -> str:
    unlike = (was.kind, was.currency, was.bare) != (now.kind, now.currency, now.bare)
    if unlike or was.value == now.value or any(each.upto or each.bracketed for each in (was, now)):
        return ""
    if was.kind == "percent":
        return f"{now.value - was.value:+} points".replace("-", "−")
    if min(was.value, now.value) <= 0:
        return ""
    # From $44.1 billion to $46.7 billion can be anything from 5.7% to 6.1%, so it is 6%.
    is_precise = was.step / was.value + now.step / now.value < _PRECISE
    change = round(100 * (now.value / was.value - 1), int(is_precise))
    return f"{change:+,}%".replace("-", "−") if change else "under 1%"


def _figure(figure: ChangedFigure) -> Entry:
    quote = Quote(figure.source, "", figure.passage)
    return Entry(figure.subject, quote=quote, cells=(figure.was, figure.now, delta(figure)))


def _event(event: Event) -> Entry:
    return Entry(quote=Quote(event.source, event.section, event.text))


def _moves(changes: Changes) -> Iterator[Entry]:
    """One that was simply kept is no change, and is marked in the index alone."""
    doubted = sorted((change for change in changes.moves if change.in_doubt), key=lambda change: change.why)
    for why, group in groupby(doubted, lambda change: change.why):
        same = list(group)
        yield Entry(tags=[outcome_tag(same[0])], lines=[Line("", why)], moves=[each.move_id for each in same])
    for change in changes.with_outcome("new", "revised", "dropped"):
        if not change.replaced:
            earlier = change.earlier_title if change.earlier_title != change.title else ""
            yield Entry(
                change.title,
                "" if change.outcome == "dropped" else change.move_id,
                tags=[outcome_tag(change)],
                byline=change.persona,
                lines=[Line("", change.why), Line("In place of", earlier)],
            )
