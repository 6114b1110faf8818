"""The pack as files: Markdown, Word, JSON and the log."""

from datetime import date
from typing import TYPE_CHECKING

from tieout.bus import format_log
from tieout.credit.context import Context
from tieout.credit.links import target, unlinked
from tieout.credit.pages import PAGES
from tieout.credit.writing import exhibits
from tieout.credit.writing.pack import Pack, pack_of
from tieout.markdown import inline

if TYPE_CHECKING:
    from tieout.documents.docx_writer import Look, Tone

_TONES: dict[str, "Tone"] = {
    "PASS": "good",
    "FAIL": "bad",
    "REVIEW": "warning",
    "N/A": "neutral",
    "Breach": "bad",
    "To review": "warning",
}
_LOOKS: dict[str, "Look"] = {"cited": "note", "unsupported": "highlight"}


def pack_files(context: Context) -> dict[str, bytes]:
    pack = pack_of(context)
    spare = exhibits.render(exhibits.unplaced(context), context)
    linked = PAGES.render("pack", pack=pack, day=_day(context), spare=spare)
    log = format_log(each.model_copy(update={"query": inline(each.query)}) for each in pack.messages)
    return {
        "pack.md": unlinked(linked).encode(errors="replace"),
        "pack.docx": _docx(linked, pack),
        "log.md": f"{log}\n".encode(errors="replace"),
        "pack.json": f"{_without_links(pack).model_dump_json(indent=2)}\n".encode(),
    }


def _without_links(pack: Pack) -> Pack:
    points = tuple(each.model_copy(update={"text": unlinked(each.text)}) for each in pack.open_points)
    sections = tuple(each.model_copy(update={"content": unlinked(each.content)}) for each in pack.sections)
    return pack.model_copy(update={"open_points": points, "sections": sections})


def _day(context: Context) -> date:
    return max(moment.date() for moment in (context.created, *(turn.at for turn in context.turns)))


def _docx(linked: str, pack: Pack) -> bytes:
    from tieout.documents.docx_writer import Cover, write_docx

    def look_of(address: str) -> "Look":
        return _LOOKS.get(found.verdict, "plain") if (found := target(address)) else "plain"

    cover = Cover(
        title=f"Credit pack: {pack.title}",
        status="Approved by the analyst" if pack.approved else "Draft, not yet approved",
        author="tieout",
        subject="Credit pack",
        footer="A small model's draft" if pack.small_model else "",
    )
    return write_docx(linked, cover, look_of, _TONES)
