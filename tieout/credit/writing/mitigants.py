"""What mitigates each breach of policy, as Writer finds it in the files and the reader checks it."""

from contextlib import suppress

from tieout.credit.answers import excerpts_of, room_in
from tieout.credit.context import Context
from tieout.credit.prose import Prose, checked
from tieout.evidence import Sources
from tieout.models import Model, UnfitReply
from tieout.record import Record

_MOST = 8


class _Mitigant(Record):
    breach: str
    text: str


class _Reply(Record):
    mitigants: list[_Mitigant] = []


def mitigants(context: Context, sources: Sources, model: Model) -> dict[str, Prose]:
    """By the limit's id. The embedded model gives none, since nothing could judge its words."""
    checks = context.matrix.checks if context.matrix else ()
    failed = [each for each in checks if each.status == "FAIL"][:_MOST]
    if model.small or not failed:
        return {}
    excerpts = excerpts_of(sources, room_in(model))
    shown = excerpts.shown(excerpts.choose([each.criterion for each in failed], (), set()))
    with suppress(UnfitReply):
        reply = model.ask("credit/writer_mitigants", _Reply, max_tokens=2000, sources=shown, breaches=failed)
        texts = {each.breach: " ".join(each.text.split()) for each in reply.mitigants}
        ids = (each.limit_id for each in failed if texts.get(each.limit_id))
        return {id: checked(texts[id], sources, model) for id in ids}
    return {}
