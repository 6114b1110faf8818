"""The signs that Office sets in a picture font, where "£" is drawn as ≤ and "þ" as a ticked box."""

_PRIVATE = 0xF000
_SIGNS = {
    "symbol": {0x2D: "−", 0xA0: "€", 0xA3: "≤", 0xB3: "≥", 0xB4: "×", 0xB7: "•", 0xB9: "≠", 0xBB: "≈"}
    | {ord(same): same for same in " %()+,./0123456789<=>°±"},
    "wingdings": {0x6F: "☐", 0x71: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☑", 0xFB: "✗", 0xFC: "✓"},
    "wingdings2": {0xA3: "☐", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x4F: "✗", 0x50: "✓"},
}


def in_font(text: str, font: str) -> str:
    """`text` as `font` draws it. Files hold such a sign as its byte, or as that byte in the private use area."""
    signs = _SIGNS.get(font.lower().replace(" ", ""))
    if not signs:
        return text
    return "".join(signs.get(ord(each)) or signs.get(ord(each) - _PRIVATE) or each for each in text)
