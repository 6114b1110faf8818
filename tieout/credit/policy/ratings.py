"""Agency ratings, as notches that can be compared."""

import re
from collections.abc import Iterator
from decimal import Decimal

from tieout.credit.deal.quantities import Quantity

# From the worst up, so that a floor on a rating is a minimum like any other.
RATINGS = "CCC- CCC CCC+ B- B B+ BB- BB BB+ BBB- BBB BBB+ A- A A+ AA- AA AA+ AAA".split()  # noqa: SIM905
_MOODYS = "Caa3 Caa2 Caa1 B3 B2 B1 Ba3 Ba2 Ba1 Baa3 Baa2 Baa1 A3 A2 A1 Aa3 Aa2 Aa1 Aaa".split()  # noqa: SIM905
_RATING = re.compile(
    r"(?<![\w/-])(?:(?:Caa|Baa|Ba|Aa|B|A)[123]|Aaa"
    r"|(?:CCC|BBB?|AAA?)[-+−–]?|[AB][-+−–]|[AB](?= or | and |\W*$))(?!\w)"
)


def ratings_in(text: str) -> Iterator[Quantity]:
    for match in _RATING.finditer(text.replace("/", " ")):
        symbol = re.sub("[−–]", "-", match[0])
        scale = RATINGS if symbol in RATINGS else _MOODYS
        if symbol in scale:
            yield Quantity(symbol, *match.span(), Decimal(scale.index(symbol)), "rating")
