"""A spreadsheet's value as its number format displays it."""

import re
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|[#0?.,]*[#0?][#0?.,]*(?:e[+-]0+)?|.', re.I | re.S)
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+(?:\.\d+)?)\]")
_DATE_PART = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|y+|m+|d+|.', re.I | re.S)
# As in "#\ ##0", or India's "##\,##\,##0".
_OWN_GROUPING = re.compile(r"(?<=#)(?:\\?[ \xa0\u202f'’]|\\[,.])(?=##)")
_SCALES = ("", "k", " million", " billion")
# Any word after the number, unless it is a currency's code.
_NAMES_SCALE = re.compile(r"\b(?!(?![MT]IO|TSD|MRD)[A-Z]{3}\b)[^\W\d]")
_WIDE = Context(prec=700, rounding=ROUND_HALF_UP)


def displayed(value: object, code: str, *, unit_stated: bool = False) -> str:
    """A format that divides the value and does not say so gets its scale in words, unless a caption has stated it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date):
        return _date(value, code)
    if isinstance(value, int | float):
        # Excel keeps fifteen digits, which hides the noise in 0.1 + 0.2.
        number = Decimal(f"{value:.15g}")
        return _number(number, code, unit_stated) if number.is_finite() else str(value)
    return str(value)


def _number(value: Decimal, code: str, unit_stated: bool) -> str:
    tokens, signed = _section(value, _OWN_GROUPING.sub(",", code))
    digits = [token for token in tokens if token[0] in "#0?.," and re.search("[#0?]", token)]
    if "/" in tokens or "@" in tokens or len(digits) > 1:
        return _general(value)
    size = abs(value).scaleb(2 * tokens.count("%"))
    parts = [_digits(size, token) if token in digits else _literal(token, size) for token in tokens]
    if digits and (commas := _divisions(digits[0])) and not unit_stated:
        at = tokens.index(digits[0])
        if not _NAMES_SCALE.search("".join(parts[at + 1 :])):
            parts[at] = _scaled(size, commas)
    text = "".join(parts).strip()
    return f"-{text}" if signed and value < 0 and re.search("[1-9]", text) else text


def _section(value: Decimal, code: str) -> tuple[list[str], bool]:
    """The part of the format for this value, and whether it leaves the minus sign to be added."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if _CONDITION.search(code):
        tokens = next((each for each in sections if _admits(each, value)), ["General"])
        return tokens, not {"-", "(", "\\-", "\\("} & set(tokens)
    index = 1 if value < 0 else 2 if value == 0 else 0
    if index >= len(sections):
        return sections[0], True
    # Red alone marks a loss on the screen, and text has no colour.
    return sections[index], not re.search(
        r"[-−–(△▲▼]|CR|DR", re.sub(r"_.|\[[^\]]*\]", "", "".join(sections[index]))
    )


def _admits(tokens: list[str], value: Decimal) -> bool:
    if not (condition := _CONDITION.search("".join(tokens))):
        return True
    limit = Decimal(condition[2])
    return ("<" if value < limit else ">" if value > limit else "=") in condition[1]


def _digits(value: Decimal, pattern: str) -> str:
    pattern, _, exponent = pattern.lower().partition("e")
    bare = pattern.rstrip(",")
    whole, _, fraction = bare.partition(".")
    if exponent:
        return f"{float(value):.{len(fraction)}E}"
    value = value.scaleb(-3 * _divisions(pattern))
    rounded = value.quantize(Decimal(1).scaleb(-len(fraction)), context=_WIDE)
    if not rounded and "0" not in bare:
        return ""
    before, _, after = f"{rounded:{',' if ',' in whole.rstrip(',') else ''}f}".partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")


def _divisions(pattern: str) -> int:
    """Each comma after the last whole digit, or after the decimals, divides by a thousand."""
    bare = pattern.rstrip(",")
    whole = bare.partition(".")[0]
    return len(pattern) - len(bare) + len(whole) - len(whole.rstrip(","))


def _scaled(value: Decimal, divisions: int) -> str:
    step = min(divisions, len(_SCALES) - 1)
    return _digits(value.scaleb(-3 * step), "#,##0.###") + _SCALES[step]


def _literal(token: str, value: Decimal) -> str:
    if token.lower() == "general":
        return _general(value)
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "_*[":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _general(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _date(value: date, code: str) -> str:
    """Months in words stay as displayed. All-digit dates are given as ISO, which 01/02/24 cannot be taken for."""
    tokens = _DATE_PART.findall(code.partition(";")[0])
    kinds = {token.lower() for token in tokens}
    if isinstance(value, datetime) and value.time() != time() and "h" in kinds:
        return value.isoformat(" ", "minutes")
    if "h" in kinds or (not kinds & {"mmm", "mmmm"} and kinds & {"d", "dd"}):
        return f"{value:%Y-%m-%d}"
    # A two-digit year is written out, since Mar-25 also reads as a day.
    parts = {"yy": f"{value:%Y}", "yyyy": f"{value:%Y}", "mmm": f"{value:%b}", "mmmm": f"{value:%B}"}
    parts |= {"m": str(value.month), "mm": f"{value:%m}", "d": str(value.day), "dd": f"{value:%d}"}
    parts |= {"ddd": f"{value:%a}", "dddd": f"{value:%A}", "mmmmm": f"{value:%b}"}
    return "".join(parts.get(token.lower()) or _literal(token, Decimal(0)) for token in tokens)
