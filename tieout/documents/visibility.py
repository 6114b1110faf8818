"""When a reader cannot see text, in any format, and the warning that says what was left out."""

import re
from collections import defaultdict
from enum import StrEnum

from tieout.documents.cautions import Cautions

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
SMALLEST_POINTS = 2.5
# Out of 255, in red, green or blue. White on Office's lightest grey is 13, and its faintest grey on white is 38.
LEAST_CONTRAST = 26
# Other marks, such as a white line of underscores, only make room.
MEANINGFUL = re.compile(r"[^\W_]|^\s*[-−–.,()%]+\s*$")


class Unseen(StrEnum):
    HIDDEN = "hidden text"
    FAINT = "text in the colour of its background"
    COVERED = "covered text"
    OFF_PAGE = "text outside the page"
    TINY = "text too small to read"
    STRUCK = "struck-out text"


class LeftOut:
    """Counts the text that is left out of a file. A warning never quotes it: it may be meant for a model."""

    def __init__(self) -> None:
        self._words: defaultdict[Unseen, int] = defaultdict(int)
        self._places: defaultdict[Unseen, dict[str, None]] = defaultdict(dict)

    def add(self, why: Unseen, text: str, place: str = "") -> None:
        if words := sum(any(map(str.isalnum, word)) for word in text.split()):
            self._words[why] += words
            self._places[why][place] = None

    def unless(self, why: Unseen | None, text: str, place: str = "") -> str:
        """`text`, or nothing if there is a reason to leave it out."""
        if not why or not (why is Unseen.STRUCK or MEANINGFUL.search(text)):
            return text
        self.add(why, text, place)
        return ""

    def warn(self, cautions: Cautions) -> None:
        for why, words in self._words.items():
            places = list(filter(None, self._places[why]))
            more = f" and {len(places) - 5} more" * (len(places) > 5)
            where = f", on {', '.join(places[:5])}{more}" * bool(places)
            cautions.add(f"{why} is left out ({words:,} word{'s' * (words > 1)}{where}).")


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
