"""Which model the analysts use, and what a day may spend on it."""

from collections.abc import Mapping

from prefect.blocks.core import Block
from pydantic import Field, SecretStr

from tieout.blocks.saved import Clearable


class ModelBlock(Clearable, Block):
    """The model behind tieout's analysts. Blank fields are taken from the worker's environment."""

    _block_type_name = "tieout model"
    _block_type_slug = "tieout-model"

    model: str = Field(
        "", title="Model", description="Any LiteLLM name, such as openai/gpt-5.4-mini, or local."
    )
    api_base: str = Field(
        "", title="Endpoint", description="The address of a proxy or of your own model server."
    )
    api_key: SecretStr | None = Field(
        None, title="API key", description="Without it, the provider's usual variable on the worker is used."
    )
    reader: str = Field(
        "",
        title="Reader",
        description="The model that checks the strategy desk's texts, or rules. Left blank, it is the model above.",
    )
    timeout: float | None = Field(None, gt=0, title="Time-out", description="Seconds to wait for one reply.")
    retries: int | None = Field(None, ge=0, title="Retries", description="Attempts after the first.")
    max_cost: float | None = Field(
        None,
        ge=0,
        title="Daily cost cap",
        description="The most that all runs together spend in a day, in USD.",
    )
    token_budget: int | None = Field(
        None,
        ge=0,
        title="Daily token cap",
        description="The most tokens that all runs together use in a day.",
    )

    def settings_beside(self, parameters: Mapping[str, object]) -> dict[str, object]:
        """The block's settings for a run with these parameters. Its key goes only where the block sends it."""
        settings = dict(self)
        model = str(parameters.get("model") or self.model)
        other_provider = self.model and model.rpartition("/")[0] != self.model.rpartition("/")[0]
        other_endpoint = parameters.get("api_base") not in (None, "", self.api_base)
        if other_provider or other_endpoint:
            del settings["api_key"], settings["api_base"]
        return settings
