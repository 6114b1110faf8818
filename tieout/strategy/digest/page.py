"""The digest in words: as Markdown for a file or an artifact, and as plain text for a terminal or a message."""

from collections.abc import Callable
from pathlib import Path

from tieout import markdown
from tieout.store import Store
from tieout.strategy.digest.records import Digest, Standing, Trouble
from tieout.templates import Templates

Address = Callable[[Standing, str], str | None]
"""Where a ticker's `index`, `report`, `run` or move is found, if anywhere."""

_WORDS: dict[Trouble, str] = {
    "failed": "Failed",
    "crashed": "Ended with nothing stored",
    "damaged": "Damaged",
    "partial": "Partial",
    "under_way": "Still running",
    "not_started": "Not started",
}
# Slack cuts a longer message up.
_LONGEST_MESSAGE = 3_500
# Chat and mail read these as markup, and as a call to everyone.
_HARMLESS = str.maketrans("<>@", "‹›＠")


def save_digest(digest: Digest, store: Store) -> str:
    """Returns where it is."""
    store.write(digest.key, as_markdown(digest, _beside_the_runs).encode(errors="replace"))
    return store.url(digest.key)


def as_markdown(digest: Digest, address: Address) -> str:
    def link(words: str, standing: Standing, name: str) -> str:
        found = address(standing, name)
        return f"[{markdown.label(words)}]({found})" if found else markdown.cell(words)

    return _PAGES.render("digest", digest=digest, words=_WORDS, link=link, address=address)


def as_text(digest: Digest) -> str:
    return _PAGES.render("text", digest=digest, words=_WORDS)


def as_message(digest: Digest) -> str:
    """What does not fit is left out from the end, where the least changed are."""
    return harmless(as_text(digest))


def harmless(text: str) -> str:
    """The text as a message of one piece, in which nothing is markup."""
    text = text.translate(_HARMLESS).replace("](", "] (")
    if len(text) <= _LONGEST_MESSAGE:
        return text
    return text[:_LONGEST_MESSAGE].rpartition("\n")[0] + "\n… The rest is in the file.\n"


def _beside_the_runs(standing: Standing, name: str) -> str | None:
    stored = standing.news or standing.trouble == "failed"
    if not stored or name == "run" or (name == "report" and not standing.has_report):
        return None
    return f"../{standing.ticker}/{standing.as_of}/{name}.{'html' if name == 'report' else 'md'}"


_PAGES = Templates(
    Path(__file__).with_name("templates"),
    inline=markdown.inline,
    cell=markdown.cell,
    plain=markdown.printable,
)
