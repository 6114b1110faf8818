"""One file as it is read: its name, and what had to be left out of it or may be misread."""

import logging
import re
from collections import Counter, defaultdict

from tieout.documents.visibility import Unseen

_log = logging.getLogger(__name__)

# Other marks, such as a white line of underscores, only make room.
MEANINGFUL = re.compile(r"[^\W_]|^\s*[-−–.,()%]+\s*$")


class Reading:
    """Warnings are logged, and kept for a caller whose user sees no log."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._warnings: list[str] = []
        self._words: Counter[Unseen] = Counter()
        self._places: defaultdict[Unseen, dict[str, None]] = defaultdict(dict)

    def warn(self, problem: str) -> None:
        _log.warning("%s: %s", self.name, problem)
        self._warnings.append(problem)

    def leave_out(self, why: Unseen, text: str, place: str = "") -> None:
        """Count the words. A warning never quotes them: they may be meant for a model."""
        if words := sum(any(map(str.isalnum, word)) for word in text.split()):
            self._words[why] += words
            self._places[why][place] = None

    def unless(self, why: Unseen | None, text: str, place: str = "") -> str:
        """`text`, or nothing if there is a reason to leave it out."""
        if not why or not (why is Unseen.STRUCK or MEANINGFUL.search(text)):
            return text
        self.leave_out(why, text, place)
        return ""

    def finish(self) -> tuple[str, ...]:
        """Warn of the text that was left out, and give all of the warnings."""
        for why, words in self._words.items():
            places = list(filter(None, self._places[why]))
            where = f", on {first_few(places, 5)}" if places else ""
            self.warn(f"{why} is left out ({words:,} word{'s' * (words > 1)}{where}).")
        return tuple(self._warnings)


def first_few(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
