"""`tieout.check`: a text checked by the rules, by a model that reads it, or by proofs that the caller brings.

It needs no Prefect, and reaches no network unless it is given a model.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tieout.errors import InputError
from tieout.evidence import Proof, Report, Sources
from tieout.evidence.proofs.records import as_proofs

if TYPE_CHECKING:
    from tieout.options import Options


def check(
    text: str,
    sources: Mapping[str, str] | Sources,
    *,
    model: str | None = None,
    proofs: Sequence[Proof | Mapping[str, object]] | None = None,
    api_base: str | None = None,
    api_key: str | None = None,
    timeout: float | None = None,
    retries: int | None = None,
    context_window: int | None = None,
    max_cost: float | None = None,
    token_budget: int | None = None,
) -> Report:
    """Tie every figure and quote of `text` to `sources`, which maps names to Markdown or plain text.

    `model` names a hosted model, which reads both and also judges the words. The other settings are that model's.
    `proofs` are verified in place of a model's.
    """
    if model is not None and proofs is not None:
        raise InputError("Proofs take the place of a model.", "Give one or the other.")
    if model is not None and not (isinstance(model, str) and model.strip()):
        raise InputError("The model has no name.", "Give a LiteLLM name, such as openai/gpt-5.")
    built = sources if isinstance(sources, Sources) else Sources(sources)
    if model:
        from tieout.options import resolve_options

        endpoint = {
            "model": model,
            "api_base": api_base,
            "api_key": api_key,
            "context_window": context_window,
        }
        limits = {"timeout": timeout, "retries": retries, "max_cost": max_cost, "token_budget": token_budget}
        return _read(text, built, resolve_options(endpoint, limits))
    return built.check(text) if proofs is None else built.verify(text, as_proofs(proofs, "proofs"))


def _read(text: str, sources: Sources, options: "Options") -> Report:
    from tieout.evidence.reader.read import read_text, unread
    from tieout.models import Budget, Gateway
    from tieout.models.retrying import RetryingModel
    from tieout.options import model_of
    from tieout.prompts import PROMPTS

    settings = model_of(options)
    if settings.embedded:
        return unread(
            text, sources.check(text), "The embedded model is too small to be a reader. Name a hosted one."
        )
    with Gateway(settings, Budget(options.max_cost, options.token_budget)) as gateway:
        gateway.prepare()
        return read_text(text, sources, RetryingModel(gateway, PROMPTS))
