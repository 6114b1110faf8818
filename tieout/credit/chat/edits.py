"""What the user hands in or changes, and how each change is taken back. None of it calls a model."""

from collections.abc import Sequence

from tieout.credit import agenda, revisions
from tieout.credit.agenda import Step
from tieout.credit.analysis.what_if import compare, completed
from tieout.credit.chat import actions
from tieout.credit.chat.actions import Action
from tieout.credit.chat.commands import section_named
from tieout.credit.chat.limits import change_limit, quotes_of_rules
from tieout.credit.chat.turn_log import TurnLog
from tieout.credit.context import Context
from tieout.credit.deal import entry_for, known_term
from tieout.credit.deals import DealFolder
from tieout.credit.pages import PAGES
from tieout.credit.papers import Paper
from tieout.credit.uploads import File, Upload, name_of, read_upload
from tieout.credit.writing.drafts import basis_of
from tieout.credit.writing.edits import edit_draft
from tieout.credit.writing.exhibits import EXHIBITS, place_of
from tieout.credit.writing.records import Section, SectionDraft
from tieout.errors import InputError
from tieout.markdown import inline, printable

_MOST_SCENARIOS = 8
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
    log.say("\n".join(_loaded(paper, before) for paper in loaded))
    _report(log, before)


def apply(log: TurnLog, action: Action) -> None:
    """Makes the change, and notes how to take it back. It is saved as the turn closes."""
    before = log.context
    inverse = _changed(log, action)
    ids = [id for each in inverse if (id := getattr(each, "limit", ""))]
    log.can_undo(inverse, {id: quotes_of_rules(log.context)[id] for id in ids})
    _report(log, before)


def section_called(title: str, context: Context) -> Section:
    if not (found := section_named(title, context)):
        known = "; ".join(each.title for each in context.sections)
        fix = f"Its sections are: {known}." if known else "Generate the structure first."
        raise InputError(f"The pack has no section “{title}”.", fix)
    return found


def way_back(title: str, before: Context, after: Context) -> list[Action]:
    """What brings back the text that the section had."""
    old, new = before.drafts.get(title), after.drafts[title]
    if not old or old.version == new.version:
        return []
    return [actions.RestoreDraft(title=title, version=len(new.earlier))]


def _changed(log: TurnLog, action: Action) -> Sequence[Action]:
    """The actions that take it back."""
    context = log.context
    match action:
        case actions.Enter() | actions.RemoveEntry():
            return _enter(log, action)
        case actions.WhatIf() | actions.Adopt():
            return _suppose(log, action)
        case _ if isinstance(action, actions.OF_LIMITS):
            said, inverse = change_limit(context, action)
            log.say(inline(said))
            log.context = revisions.changed(context, "limits")
            return inverse
        case actions.SetSections():
            return _set_sections(log, action.sections, action.were)
        case actions.AddSection() | actions.ChangeSection() | actions.RemoveSection():
            return _set_sections(log, *zip(*_rearranged(action, context), strict=True))
        case actions.Rewrite():
            section = section_called(action.title, context)
            return _set_draft(log, section, edit_draft(section, action.text, context))
        case actions.RestoreDraft():
            return _restore(log, section_called(action.title, context), action.version)
        case actions.RemoveFile() | actions.Rename():
            return _by_name(log, action)
        case actions.Undo():
            return _undo(log)
    raise InputError(f"{action.do} is no change to a deal.")


def _by_name(log: TurnLog, action: actions.RemoveFile | actions.Rename) -> Sequence[Action]:
    context = log.context
    if isinstance(action, actions.RemoveFile):
        log.context = revisions.without_paper(context, action.name)
        log.say(f"Removed {inline(action.name)}.")
        return ()
    log.change(name=printable(action.name)[:120])
    log.say(f"The deal is now called {inline(log.context.title)}.")
    return [actions.Rename(name=context.name)]


def _undo(log: TurnLog) -> Sequence[Action]:
    if not log.context.edits:
        log.say("There is no change to take back.")
        return ()
    *earlier, last = log.context.edits
    if last.rules and not last.rules.items() <= quotes_of_rules(log.context).items():
        log.say(f"The rules have changed since, so this cannot be taken back: {inline(last.text[:200])}")
    else:
        log.say(f"Took back: {inline(last.text[:200])}")
        for action in last.inverse:
            _changed(log, action)
    log.change(edits=tuple(earlier))
    return ()


def _enter(log: TurnLog, action: actions.Enter | actions.RemoveEntry) -> Sequence[Action]:
    entries = log.context.entries
    if isinstance(action, actions.Enter):
        entry = entry_for(action.label, action.value)
        old, log.context = entries.get(entry.name), revisions.with_entry(log.context, entry)
        log.say(f"Recorded {inline(entry.label)}: {inline(entry.value)}. It is cited as your entry.")
        return [
            actions.Enter(label=old.label, value=old.value) if old else actions.RemoveEntry(label=entry.name)
        ]
    labelled = (each for each in entries.values() if each.label.casefold() == action.label.casefold())
    if not (old := entries.get(action.label) or next(labelled, entries.get(known_term(action.label) or ""))):
        raise InputError(
            f"You have entered no value for “{action.label}”.", "The Terms tab lists your entries."
        )
    log.context = revisions.without_entry(log.context, old.name)
    log.say(f"Removed your entry for {inline(old.label)}.")
    return [actions.Enter(label=old.label, value=old.value)]


