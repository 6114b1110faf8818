"""The credit pack becomes files and artifacts."""

from collections.abc import Sequence
from datetime import datetime

from tieout.bus import AgentMessage
from tieout.credit.context import Context, Turn
from tieout.credit.pack_folder import PackFolder
from tieout.credit.writing.files import pack_files
from tieout.credit.writing.pack import Pack
from tieout.markdown import for_dashboard, inline
from tieout.models import Usage
from tieout.store import uninterruptible
from tieout.tasks.bus import publish, publish_log
from tieout.tasks.storing import storing_task


def publish_pack(deal: Context, messages: Sequence[AgentMessage], usage: Usage, folder: PackFolder) -> Pack:
    turn = Turn(text="tieout pack", at=datetime.now().astimezone(), messages=tuple(messages))
    files = pack_files(deal.model_copy(update={"turns": (turn,), "usage": usage}))
    pack = Pack.model_validate_json(files["pack.json"])
    _store(folder, files)
    publish(for_dashboard(files["pack.md"].decode()), f"Credit pack: {inline(deal.title)}")
    publish_log(messages)
    return pack


@storing_task("store pack")
def _store(folder: PackFolder, files: dict[str, bytes]) -> None:
    uninterruptible(lambda: folder.store(files))
