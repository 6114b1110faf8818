"""What a user can do to a deal. Each action ends by sending the browser to the page that shows its result."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from starlette.responses import Response
from starlette.routing import Route

from tieout.credit.chat import actions
from tieout.credit.chat.orchestrator import Orchestrator, too_long
from tieout.credit.uploads import MAX_UPLOAD_BYTES, ROLES, Upload
from tieout.credit.writing.records import Section
from tieout.errors import InputError
from tieout.example import example_uploads
from tieout.ui.conversations import Conversation, Conversations
from tieout.ui.guard import TOO_LARGE
from tieout.ui.routing import Handler, Visit, go_to, post


class CreditActions:
    def __init__(self, conversations: Conversations) -> None:
        self._conversations = conversations

    def routes(self) -> list[Route]:
        return [
            post("/deals", self._open),
            post("/deals/example", lambda visit: _sent(self._conversations.new(), "", example_uploads())),
            post("/deals/{deal}/message", self._message),
            post("/deals/{deal}/delete", self._delete),
            post("/deals/{deal}/cancel", self._edit(lambda chat, visit: chat.cancel())),
            post("/deals/{deal}/remove", self._edit(_remove_file)),
            post("/deals/{deal}/entry", self._edit(_enter)),
            post("/deals/{deal}/limit", self._edit(_correct_limit)),
            post("/deals/{deal}/rule", self._edit(_add_limit)),
            post("/deals/{deal}/sections", self._edit(_set_sections)),
            post("/deals/{deal}/draft", self._edit(_set_draft)),
            post("/deals/{deal}/write", self._write),
            post("/deals/{deal}/what-if", self._edit(_suppose)),
            post("/deals/{deal}/adopt", self._edit(_adopt)),
            post("/deals/{deal}/rename", self._edit(_rename)),
            post("/deals/{deal}/retry", self._retry),
            post("/deals/{deal}/undo", self._edit(lambda chat, visit: chat.edit("Undo", actions.Undo()))),
        ]

    def _open(self, visit: Visit) -> Response:
        if not (files := _uploads(visit)):
            raise InputError("No file was chosen.", "Choose a teaser, or load the example.")
        conversation = self._conversations.new()
        response = _sent(conversation, "", files)
        if refusal := conversation.refusal():
            self._conversations.discard(conversation)
            raise InputError(refusal)
        return response

    def _message(self, visit: Visit) -> Response:
        conversation, files = self._as_seen(visit), _uploads(visit)
        text = visit["text"].strip()
        if not (text or files):
            raise InputError("There is nothing to send.", "Type a message, or attach a file.")
        if refusal := too_long(text):
            raise refusal
        return _sent(conversation, text, files)

    def _write(self, visit: Visit) -> Response:
        conversation, title, wish = self._as_seen(visit), visit["title"], visit["text"].strip()
        if refusal := too_long(wish):
            raise refusal
        verb = "Redraft" if title in conversation.chat.state.drafts else "Draft"
        text = f"{verb} “{title}”: {wish}".removesuffix(": ")
        return _sent(conversation, text, [], [actions.Draft(titles=(title,), instruction=wish)])

    def _retry(self, visit: Visit) -> Response:
        conversation = self._as_seen(visit)
        if not (turns := conversation.chat.state.turns):
            raise InputError("There is nothing to try again.")
        return _sent(conversation, turns[-1].text, [], turns[-1].request)

    def _delete(self, visit: Visit) -> Response:
        self._conversations.delete(visit["deal"])
        return go_to("/")

    def _edit(self, change: Callable[[Orchestrator, Visit], object]) -> Handler:
        def handler(visit: Visit) -> Response:
            conversation = self._as_seen(visit)
            try:
                change(conversation.chat, visit)
            finally:
                conversation.touch()
            view = visit["view"] if visit["view"].isalpha() and visit["view"] != "conversation" else ""
            return go_to(f"/deals/{conversation.chat.id}/{view}".rstrip("/"))

        return handler

    def _as_seen(self, visit: Visit) -> Conversation:
        """A yes, or a limit's id, means what the page showed."""
        conversation = self._conversations[visit["deal"]]
        if visit["seen"] and visit.number("seen") != len(conversation.chat.state.turns):
            raise InputError(
                "The deal has changed since this page showed it.", "Look at it again, and then go on."
            )
        return conversation


