"""Rule search on ObliQA (RegNLP, 2024), beside plain BM25.

The set's own passages stand in for chunks, and the product's ranking orders them. The ranking's weights were
chosen on the even-numbered questions, so the odd-numbered ones are what counts. Embeddings are kept in the
index under TIEOUT_HOME: only the first run takes minutes.
"""

import json
import re
import sys
import time
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

from tieout.credit.search.chunks import Chunk
from tieout.credit.search.index import Index
from tieout.credit.search.meaning import Meaning
from tieout.credit.search.ranking import Ranking
from tieout.models.encoder import Vectors
from tieout.text.ranking import Bm25

OBLIQA = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "obliqa"
TOP = 10
Row = dict[str, Any]
Search = Callable[[int], Iterable[int]]


def main() -> None:
    files, questions = _documents(), json.loads((OBLIQA / "dev.json").read_text("utf-8"))
    passages = [passage for file in files.values() for passage in file]
    print(f"{len(passages):,} passages, {len(questions):,} questions\n")
    print("| search | recall@10, held out | MAP@10, held out | recall@10, tuned on | CPU a query |")
    print("|---|---|---|---|---|")
    for name, search in _searches(files, [question["Question"] for question in questions]).items():
        started = time.process_time()
        found = [[_key(passages[place]) for place in search(at)] for at in range(len(questions))]
        each = (time.process_time() - started) / len(questions)
        recalls, precisions = zip(*map(_judged, questions, found), strict=True)
        print(
            f"| {name} | {mean(recalls[1::2]):.3f} | {mean(precisions[1::2]):.3f} "
            f"| {mean(recalls[::2]):.3f} | {each * 1000:.0f} ms |"
        )


def _documents() -> dict[str, list[Row]]:
    with zipfile.ZipFile(OBLIQA / "documents.zip") as archive:
        names = sorted(name for name in archive.namelist() if re.fullmatch(r"\w+/\d+\.json", name))
        return {name: json.loads(archive.read(name)) for name in names}


def _searches(files: dict[str, list[Row]], asked: list[str]) -> dict[str, Search]:
    chunks = {name: [Chunk(text=passage["Passage"]) for passage in file] for name, file in files.items()}
    vectors = _vectors({name: [chunk.text for chunk in each] for name, each in chunks.items()})
    queries = _vectors({"the questions": asked})
    ranking = Ranking(list(chunks.values()), vectors)
    plain = Bm25((_words(chunk.text) for each in chunks.values() for chunk in each), 1.2, 0.75)
    return {
        "plain BM25": lambda at: np.argsort(-plain.scores(_words(asked[at])))[:TOP],
        "embeddings alone": lambda at: np.argsort(-(vectors @ queries[at]))[:TOP],
        "tieout, by keyword alone": lambda at: dict(ranking.best(asked[at], None, TOP)),
        "tieout": lambda at: dict(ranking.best(asked[at], queries[at], TOP)),
    }


def _vectors(texts: dict[str, list[str]]) -> Vectors:
    vectors = Meaning(_say).indexed(texts, Index(_say), _say)
    if vectors is None:
        sys.exit("This benchmark needs the embedding model.")
    return vectors


def _say(line: str) -> None:
    print(line, file=sys.stderr)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _key(passage: Row) -> tuple[int, str]:
    return passage["DocumentID"], passage["PassageID"]


def _judged(question: Row, found: list[tuple[int, str]]) -> tuple[float, float]:
    """Recall and average precision."""
    wanted = set(map(_key, question["Passages"]))
    ranks = sorted(found.index(key) + 1 for key in wanted if key in found)
    return len(ranks) / len(wanted), sum(at / rank for at, rank in enumerate(ranks, 1)) / len(wanted)


if __name__ == "__main__":
    main()
