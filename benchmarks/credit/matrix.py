"""The readers and the matrix on public deals and policies, and on the known faults, against labelled statuses.

    python -m benchmarks.credit.matrix [--model NAME --api-base URL --timeout SECONDS] [--faults] [SET ...]

The sets are `faults` and `real`, from the shared folder. With no model, it is the embedded reader's code alone.
A row counts for a label if its rule holds the label's words. Of several rows, the gravest status counts.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple, cast

from tieout.credit.deal.records import Analysis
from tieout.credit.papers import Paper, Role
from tieout.credit.policy import decide, read_policy
from tieout.credit.policy.records import Check, Compliance
from tieout.credit.readers import Reader, reader_for
from tieout.documents import parse_document, read_document
from tieout.models import Gateway, Model, ModelSettings, UnfitReply
from tieout.prompts import PROMPTS
from tieout.store import Folder, Store
from tieout.text.figures import figures_in

SHARED = Path(__file__).parents[3] / "shared"
COLUMNS = ("breaches", "as FAIL", "met", "as PASS", "wrong status", "terms", "right")


class Case(NamedTuple):
    name: str
    deal: tuple[Paper, ...]
    policy: tuple[Paper, ...]
    statuses: dict[str, str]
    """By words of the rule. `none` means that they are no limit."""
    terms: Sequence[dict[str, str]] = ()


class NoModel:
    small = True

    def ask_text(self, prompt: str, read: Callable[[str], object], /, **_: object) -> object:
        raise UnfitReply("There is no model.", "")


def paper(path: Path, role: Role) -> Paper:
    return Paper(name=path.name, role=role, text=read_document(path))


def faults(shared: Path) -> Iterator[Case]:
    for case in map(json.loads, (shared / "faults/credit.jsonl").read_text("utf-8").splitlines()):
        deal = Paper(name="deal.md", role="teaser", text=parse_document(case["deal"].encode(), "deal.md"))
        policy = Paper(name="policy.md", role="guidelines", text=case["policy"])
        yield Case(case["name"], (deal,), (policy,), case["rules"])


def real(shared: Path) -> Iterator[Case]:
    folder = shared / "corpus/credit/real"
    labels = json.loads((folder / "expected.json").read_text("utf-8"))
    roles: dict[str, Role] = {"deal": "teaser", "policy": "guidelines"}
    files = {name: role for pair in labels["pairs"] for key, role in roles.items() for name in pair[key]}
    papers = {name: paper(folder / name, role) for name, role in files.items()}
    for pair in labels["pairs"]:
        yield Case(
            f"{Path(pair['deal'][0]).stem} under {Path(pair['policy'][0]).stem}",
            tuple(papers[name] for name in pair["deal"]),
            tuple(papers[name] for name in pair["policy"]),
            {rule["quote"]: rule["status"] for rule in pair["rules"]},
            [term for term in labels["terms"].pop(pair["deal"][0], []) if term["value"]],
        )


def checked(cases: Sequence[Case], reader: Reader, shelf: Store) -> list[tuple[Analysis, Compliance]]:
    """Each deal and each policy is read once, and all side by side."""
    with ThreadPoolExecutor(2 * len(cases)) as pool:
        deals = {deal: pool.submit(reader.read_deal, deal) for deal in {case.deal for case in cases}}
        policies = {
            each: pool.submit(read_policy, each, reader, shelf) for each in {case.policy for case in cases}
        }

        def check(case: Case) -> tuple[Analysis, Compliance]:
            analysis, policy = deals[case.deal].result(), policies[case.policy].result()
            return analysis, decide(analysis, policy, reader.read_against(analysis, policy, case.deal))

        with ThreadPoolExecutor(len(cases)) as second:
            return list(second.map(check, cases))


def bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def rows_for(words: str, checks: Sequence[Check], policy: Sequence[Paper]) -> list[Check]:
    """Those whose quote holds the words, or else whose passage does. Of a table's row, those on the words' figures."""
    texts = {each.name: each.text for each in policy}
    # A passage may end at the full stop of "Rs.", just before its figure.
    passages = [texts.get(each.rule.source, "")[each.rule.start : each.rule.end + 20] for each in checks]
    rows = [each for each in checks if bare(words) in bare(each.rule.quote)]
    rows = rows or [each for each, text in zip(checks, passages, strict=True) if bare(words) in bare(text)]
    return [each for each in rows if sizes(each.limit) & sizes(words)] or rows


def sizes(text: str) -> set[Decimal]:
    return {end.size for figure in figures_in(text) for end in (figure, figure.upto) if end}


def outcomes(case: Case, analysis: Analysis, compliance: Compliance) -> Iterator[tuple[str, str]]:
    """Each with what to look into, if anything."""
    for words, label in case.statuses.items():
        rows = rows_for(words, compliance.checks, case.policy)
        row = min(rows, key=lambda each: ("FAIL", "REVIEW", "PASS", "N/A").index(each.status), default=None)
        status = row.status if row else "none"
        said = f"{words!r} is {label}, shown as {status}. {f'{row.value}; {row.reason}' if row else ''}"
        if label in ("FAIL", "PASS"):
            yield "breaches" if label == "FAIL" else "met", said * (status in ("REVIEW", "none"))
            yield from [(f"as {label}", "")] * (status == label)
        if status not in (label, "REVIEW", "none"):
            yield "wrong status", said
    for term in case.terms:
        wanted = {each.digits for each in figures_in(term["quote"])} & {
            each.digits for each in figures_in(term["value"])
        }
        is_read = any(
            wanted & {figure.digits for figure in figures_in(each.value)}
            if wanted
            else bare(term["quote"])[:30] in bare(each.citation.quote)
            or bare(term["value"]) in bare(each.value)
            for each in analysis.terms
            if not each.doubt
        )
        yield "terms", f"{term['name']}: {term['value']}" * (not is_read)
        yield from [("right", "")] * is_read


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model")
    parser.add_argument("--api-base")
    parser.add_argument("--timeout", type=float, default=600)
    parser.add_argument("--faults", action="store_true", help="list all that is not right")


@contextmanager
def reader_of(arguments: argparse.Namespace) -> Iterator[tuple[Reader, Store]]:
    with ExitStack() as stack:
        model = cast(Model, NoModel())
        if arguments.model:
            settings = ModelSettings(
                name=arguments.model, api_base=arguments.api_base, timeout=arguments.timeout
            )
            model = Model(stack.enter_context(Gateway(settings)), PROMPTS)
        yield (
            reader_for(model, lambda _: None),
            Folder(Path(stack.enter_context(tempfile.TemporaryDirectory()))),
        )


def report(
    name: str, cases: Sequence[Case], results: Sequence[tuple[Analysis, Compliance]], faults: bool
) -> None:
    found = [
        (case.name, *each)
        for case, result in zip(cases, results, strict=True)
        for each in outcomes(case, *result)
    ]
    counts = Counter(kind for _, kind, _ in found)
    print(f"| {name} | {' | '.join(str(counts[each]) for each in COLUMNS)} |")
    for case, kind, said in found if faults else ():
        if said:
            print(f"    {kind}: {case}: {said}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=["faults", "real"])
    parser.add_argument("--shared", type=Path, default=SHARED)
    add_model_arguments(parser)
    arguments = parser.parse_args()
    print(f"| Set | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    with reader_of(arguments) as (reader, shelf):
        for name in arguments.sets:
            cases = list({"faults": faults, "real": real}[name](arguments.shared))
            report(name, cases, checked(cases, reader, shelf), arguments.faults)


if __name__ == "__main__":
    main()
