"""Who hears of a run that did not succeed, and who gets the digest."""

from prefect.blocks.abstract import NotificationBlock
from prefect.blocks.core import Block
from pydantic import Field

from tieout.blocks.saved import Clearable
from tieout.errors import InputError
from tieout.settings import setting


class AlertsBlock(Clearable, Block):
    """Where tieout reports a run that is partial, failed or crashed, and where it sends the daily digest."""

    _block_type_name = "tieout alerts"
    _block_type_slug = "tieout-alerts"

    notify: str = Field(
        "",
        title="Notification block",
        description="The type and name of a notification block, such as slack-webhook/research (TIEOUT_NOTIFY).",
    )
    digest: str = Field(
        "",
        title="Notification block for the digest",
        description="Another block, or none. Left blank, the digest goes to the one above (TIEOUT_NOTIFY_DIGEST).",
    )

    def channel(self) -> NotificationBlock | None:
        slug = self.notify.strip() or setting("notify")
        return _load(slug) if slug else None

    def digest_channel(self, named: str = "") -> NotificationBlock | None:
        slug = named.strip() or self.digest.strip() or setting("notify_digest")
        return self.channel() if not slug else None if slug.lower() == "none" else _load(slug)


def _load(slug: str) -> NotificationBlock:
    try:
        block = Block.load(slug)
    except (ValueError, KeyError):
        block = None
    if not isinstance(block, NotificationBlock):
        raise InputError(
            f"There is no notification block {slug[:60]!r}.",
            "Create one under Blocks in the dashboard, and name it like slack-webhook/research.",
        )
    return block
