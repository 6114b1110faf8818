"""What the user hands in or changes. None of it calls a model."""

from collections.abc import Sequence

from tieout.credit import agenda, revisions
from tieout.credit.agenda import Step
from tieout.credit.chat.turn_log import TurnLog
from tieout.credit.context import Context
from tieout.credit.deal import entry_for
from tieout.credit.deals import DealFolder
from tieout.credit.desk import policy_shelf
from tieout.credit.pages import PAGES
from tieout.credit.papers import Paper, having
from tieout.credit.policy import add_limit, correct_limit
from tieout.credit.uploads import File, Upload, name_of, read_upload
from tieout.credit.writing.edits import edit_draft
from tieout.credit.writing.records import Section
from tieout.errors import InputError
from tieout.markdown import inline

_PARTS = {
    "teaser": "the teaser",
    "deal": "a further source on this deal",
    "guidelines": "guidelines",
    "procedure": "the procedure",
    "example": "the example pack, for its structure and tone alone",
}


def take_files(log: TurnLog, folder: DealFolder, files: Sequence[File]) -> None:
    """A file that cannot be read fails the turn, and the others are still taken."""
    before = log.context
    refused = [(file, error) for file in files if (error := _take(log, folder, file))]
    if log.context.paper("teaser") and not before.paper("teaser"):
        # What was refused for being no teaser may belong to one that came after it.
        refused = [(file, error) for file, _ in refused if (error := _take(log, folder, file))]
    for file, error in refused:
        log.think(f"✗ Could not take {name_of(file)}")
        log.fail(error)
    loaded = [each for each in log.context.papers if each.name in log.turn.files]
    _report(log, before, "\n".join(_loaded(paper, before) for paper in loaded))


def remove_file(log: TurnLog, name: str) -> None:
    _change(log, revisions.without_paper(log.context, name), f"Removed {inline(name)}.")


def enter(log: TurnLog, label: str, value: str) -> None:
    entry = entry_for(label, value)
    said = f"Recorded {inline(entry.label)}: {inline(entry.value)}. It is cited as your entry."
    _change(log, revisions.with_entry(log.context, entry), said)


def set_structure(log: TurnLog, sections: Sequence[Section]) -> None:
    context = revisions.with_sections(log.context, sections)
    _edited(log, context, Step("generate_structure"))


def rewrite(log: TurnLog, title: str, text: str) -> None:
    section = next((each for each in log.context.sections if each.title == title), None)
    if not section:
        raise InputError(f"The pack has no section “{title}”.", "Add it to the structure first.")
    context = revisions.with_draft(log.context, title, edit_draft(section, text, log.context))
    _edited(log, context, Step("draft_section", section))


def set_limit(log: TurnLog, limit_id: str, value: str | None) -> None:
    correct_limit(having(log.context.papers, "guidelines"), policy_shelf(), limit_id, value)
    said = f"The limit is {f'now {inline(value)}' if value else 'struck out'}, for every deal on these guidelines."
    _change(log, revisions.changed(log.context, "limits"), said)


def state_limit(log: TurnLog, words: str) -> None:
    add_limit(having(log.context.papers, "guidelines"), policy_shelf(), words)
    said = f"Added, for every deal on these guidelines: {inline(words)}"
    _change(log, revisions.changed(log.context, "limits"), said)


def _take(log: TurnLog, folder: DealFolder, file: File) -> InputError | None:
    try:
        upload = file if isinstance(file, Upload) else Upload.of(file)
        paper = read_upload(upload, log.context.papers, log.turn.files)
    except InputError as error:
        return error
    folder.keep_original(paper, upload.data)
    log.think(f"✓ Reading {'file' if paper.role == 'deal' else paper.role}: {paper.name}")
    if paper.name != name_of(upload) and not log.context.named(paper.name):
        log.say(
            f"Two files are called {inline(name_of(upload))}, and both are kept. Remove any that no longer holds."
        )
    log.note(files=(*log.turn.files, paper.name))
    log.keep(revisions.with_paper(log.context, paper))
    return None


def _loaded(paper: Paper, before: Context) -> str:
    cautions = (f"**Warning:** {inline(caution)}" for caution in paper.cautions)
    replaces = ", in place of its earlier edition" if before.named(paper.name) not in (None, paper) else ""
    return " ".join([f"- Loaded {inline(paper.name)} as {_PARTS[paper.role]}{replaces}.", *cautions])


def _edited(log: TurnLog, context: Context, step: Step) -> None:
    log.note(requires_approval=True)
    context = context.model_copy(update={"awaiting": (step.checkpoint,)})
    _change(log, context, PAGES.render("step", step=step, context=context))


def _change(log: TurnLog, context: Context, said: str) -> None:
    """It is saved as the turn closes. An edit that was saved as unfinished would be retried as a message."""
    before, log.context = log.context, context
    _report(log, before, said)


def _report(log: TurnLog, before: Context, said: str) -> None:
    log.say(said)
    if stale := [each for each in log.context.out_of_date if each not in before.out_of_date]:
        log.say(f"Now out of date: {inline(', '.join(map(agenda.name_of, stale)))}.")
