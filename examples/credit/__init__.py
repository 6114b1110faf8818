"""The fictional deal that the browser app loads with one click. It is installed as `tieout.example`."""

from pathlib import Path

from tieout.credit.papers import Role
from tieout.credit.uploads import Upload

_FILES: dict[str, Role] = {
    "teaser.md": "teaser",
    "policy.md": "guidelines",
    "procedure.md": "procedure",
    "example-pack.md": "example",
    "accounts.md": "deal",
    "scorecard.md": "guidelines",
}


def example_uploads() -> list[Upload]:
    return [Upload.of(Path(__file__).with_name(name), role) for name, role in _FILES.items()]
