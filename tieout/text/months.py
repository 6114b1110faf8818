"""The names of the months, in the languages that sources come in."""

from tieout.text.vocabulary import any_of, meanings

_WRITTEN = meanings("periods", "months")

MONTHS = {name.rstrip("."): int(number) for name, number in _WRITTEN.items()}
"""Each name and abbreviation in lower case, with its number."""
MONTH = any_of(MONTHS)
"""A pattern for any of them, to be compiled to ignore case."""
SHORT_MONTH = any_of(name.rstrip(".") for name in _WRITTEN if name.endswith("."))
"""The same for the abbreviations, after which a full stop need not end the sentence."""
