"""The characters that the pieces of a Word run stand for."""

from tieout.documents.symbols import in_font
from tieout.documents.word_styles import Element, attribute, child, is_on, name_of, number

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# An equation's parts would run together, and make 12 of a half.
_AROUND = {"num": ("(", ")"), "den": ("/(", ")"), "sup": ("^(", ")")}


def characters(piece: Element, font: str) -> str:
    name = name_of(piece)
    if name == "t":
        return in_font(piece.text or "", font)
    if name == "sym":
        return _symbol(piece)
    if name == "fldChar":
        return _filled_in(child(piece, "ffData"))
    return _CHARACTERS.get(name, "")


def spell_equations(body: Element) -> None:
    for equation in body.iter("{*}oMath"):
        for part in equation.iter(*(f"{{*}}{name}" for name in _AROUND)):
            if texts := list(part.iter("{*}t")):
                before, after = _AROUND[name_of(part)]
                texts[0].text = before + (texts[0].text or "")
                texts[-1].text = (texts[-1].text or "") + after


def _symbol(piece: Element) -> str:
    try:
        sign = chr(0xF000 | int(attribute(piece, "char") or "", 16) & 0xFF)
    except ValueError:
        return " "
    drawn = in_font(sign, attribute(piece, "font") or "Symbol")
    return " " if drawn == sign else drawn


def _filled_in(field: Element | None) -> str:
    """An old form's tick boxes and drop-down lists keep their state apart from the text."""
    if (box := child(field, "checkBox")) is not None:
        state = child(box, "checked")
        return "☒" if is_on(child(box, "default") if state is None else state) else "☐"
    if (choices := child(field, "ddList")) is not None:
        entries = [attribute(entry) or "" for entry in choices.iterchildren("{*}listEntry")]
        chosen = number(child(choices, "result"), number(child(choices, "default"), 0))
        return "".join(entries[chosen : chosen + 1])
    return ""
