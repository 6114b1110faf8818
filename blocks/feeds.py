"""The block that says where briefs come from."""

from prefect.blocks.core import Block
from pydantic import Field, SecretStr

from tieout.blocks.saved import Clearable
from tieout.briefs.sources import Sources


class FeedsBlock(Clearable, Block):
    """The sources of the financial and trend briefs. A blank field falls back to the environment."""

    _block_type_name = "tieout feeds"
    _block_type_slug = "tieout-feeds"

    sec_contact: str = Field(
        "",
        title="SEC contact",
        description="Your name and e-mail address, which the SEC asks of every program (TIEOUT_SEC_CONTACT).",
    )
    sec_url: str = Field(
        "",
        title="SEC mirror",
        description="A URL or folder with the SEC's own paths, to read instead of the SEC (TIEOUT_SEC_URL).",
    )
    feeds: str = Field(
        "",
        title="Feeds",
        description="Any of sec, gdelt, wikipedia, polymarket, reddit and rss, with commas, or none (TIEOUT_FEEDS).",
    )
    rss: list[str] = Field(
        default_factory=list,
        title="RSS addresses",
        description="RSS or Atom feeds. An address may hold {ticker} (TIEOUT_RSS).",
    )
    reddit_client_id: SecretStr = Field(
        SecretStr(""),
        title="Reddit client id",
        description="The id of your Reddit OAuth app (TIEOUT_REDDIT_CLIENT_ID).",
    )
    reddit_client_secret: SecretStr = Field(
        SecretStr(""),
        title="Reddit client secret",
        description="The secret of your Reddit OAuth app (TIEOUT_REDDIT_CLIENT_SECRET).",
    )

    def sources(self) -> Sources:
        return Sources.from_settings(
            sec_contact=self.sec_contact,
            sec_url=self.sec_url,
            feeds=self.feeds,
            rss=" ".join(self.rss),
            reddit_client_id=self.reddit_client_id.get_secret_value(),
            reddit_client_secret=self.reddit_client_secret.get_secret_value(),
        )
