"""CPU time to verify a reader's proofs: python -m benchmarks.evidence.verifying"""

from functools import partial
from itertools import islice

from benchmarks.evidence.corpus import CORPUS
from benchmarks.evidence.speed import seconds
from tieout.evidence import Proof, Sources
from tieout.evidence.proofs.quoted import numbers_of
from tieout.evidence.proofs.records import Input
from tieout.evidence.proofs.verify import figures_to_prove

SENTENCES_A_MOVE = 8


def move(sources: Sources, first: int, sentences: int) -> tuple[str, list[Proof]]:
    """Each sentence states one amount of the brief, and computes its share of another."""
    amounts = [
        (each.id, number)
        for each in sources.passages
        for number in numbers_of(each)
        if number.figure.currency
    ]
    amounts = [each for each in amounts if each[1].quantity.value > 0] * (1 + (first + sentences) // 50)
    pairs = list(islice(zip(amounts, amounts[7:], strict=False), first, first + sentences))
    text = "\n\n".join(
        f"It came to {ours.figure.text} then, or {ours.quantity.value / theirs.quantity.value:.3%} of the other."
        for (_, ours), (_, theirs) in pairs
    )
    figures, proofs = figures_to_prove(text, sources), []
    for (ours, theirs), amount, share in zip(pairs, figures[::2], figures[1::2], strict=True):
        inputs = {"a": Input(start=amount.start), "b": Input(passage=theirs[0], quote=theirs[1].figure.text)}
        proofs += [
            Proof(
                text=amount.text,
                start=amount.start,
                basis="stated",
                passage=ours[0],
                quote=ours[1].figure.text,
            ),
            Proof(text=share.text, start=share.start, basis="computed", formula="a / b", inputs=inputs),
        ]
    return text, proofs


def verify(brief: dict[str, str], moves: list[tuple[str, list[Proof]]]) -> None:
    sources = Sources(brief)
    for text, proofs in moves:
        sources.verify(text, proofs)


def main() -> None:
    text = (CORPUS / "drafts" / "NVDA" / "f1.md").read_text("utf-8")
    # Under another name, so that the timed run finds none of its passages parsed already.
    brief, sources = {"f1.txt": text}, Sources({"f1.md": text})
    moves = [move(sources, number * SENTENCES_A_MOVE, SENTENCES_A_MOVE) for number in range(15)]
    spent = seconds(partial(verify, brief, moves))
    print(f"fifteen moves, {30 * SENTENCES_A_MOVE} figures, with splitting the brief: {spent:.2f} s")
    short, long = (
        min(seconds(partial(sources.verify, *move(sources, first, size))) for first in range(3))
        for size in (200, 2000)
    )
    print(f"ten times the text: {long / short:.1f}x the time")


if __name__ == "__main__":
    main()
