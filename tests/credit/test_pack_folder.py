import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tieout.credit.context import Context
from tieout.credit.pack_folder import PackFolder
from tieout.credit.papers import Paper
from tieout.errors import InputError, StorageError
from tieout.store import Folder, open_store

DEAL = Context(
    id="", created=datetime(2026, 1, 5, tzinfo=UTC), papers=[Paper(name="t.pdf", role="teaser", text="")]
)
NAMES = ("pack.md", "pack.docx", "log.md", "pack.json")


def pack(run, status="complete", borrower="Alder Ltd"):
    terms = [{"name": "borrower", "value": borrower}] if borrower else []
    record = {"format": 1, "status": status, "teaser_sha256": run, "terms": terms}
    return dict.fromkeys(NAMES, json.dumps(record).encode())


def held(folder):
    return {name: (folder / name).read_bytes() for name in NAMES if (folder / name).exists()}


@pytest.mark.parametrize("writes", range(10))
def test_whenever_the_disk_fills_a_whole_pack_is_left_and_none_is_mixed(tmp_path, disk, writes):
    folder = PackFolder(DEAL, Folder(tmp_path))
    folder.store(pack("old"))
    disk.room = writes
    with suppress(StorageError):
        folder.store(pack("new"))

    places = [held(tmp_path / "t"), held(tmp_path / "t/previous")]
    assert places in ([pack("old"), {}], [pack("old"), pack("old")], [pack("new"), pack("old")])


def test_a_kill_as_the_files_change_places_leaves_no_record_to_vouch_for_a_part(tmp_path, monkeypatch):
    folder, replace = PackFolder(DEAL, Folder(tmp_path)), Path.replace
    folder.store(pack("old"))

    def killed_midway(draft, path):
        if path == tmp_path / "t/log.md":
            raise SystemExit
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", killed_midway)
    with pytest.raises(SystemExit):
        folder.store(pack("new"))
    assert (set(held(tmp_path / "t")), held(tmp_path / "t/previous")) == (
        {"pack.md", "pack.docx"},
        pack("old"),
    )


def test_an_unfinished_pack_stands_beside_a_finished_one_until_it_is_finished(tmp_path):
    folder = PackFolder(DEAL, Folder(tmp_path))
    folder.store(pack("old"))
    folder.store(pack("new", "partial"))
    assert (held(tmp_path / "t"), held(tmp_path / "t/unfinished")) == (pack("old"), pack("new", "partial"))
    folder.store(pack("new"))
    assert (held(tmp_path / "t"), held(tmp_path / "t/unfinished")) == (pack("new"), {})


def test_a_newer_tieouts_pack_is_not_written_over(tmp_path):
    Folder(tmp_path).write("t/pack.json", b'{"format": 2}')
    with pytest.raises(InputError, match="newer tieout"):
        PackFolder(DEAL, Folder(tmp_path))


@pytest.mark.parametrize("borrowers", [("Alder Ltd", "Birch plc", "Cedar B.V."), ("", "", "")])
def test_three_deals_with_one_file_name_get_a_folder_each_though_stored_at_once(tmp_path, borrowers):
    packs = [pack(str(run), borrower=borrower) for run, borrower in enumerate(borrowers)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda files: PackFolder(DEAL, Folder(tmp_path)).store(files), packs))
    folder = PackFolder(DEAL, Folder(tmp_path))
    places = [Path(folder.url_for(json.loads(each["pack.json"]))) for each in packs]
    assert [held(place) for place in places] == packs
    assert tmp_path / "t" in places


def test_every_earlier_pack_of_a_deal_is_kept(tmp_path):
    for run in "abcd":
        PackFolder(DEAL, Folder(tmp_path)).store(pack(run))
    places = ("t/earlier/1", "t/earlier/2", "t/previous", "t")
    assert [held(tmp_path / place) for place in places] == [pack(run) for run in "abcd"]


def test_files_that_no_record_vouches_for_are_left_alone(tmp_path):
    Folder(tmp_path).write("t/pack.docx", b"mine")
    PackFolder(DEAL, Folder(tmp_path)).store(pack("new"))
    assert (held(tmp_path / "t"), held(tmp_path / "t-alder-ltd")) == ({"pack.docx": b"mine"}, pack("new"))


def test_two_deals_stored_at_once_in_a_bucket_are_both_kept(bucket):
    packs = [pack(name, borrower=name) for name in ("Alder", "Birch")]
    folders = [PackFolder(DEAL, open_store(bucket)) for _ in packs]
    with ThreadPoolExecutor() as pool:
        list(pool.map(PackFolder.store, folders, packs))
    for files in packs:
        place = open_store(folders[0].url_for(json.loads(files["pack.json"])))
        assert {name: place.read(name) for name in NAMES} == files
