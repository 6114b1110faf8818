"""Arithmetic that a text writes out, such as "(1,600 + 1,400) / 2 = 1,500", as formulas over its figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tieout.text.figures import Figure

EQUALS = re.compile(r"(?<![<>!=])=(?![=>])|≈")
_FACTORS = frozenset({4, 12, 52, 100, 360, 365})
_TIMES = re.compile(r"(?<![A-Za-z])[x×·](?= ?\(*[$€£¥]?\d)|(?<=[ )])[x×](?= )(?<!\d .)")
_OVER = re.compile(r"/(?![a-z])")
# A bracket with no digits in it, such as "(FY2025)" once its date is blotted out, is a label like any word.
_TOKEN = re.compile(
    rf"(?P<w>\([^()\d\n]*\)|(?:[^\W\d]|[\0~/])[\w\0&'’-]*)|(?P<equals>{EQUALS.pattern})|\n|\S"
)
_SIGNS = dict(zip("+-−–*×÷^()[]\n", "+---**/^()()\n", strict=True))
_SIDE = re.compile(r"(?:-?\()*n\)*(?:[-+*/^](?:-?\()*n\)*)*")
_LONGEST, _MOST_WORDS = 120, 3


class Side(NamedTuple):
    """What stands on one side of an equals sign."""

    formula: str
    """In Python's notation, with x0, x1… for its figures. Its constants are written in."""
    figures: tuple["Figure", ...]
    start: int
    end: int

    @property
    def is_result(self) -> bool:
        return self.formula == "x0"


Equation = list[Side]


class _Token(NamedTuple):
    shape: str
    """An operator, a bracket, "=" or a line's end; else "n" for a number, "w" for a word and "." for a stop."""
    start: int
    end: int
    figure: "Figure | None" = None
    counts: bool = False
    """Whether it is the number of terms in one of the text's sums."""


def with_plain_operators(text: str) -> str:
    """The text, as long as before, with no operator that could be read as the unit of the number before it."""
    return _OVER.sub("÷", _TIMES.sub("*", text))


def parse_equations(text: str, numbers: Sequence["Figure"]) -> Iterator[Equation]:
    """Each chain of sides that holds a calculation and a result. `numbers` are the text's, not yet joined in ranges."""
    for chain in _chains(text, _tokens(text, numbers)):
        # In "Average of 3 years = (…) / 3 = 5" the first number is part of a label.
        if chain and chain[0].is_result and any(side.is_result for side in chain[1:]):
            chain = chain[1:]
        if {side.is_result for side in chain} == {True, False}:
            yield chain


def _tokens(text: str, numbers: Sequence["Figure"]) -> list[_Token]:
    tokens: list[_Token] = []
    at = 0
    for number in numbers:
        tokens += _between(text, at, number.start)
        if number.sign and tokens and tokens[-1].shape in "n)" and number.text[0] in _SIGNS.keys() - {"("}:
            # In "5 -3" the sign subtracts.
            tokens.append(_Token(_SIGNS[number.text[0]], number.start, number.start + 1))
            number = replace(number, text=number.text[1:], start=number.start + 1, sign=0)
        tokens.append(_Token("n", number.start, number.end, number))
        at = number.end
    tokens = list(_unwrapped(tokens + _between(text, at, len(text))))
    shape = re.sub("[w()]", "", "".join(token.shape for token in tokens))
    counts = {2, *(terms.count("n") for terms in re.findall(r"n(?:[-+]n)+", shape))}
    return [
        each._replace(counts=True) if each.figure and each.figure.digits in counts else each
        for each in tokens
    ]


def _between(text: str, start: int, end: int) -> list[_Token]:
    shapes = {"w": "w", "equals": "="}
    return [
        _Token(shapes.get(match.lastgroup or "") or _SIGNS.get(match[0], "."), *match.span())
        for match in _TOKEN.finditer(text, start, end)
    ]


def _unwrapped(tokens: list[_Token]) -> Iterator[_Token]:
    """Without the ends of lines in the middle of a calculation. A dash that begins a line is a bullet."""
    for at, token in enumerate(tokens):
        inside = token.shape == "\n" and 1 < at < len(tokens) - 1
        ends_open = inside and tokens[at - 1].shape in "+-*/" and tokens[at - 2].shape in "n)"
        if not (ends_open or (inside and tokens[at - 1].shape in "n)" and tokens[at + 1].shape in "+/")):
            yield token