def _sent(
    conversation: Conversation, text: str, files: list[Upload], request: Sequence[actions.Action] = ()
) -> Response:
    conversation.send(text, files, request)
    return go_to(f"/deals/{conversation.chat.id}")


def _uploads(visit: Visit) -> list[Upload]:
    """A file comes in the field named for its role, or in `files`, where its role is chosen apart or guessed."""
    chosen = next((role for role in ROLES if role == visit["role"]), None)
    fields = [*((role, role) for role in ROLES), ("files", chosen)]
    files = [Upload(name, data, role) for field, role in fields for name, data in visit.files(field)]
    if sum(len(file.data) for file in files) > MAX_UPLOAD_BYTES:
        raise InputError(TOO_LARGE)
    return files


def _enter(chat: Orchestrator, visit: Visit) -> None:
    if visit["remove"]:
        chat.edit("Removed an entry", actions.RemoveEntry(label=visit["remove"]))
    else:
        entry = actions.Enter(label=visit["label"], value=visit["value"])
        chat.edit(f"Set {entry.label} to {entry.value}", entry)


def _remove_file(chat: Orchestrator, visit: Visit) -> None:
    chat.edit(f"Remove {visit['name']}", actions.RemoveFile(name=visit["name"]))


def _add_limit(chat: Orchestrator, visit: Visit) -> None:
    chat.edit("Added a limit", actions.AddLimit(words=visit["words"]))


def _suppose(chat: Orchestrator, visit: Visit) -> None:
    pairs = zip(visit.texts("label"), visit.texts("value"), strict=False)
    changes = tuple(actions.Change(label=label, value=value) for label, value in pairs if value.strip())
    text = " and ".join(f"{each.label} is {each.value}" for each in changes)
    chat.edit(f"What if {text}?", actions.WhatIf(changes=changes))


def _adopt(chat: Orchestrator, visit: Visit) -> None:
    chat.edit("Adopted a what-if", actions.Adopt(scenario=visit.number("scenario")))


def _rename(chat: Orchestrator, visit: Visit) -> None:
    chat.edit("Renamed the deal", actions.Rename(name=visit["name"]))


def _correct_limit(chat: Orchestrator, visit: Visit) -> None:
    limit, value = visit["limit"], visit["value"]
    if visit["restore"]:
        chat.edit("Restored a limit", actions.RestoreLimit(limit=limit))
    elif visit["remove"]:
        chat.edit("Removed a limit", actions.RemoveLimit(limit=limit))
    elif visit["carry"]:
        chat.edit("Carried a correction over", actions.CarryOver(offer=visit["carry"]))
    elif visit["strike"]:
        chat.edit("Struck out a limit", actions.StrikeLimit(limit=limit))
    else:
        chat.edit(f"Corrected a limit to {value}", actions.CorrectLimit(limit=limit, value=value))


def _set_draft(chat: Orchestrator, visit: Visit) -> None:
    title = visit["title"]
    if version := visit.number("restore"):
        chat.edit(f"Restored a version of “{title}”", actions.RestoreDraft(title=title, version=version))
    else:
        chat.edit_draft(title, visit["text"], visit["version"])


def _set_sections(chat: Orchestrator, visit: Visit) -> None:
    """The rows as typed. The button that was pressed may also `raise` a row by one place, or `drop` it."""
    fields = zip_longest(*map(visit.texts, ("title", "description", "was")), fillvalue="")
    rows = list(enumerate(fields, 1))
    if 1 < (at := visit.number("raise")) <= len(rows):
        rows[at - 2 : at] = reversed(rows[at - 2 : at])
    kept = [row for number, row in rows if number != visit.number("drop") and "".join(row[:2]).strip()]
    sections = [Section(title=title.strip(), description=words.strip()) for title, words, _ in kept]
    chat.set_structure(sections, [was for *_, was in kept] if visit["was"] else (), visit["version"])
