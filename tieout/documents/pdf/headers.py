"""The header of a table without rules: which columns each of its phrases stands over."""

from collections.abc import Iterator

from tieout.documents.blocks import Cell, Row
from tieout.documents.pdf.geometry import Extent, Line, Rule, Word, covered, met, widened
from tieout.documents.pdf.unruled import amounts
from tieout.documents.text import unwrap
from tieout.documents.vocabulary import NIL, PERIOD, UNIT


def header_depth(lines: list[Line], columns: list[Extent]) -> int:
    """How many lines head a table of amounts."""
    depth = labelled = 0
    for index, line in enumerate(lines):
        if amounts(line) or any(NIL.fullmatch(phrase.text) for phrase in line.phrases):
            return depth
        over_values = line.phrases[-1].left > columns[0][1] or line.right > columns[1][0]
        if over_values and not line.text.endswith(":"):
            labelled += line.left < columns[0][1] and len(line.phrases) > 1
            plain = not all(each.style.bold or PERIOD.search(each.text) for each in line.phrases[1:])
            if labelled > 1 and plain and line.base - lines[index - 1].base > 1.25 * line.size:
                return depth
            depth = index + 1
    return 0


def header_rows(lines: list[Line], columns: list[Extent], rules: list[Rule]) -> list[Row]:
    """Any note of the unit, then one row that names each column in full."""
    notes = [line for line in lines if _is_note(line)]
    header = _Header(columns, rules)
    for line in reversed(lines):
        if line not in notes:
            header.add(line)
    names = [Cell(name, i, i + 1, header=True) for i, name in enumerate(header.names) if name]
    return [*([Cell(line.text, 0, 1)] for line in notes), names]


def _is_note(line: Line) -> bool:
    return len(line.phrases) == 1 and bool(UNIT.search(line.text)) and not PERIOD.search(line.text)


class _Header:
    """Built from the bottom up, since a phrase is understood by what lies under it."""

    def __init__(self, columns: list[Extent], rules: list[Rule]) -> None:
        self.names = [""] * len(columns)
        self._columns = list(columns)
        self._rules = rules
        self._placed: list[tuple[Word, range]] = []

    def add(self, line: Line) -> None:
        spans = [(phrase, self._span(phrase, line)) for phrase in line.phrases]
        for phrase, span in reversed(spans):
            for index in span:
                self.names[index] = unwrap([phrase.text, self.names[index]])
            if len(span) == 1 and span[0]:
                self._columns[span[0]] = widened(self._columns[span[0]], phrase)
        self._placed = spans + self._placed

    def _span(self, phrase: Word, line: Line) -> range:
        own = self._own(phrase, line)
        values = [each for each in line.phrases if each.centre > self._columns[0][1]]
        if phrase not in values or len(values) >= len(self._columns) - 1:
            return own
        return next(filter(None, self._readings(phrase, values, own)), own)

    def _own(self, phrase: Word, line: Line) -> range:
        skipped = len(self._columns) - len(line.phrases)
        if skipped == 0 or (skipped == 1 and line.left > self._columns[0][1]):
            indexes = [line.phrases.index(phrase) + skipped]
        else:
            indexes = covered(phrase, self._columns)
        return range(indexes[0] or min(len(indexes) - 1, 1), indexes[-1] + 1)

    def _readings(self, phrase: Word, values: list[Word], own: range) -> Iterator[range | None]:
        """The ways in which a phrase may head several columns, the surest first."""
        yield self._wrapped(phrase, 1.25)
        yield self._share(phrase, values)
        if len(values) == 1 and all(PERIOD.search(name) for name in self.names[1:]):
            yield range(1, len(self.names))
        yield self._wrapped(phrase, 1.7)
        beneath = any(self.names[index] for index in own)
        if beneath or len(own) > 1 or not met(phrase.left, phrase.right, self._columns):
            yield self._centred(phrase, values)
            yield self._underlined(phrase, values)

    def _wrapped(self, phrase: Word, pitch: float) -> range | None:
        """The columns of the phrase below, if the two are one cell's lines."""
        reach = pitch * phrase.style.size
        near = [(each, span) for each, span in self._placed if each.base - phrase.base < reach]
        under = [(each, span) for each, span in near if each.left < phrase.right and each.right > phrase.left]
        if len({span for _, span in under}) != 1 or self._rule_under(phrase, under[0][0].base):
            return None
        below, span = under[0]
        return span if below.offset(phrase) < 0.6 * phrase.style.size else None

    def _share(self, phrase: Word, values: list[Word]) -> range | None:
        """An equal share, where the names below repeat for each phrase."""
        names = self.names[1:]
        share, place = len(names) // len(values), values.index(phrase)
        repeats = len(values) > 1 and all(names) and names[:share] * len(values) == names
        return range(1 + place * share, 1 + (place + 1) * share) if repeats else None

    def _centred(self, phrase: Word, values: list[Word]) -> range | None:
        """The widest run of columns, short of its neighbours, that the phrase is centred over."""
        low = max((each.right for each in values if each.right < phrase.left), default=0)
        high = min((each.left for each in values if each.left > phrase.right), default=float("inf"))
        free = [
            (i, *column)
            for i, column in enumerate(self._columns)
            if i and low < column[0] and column[1] < high
        ]
        runs = [
            range(first, last + 1)
            for first, left, _ in free
            for last, _, right in free
            if first < last
            and abs((left + right) / 2 - phrase.centre) < 0.25 * (right - left) / (last - first + 1)
        ]
        return max(runs, key=len, default=None)

    def _underlined(self, phrase: Word, values: list[Word]) -> range | None:
        rule = self._rule_under(phrase, phrase.base + 1.5 * phrase.style.size)
        if not rule or sum(rule.start < each.centre < rule.end for each in values) > 1:
            return None
        over = met(rule.start, rule.end, self._columns)
        return range(over[0], over[-1] + 1) if over and over[0] else None

    def _rule_under(self, phrase: Word, floor: float) -> Rule | None:
        between = (
            rule for rule in self._rules if phrase.base < rule.position < floor - 0.5 * phrase.style.size
        )
        return next((rule for rule in between if rule.start < phrase.right and rule.end > phrase.left), None)