def _chains(text: str, tokens: list[_Token]) -> Iterator[Equation]:
    """The sides that equals signs join, from line to line where a line begins with one or repeats a label."""
    marks = [-1, *(at for at, token in enumerate(tokens) if token.shape == "="), len(tokens)]
    chain: Equation = []
    for left, right in pairwise(marks):
        run = _trimmed(tokens[left + 1 : right])
        after, before = left >= 0, right < len(tokens)
        if after and before and (whole := _side(run)):
            chain.append(whole)
            continue
        chain += filter(None, [_opening(run)] if after else [])
        unfinished = after and before and chain and not chain[-1].is_result
        if unfinished and _is_repeated(text, tokens[left].start, tokens[right].start):
            continue
        yield chain
        chain = list(filter(None, [_closing(run)] if before else []))


def _trimmed(run: list[_Token]) -> list[_Token]:
    filled = [at for at, token in enumerate(run) if token.shape != "\n"]
    return run[filled[0] : filled[-1] + 1] if filled else []


def _is_repeated(text: str, first: int, second: int) -> bool:
    """Whether the equals signs at these offsets are on lines that follow each other and begin alike."""
    lines = text[text.rfind("\n", 0, first) + 1 : second].splitlines()
    labels = [EQUALS.split(line)[0].strip() for line in lines if line.strip()]
    return len(labels) == 2 and labels[0] == labels[1]


def _opening(run: list[_Token]) -> Side | None:
    """The side that these tokens begin with. After its first number, a word ends it."""
    lead = len(list(takewhile(lambda token: token.shape == "w", run[:_MOST_WORDS])))
    run = list(takewhile(lambda token: token.shape not in "w.\n", run[lead:_LONGEST]))
    return next(filter(None, (_side(run[:end]) for end in range(len(run), 0, -1))), None)


def _closing(run: list[_Token]) -> Side | None:
    """The side that they end with."""
    run = list(takewhile(lambda token: token.shape not in ".\n", run[:-_LONGEST:-1]))[::-1]
    side = next(filter(None, (_side(run[start:]) for start in range(len(run)))), None)
    return None if side and side.is_result and run[-1].shape != "n" else side


def _side(run: list[_Token]) -> Side | None:
    if len(run) > _LONGEST or "w" * (_MOST_WORDS + 1) in "".join(token.shape for token in run):
        return None
    run = [token for token in run if token.shape != "w"]
    shape = "".join(token.shape for token in run)
    depths = list(accumulate((each == "(") - (each == ")") for each in shape))
    if not _SIDE.fullmatch(shape) or depths[-1] or min(depths) < 0 or _is_range_or_years(run, shape):
        return None
    pieces: list[str] = []
    figures: list[Figure] = []
    for at, token in enumerate(run):
        if not token.figure:
            pieces.append("**" if token.shape == "^" else token.shape)
        elif _is_constant(token.figure, shape[:at], shape[at + 1 :], counts=token.counts):
            pieces.append(str(int(token.figure.digits)))
        else:
            pieces.append(f"x{len(figures)}")
            figures.append(token.figure)
    return Side(" ".join(pieces), tuple(figures), run[0].start, run[-1].end) if figures else None


def _is_range_or_years(run: list[_Token], shape: str) -> bool:
    """As "$20-25B" and "2019 / 2018" are."""
    first, last = run[0].figure, run[-1].figure
    if not first or not last or len(shape) != 3:
        return False
    shares_unit = (first.kind, first.power) != (last.kind, last.power) and first.digits < last.digits
    is_range = shape == "n-n" and first.end + 1 == last.start and not first.power and shares_unit
    return is_range or all(re.fullmatch(r"(?:19|20)\d\d", each.text) for each in (first, last))


def _is_constant(number: "Figure", before: str, after: str, *, counts: bool) -> bool:
    """Whether it needs no source: a calendar number or 100, an average's count, an exponent, or the 1 of a rate."""
    if not re.fullmatch(r"\d+|100 ?%|(?:36[05]|52|12) \w+", number.text) or number.power or number.currency:
        return False
    if re.search(r"\^(?:\((?:n/)?)?\Z", before):
        return True
    if number.digits == 1:
        return bool(re.search("[*/^]", before + after)) and "/" not in (before[-1:], after[:1])
    if counts and before.endswith("/"):
        return True
    is_factor = (
        before.endswith(("*", "/")) or after.startswith("*") or (after[:1] == "/" and number.digits > 100)
    )
    return is_factor and number.digits in _FACTORS and (number.kind != "percent" or not before.endswith("/"))
