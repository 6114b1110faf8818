"""When a reader cannot see text, in any format."""

from enum import StrEnum

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
SMALLEST_POINTS = 2.5
# Out of 255, in red, green or blue. White on Office's lightest grey is 13, and its faintest grey on white is 38.
LEAST_CONTRAST = 26


class Unseen(StrEnum):
    HIDDEN = "hidden text"
    FAINT = "text in the colour of its background"
    COVERED = "covered text"
    OFF_PAGE = "text outside the page"
    TINY = "text too small to read"
    STRUCK = "struck-out text"


def illegible(points: float, ink: Colour | None, ground: Colour | None) -> Unseen | None:
    """Why text of this size and colour cannot be read. A colour that is not known, such as a picture's, is None."""
    if points < SMALLEST_POINTS:
        return Unseen.TINY
    if ink and ground and all(abs(a - b) < LEAST_CONTRAST for a, b in zip(ink, ground, strict=True)):
        return Unseen.FAINT
    return None


def from_hex(digits: str | None) -> Colour | None:
    """The colour of "RRGGBB", or of Excel's "AARRGGBB"."""
    try:
        red, green, blue = bytes.fromhex((digits or "")[-6:])
    except ValueError:
        return None
    return red, green, blue


def tinted(colour: Colour, tint: float) -> Colour:
    """The colour that far towards white, or below zero towards black."""
    red, green, blue = (round(each + tint * (255 - each if tint > 0 else each)) for each in colour)
    return red, green, blue
