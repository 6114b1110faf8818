import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tieout.credit.context import Context
from tieout.credit.pack_folder import PackFolder
from tieout.credit.papers import Paper
from tieout.errors import InputError, StorageError
from tieout.store import Folder

DEAL = Context(
    id="", created=datetime(2026, 1, 5, tzinfo=UTC), papers=[Paper(name="t.pdf", role="teaser", text="")]
)
NAMES = ("pack.md", "pack.docx", "log.md", "pack.json")


def pack(run, status="complete"):
    return dict.fromkeys(NAMES, json.dumps({"format": 1, "status": status, "run": run}).encode())


def held(folder):
    return {name: (folder / name).read_bytes() for name in NAMES if (folder / name).exists()}


@pytest.mark.parametrize("writes", range(9))
def test_whenever_the_disk_fills_a_whole_pack_is_left_and_none_is_mixed(tmp_path, disk, writes):
    folder = PackFolder(DEAL, Folder(tmp_path))
    folder.store(pack("old"), finished=True)
    disk.room = writes
    with suppress(StorageError):
        folder.store(pack("new"), finished=True)

    places = [held(tmp_path / "t"), held(tmp_path / "t/previous")]
    assert places in ([pack("old"), {}], [pack("old"), pack("old")], [pack("new"), pack("old")])


def test_a_kill_as_the_files_change_places_leaves_no_record_to_vouch_for_a_part(tmp_path, monkeypatch):
    folder, replace = PackFolder(DEAL, Folder(tmp_path)), Path.replace
    folder.store(pack("old"), finished=True)

    def killed_midway(draft, path):
        if path == tmp_path / "t/log.md":
            raise SystemExit
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", killed_midway)
    with pytest.raises(SystemExit):
        folder.store(pack("new"), finished=True)
    assert (set(held(tmp_path / "t")), held(tmp_path / "t/previous")) == (
        {"pack.md", "pack.docx"},
        pack("old"),
    )


def test_an_unfinished_pack_stands_beside_a_finished_one_until_it_is_finished(tmp_path):
    folder = PackFolder(DEAL, Folder(tmp_path))
    folder.store(pack("old"), finished=True)
    folder.store(pack("new", "partial"), finished=False)
    assert (held(tmp_path / "t"), held(tmp_path / "t/unfinished")) == (pack("old"), pack("new", "partial"))
    folder.store(pack("new"), finished=True)
    assert (held(tmp_path / "t"), held(tmp_path / "t/unfinished")) == (pack("new"), {})


def test_a_newer_tieouts_pack_is_not_written_over(tmp_path):
    Folder(tmp_path).write("t/pack.json", b'{"format": 2}')
    with pytest.raises(InputError, match="newer tieout"):
        PackFolder(DEAL, Folder(tmp_path))
