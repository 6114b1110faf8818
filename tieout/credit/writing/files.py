"""The pack as files: Markdown, Word, Excel, JSON and the log."""

from typing import TYPE_CHECKING

from tieout.bus import format_log
from tieout.credit.agenda import current_drafts
from tieout.credit.analysis import report
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.charts import charts_of, draw
from tieout.credit.context import Context
from tieout.credit.links import link_at, unlinked
from tieout.credit.pages import PAGES
from tieout.credit.writing.exhibits import unplaced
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
    spare = "\n\n".join(unplaced(context).values())
    day = max(moment.date() for moment in (context.created, *(turn.at for turn in context.turns)))
    linked = PAGES.render("pack", pack=pack, day=day, spare=spare, decision=_decision(context))
    appraisal = Appraisal(context)
    log = format_log(each.model_copy(update={"query": inline(each.query)}) for each in pack.messages)
    return {
        "pack.md": unlinked(linked).encode(errors="replace"),
        "pack.docx": _docx(linked, pack, appraisal),
        "pack.xlsx": _xlsx(pack, appraisal),
        "log.md": f"{log}\n".encode(errors="replace"),
        "pack.json": f"{_without_links(pack).model_dump_json(indent=2)}\n".encode(),
    }


def _without_links(pack: Pack) -> Pack:
    points = tuple(each.model_copy(update={"text": unlinked(each.text)}) for each in pack.open_points)
    sections = tuple(each.model_copy(update={"content": unlinked(each.content)}) for each in pack.sections)
    return pack.model_copy(update={"open_points": points, "sections": sections})


def _decision(context: Context) -> str:
    drafts = current_drafts(context).values()
    mitigants = {id: prose for draft in drafts for id, prose in draft.mitigants.items()}
    return report.render("decision", context, mitigants=mitigants) if context.analysis else ""


def _xlsx(pack: Pack, appraisal: Appraisal) -> bytes:
    from tieout.credit.analysis.workbook import write_workbook

    return write_workbook(pack.title, appraisal.sheets, appraisal.lacks)


def _docx(linked: str, pack: Pack, appraisal: Appraisal) -> bytes:
    from tieout.documents.docx_writer import Cover, write_docx

    def look_of(address: str) -> "Look":
        return _LOOKS.get(found.verdict, "plain") if (found := link_at(address)) else "plain"

    cover = Cover(
        title=f"Credit pack: {pack.title}",
        status="Approved by the analyst" if pack.approved else "Draft, not yet approved",
        author="tieout",
        subject="Credit pack",
        footer="A small model's draft" if pack.small_model else "",
    )
    pictures = {address: draw(panels) for address, panels in charts_of(appraisal).items()}
    return write_docx(linked, cover, look_of, _TONES, pictures)