def _suppose(log: TurnLog, action: actions.WhatIf | actions.Adopt) -> Sequence[Action]:
    scenarios, inverse = list(log.context.scenarios), list[Action]()
    if isinstance(action, actions.WhatIf):
        log.say(compare(log.context, action.changes).markdown())
        log.say("Nothing has changed. Say **adopt** to record these values.")
        scenarios = [*(each for each in scenarios if each != action), action][-_MOST_SCENARIOS:]
    elif 0 < (number := action.scenario or len(scenarios)) <= len(scenarios):
        for change in completed(log.context, scenarios.pop(number - 1).changes):
            inverse[:0] = _enter(log, actions.Enter(label=change.label, value=change.value))
    else:
        raise InputError(
            "There is no such what-if to adopt.", 'Try one, such as "what if the tenor is 7 years?"'
        )
    log.change(scenarios=tuple(scenarios))
    return inverse


def _rearranged(
    action: actions.AddSection | actions.ChangeSection | actions.RemoveSection, context: Context
) -> list[tuple[Section, str]]:
    """Each section, with its title until now."""
    rows = [(each, each.title) for each in context.sections]
    if isinstance(action, actions.AddSection):
        at, row = len(rows), (Section(title=action.title, description=action.description), "")
    else:
        at = context.sections.index(section := section_called(action.title, context))
        del rows[at]
        if isinstance(action, actions.RemoveSection):
            return rows or [(Section(title=""), "")]
        title, covers = action.new_title or section.title, action.description or section.description
        row = section.model_copy(update={"title": title, "description": covers}), section.title
    rows.insert(max(action.position - 1, 0) if action.position else at, row)
    return rows


def _set_sections(log: TurnLog, sections: Sequence[Section], were: Sequence[str]) -> Sequence[Action]:
    before, sections = log.context.sections, list(sections)
    known = {each.title: each for each in before}
    were = were or [each.title if each.title in known else "" for each in sections]
    for at, (section, old) in enumerate(zip(sections, were, strict=False)):
        # Its tables stay with it, whatever it is called now.
        if old in known:
            placed = tuple(name for name in EXHIBITS if place_of(name, before) == old)
            exhibits = placed if placed and section.title != old else known[old].exhibits
            sections[at] = section.model_copy(update={"exhibits": exhibits})
    log.context = revisions.with_sections(log.context, sections, were)
    _show(log, Step("generate_structure"))
    now = {old: each.title for old, each in zip(were, log.context.sections, strict=False)}
    back = actions.SetSections(sections=before, were=tuple(now.get(title, "") for title in known))
    return [back] if before else []


def _set_draft(log: TurnLog, section: Section, draft: SectionDraft) -> Sequence[Action]:
    before, log.context = log.context, revisions.with_draft(log.context, section.title, draft)
    _show(log, Step("draft_section", section))
    return way_back(section.title, before, log.context)


def _restore(log: TurnLog, section: Section, version: int) -> Sequence[Action]:
    context = log.context
    earlier = context.drafts[section.title].earlier if section.title in context.drafts else ()
    if not 0 < version <= len(earlier):
        raise InputError(
            f"“{section.title}” has no version {version}.", "Its earlier versions are in the Drafts tab."
        )
    draft = earlier[version - 1].model_copy(update={"name": section.title})
    if draft.basis != basis_of(context):
        draft = edit_draft(section, draft.prose or draft.content, context)
    return _set_draft(log, section, draft)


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
    if paper.role == "teaser" and (old := log.context.paper("teaser")) and old.name != paper.name:
        log.context = revisions.without_paper(log.context, old.name)
        log.say(f"{inline(paper.name)} takes the place of {inline(old.name)}, the earlier teaser.")
    log.note(files=(*log.turn.files, paper.name))
    log.context = revisions.with_paper(log.context, paper)
    log.keep()
    return None


def _loaded(paper: Paper, before: Context) -> str:
    cautions = (f"**Warning:** {inline(caution)}" for caution in paper.cautions)
    replaces = ", in place of its earlier edition" if before.named(paper.name) not in (None, paper) else ""
    return " ".join([f"- Loaded {inline(paper.name)} as {_PARTS[paper.role]}{replaces}.", *cautions])


def _show(log: TurnLog, step: Step) -> None:
    log.show(step.checkpoint, PAGES.render("step", step=step, context=log.context))


def _report(log: TurnLog, before: Context) -> None:
    stale = [each for each in log.context.out_of_date if each not in before.out_of_date]
    if stale := [each for each in stale if each in agenda.reached(before)]:
        log.say(f"Now out of date: {inline(', '.join(map(agenda.name_of, stale)))}.")
