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


def take_files(minutes: TurnLog, folder: DealFolder, files: Sequence[File]) -> None:
    """A file that cannot be read fails the turn, and the others are still taken."""
    before = minutes.context
    refused = [(file, error) for file in files if (error := _take(minutes, folder, file))]
    if minutes.context.paper("teaser") and not before.paper("teaser"):
        # What was refused for being no teaser may belong to one that came after it.
        refused = [(file, error) for file, _ in refused if (error := _take(minutes, folder, file))]
    for file, error in refused:
        minutes.think(f"✗ Could not take {name_of(file)}")
        minutes.fail(error)
    loaded = [each for each in minutes.context.papers if each.name in minutes.turn.files]
    _report(minutes, before, "\n".join(map(_loaded, loaded)))


def remove_file(minutes: TurnLog, name: str) -> None:
    _change(minutes, revisions.without_paper(minutes.context, name), f"Removed {inline(name)}.")


def enter(minutes: TurnLog, label: str, value: str) -> None:
    entry = entry_for(label, value)
    said = f"Recorded {inline(entry.label)}: {inline(entry.value)}. It is cited as your entry."
    _change(minutes, revisions.with_entry(minutes.context, entry), said)


def set_structure(minutes: TurnLog, sections: Sequence[Section]) -> None:
    context = revisions.with_sections(minutes.context, sections)
    _edited(minutes, context, Step("generate_structure"))


def rewrite(minutes: TurnLog, title: str, text: str) -> None:
    section = next((each for each in minutes.context.sections if each.title == title), None)
    if not section:
        raise InputError(f"The pack has no section “{title}”.", "Add it to the structure first.")
    context = revisions.with_draft(minutes.context, title, edit_draft(section, text, minutes.context))
    _edited(minutes, context, Step("draft_section", section))


def set_limit(minutes: TurnLog, limit_id: str, value: str | None) -> None:
    correct_limit(having(minutes.context.papers, "guidelines"), policy_shelf(), limit_id, value)
    said = f"The limit is {f'now {inline(value)}' if value else 'struck out'}, for every deal on these guidelines."
    _change(minutes, revisions.changed(minutes.context, "limits"), said)


def state_limit(minutes: TurnLog, words: str) -> None:
    add_limit(having(minutes.context.papers, "guidelines"), policy_shelf(), words)
    said = f"Added, for every deal on these guidelines: {inline(words)}"
    _change(minutes, revisions.changed(minutes.context, "limits"), said)


def _take(minutes: TurnLog, folder: DealFolder, file: File) -> InputError | None:
    try:
        upload = file if isinstance(file, Upload) else Upload.of(file)
        paper = read_upload(upload, minutes.context.papers)
    except InputError as error:
        return error
    folder.keep_original(paper, upload.data)
    minutes.think(f"✓ Reading {'file' if paper.role == 'deal' else paper.role}: {paper.name}")
    minutes.note(files=(*minutes.turn.files, paper.name))
    minutes.keep(revisions.with_paper(minutes.context, paper))
    return None


def _loaded(paper: Paper) -> str:
    cautions = (f"**Warning:** {inline(caution)}" for caution in paper.cautions)
    return " ".join([f"- Loaded {inline(paper.name)} as {_PARTS[paper.role]}.", *cautions])


def _edited(minutes: TurnLog, context: Context, step: Step) -> None:
    minutes.note(requires_approval=True)
    context = context.model_copy(update={"awaiting": (step.checkpoint,)})
    _change(minutes, context, PAGES.render("step", step=step, context=context))


def _change(minutes: TurnLog, context: Context, said: str) -> None:
    """It is saved as the turn closes. An edit that was saved as unfinished would be retried as a message."""
    before, minutes.context = minutes.context, context
    _report(minutes, before, said)


def _report(minutes: TurnLog, before: Context, said: str) -> None:
    minutes.say(said)
    if stale := [each for each in minutes.context.out_of_date if each not in before.out_of_date]:
        minutes.say(f"Now out of date: {inline(', '.join(map(agenda.name_of, stale)))}.")
