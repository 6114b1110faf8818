"""The headings of a policy that only their shape marks, as in a file saved as plain text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tieout.credit.policy.vocabulary import says

_NUMBERING = re.compile(
    r"(?:(?:Section|Article|Rule|Part|Clause|Chapter) (?:[\dIVX]+(?:\.\d+)*[.:]?|[A-H][.:]) (?:[-–—] )?"
    r"|[A-Z]{0,3}-?\d{1,3}(?:\.\d{1,3})+\.?\s+|[A-Z]\. |\d{1,2}\.?\s+|\(\w{1,4}\) )(?=[A-Z\"“(])"
)
_LINE = re.compile(r"[^\r\n\f\ufeff]*[^\s\ufeff]")
_BARE = re.compile(r"[A-Z](?:[^\W\d]|[ ,&/'’()-]){2,58}")


@dataclass(frozen=True)
class _Line:
    start: int
    raw: str

    @property
    def number(self) -> str:
        """As "3.2.", so that it begins with that of each heading above it."""
        numbering = _NUMBERING.match(self.raw.lstrip())
        digits = numbering and re.search(r"\d+(?:\.\d+)*", numbering[0])
        return f"{digits[0]}." if digits and not self.raw.lstrip().startswith("(") else ""

    @property
    def words(self) -> str:
        return unnumbered(self.raw.strip())

    @property
    def is_bare(self) -> bool:
        """Capitals are a mark, and the tie-out knows them for one."""
        return bool(_BARE.fullmatch(self.words)) and not self.raw.isupper() and not says("binding", self.raw)


@dataclass(frozen=True)
class Outline:
    text: str

    @cached_property
    def body(self) -> str:
        """The text with line breaks in place of these headings, so that offsets into it still hold."""
        pieces, end = [], 0
        for line in self._headings:
            pieces += [self.text[end : line.start], "\n" * len(line.raw)]
            end = line.start + len(line.raw)
        return "".join([*pieces, self.text[end:]])

    def above(self, offset: int) -> tuple[str, ...]:
        """The outermost first."""
        return self._stacks[bisect_right(self._lines, offset, key=lambda line: line.start) - 1]

    @cached_property
    def _lines(self) -> list[_Line]:
        return [_Line(match.start(), match[0]) for match in _LINE.finditer(self.text)]

    @cached_property
    def _headings(self) -> dict[_Line, None]:
        is_plain = not any(line.raw.startswith("#") for line in self._lines)
        padded = [_Line(0, ""), *self._lines]
        return dict.fromkeys(
            line
            for before, line, after in zip(padded, self._lines, self._lines[1:], strict=False)
            if line.is_bare
            and (is_plain or line.words != line.raw.strip())
            and _stands_alone(before, line, after)
        )

    @cached_property
    def _stacks(self) -> list[tuple[str, ...]]:
        stacks: list[tuple[str, ...]] = []
        stack: Sequence[_Line] = ()
        for line in self._lines:
            if line.raw.startswith("#") or (line.raw.isupper() and _BARE.fullmatch(line.words)):
                stack = ()
            elif line in self._headings:
                stack = (*(each for each in stack if each.number and _is_under(line, each)), line)
            elif line.number:
                stack = [
                    each
                    for each in stack
                    if not each.number or _is_under(line, each) or line.number.count(".") == 1
                ]
            stacks.append(tuple(each.words for each in stack))
        return stacks


def unnumbered(text: str) -> str:
    match = _NUMBERING.match(text)
    return text[match.end() :] if match else text


def _stands_alone(before: _Line, line: _Line, after: _Line) -> bool:
    """An item of a list, or a cell on a line of its own, has others like it next to it."""
    depth = line.number.count(".")
    alike = any(each.is_bare and each.number.count(".") == depth for each in (before, after) if each.start)
    is_item = depth == before.number.count(".") == 1
    return not (alike or is_item) and not before.raw.endswith(":") and not after.raw.lstrip()[0].islower()


def _is_under(line: _Line, heading: _Line) -> bool:
    return not line.number or (line.number != heading.number and line.number.startswith(heading.number))
