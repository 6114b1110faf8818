"""Has a model read a text against its sources, and verifies what it answers."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from tieout.evidence.proofs.quoted import squeezed
from tieout.evidence.proofs.records import Proof, ProofError
from tieout.evidence.proofs.verify import figures_to_prove, verify_each
from tieout.evidence.reader.excerpts import Excerpts
from tieout.evidence.reader.numbered import NumberedText, Piece, sentence_spans
from tieout.evidence.reader.reply import (
    Answers,
    Assumed,
    Evidence,
    FigureAnswer,
    Opinion,
    Proposed,
    SentenceAnswer,
    Unproved,
    Unsupported,
    as_proof,
)
from tieout.evidence.report import Claim, ClaimVerdict, Finding, Report
from tieout.evidence.sources import Sources, validate
from tieout.models import ContextExceeded, Model, ModelError
from tieout.text.passages.passage import Passage

# In tokens. Models find things less surely in a longer prompt, and few write a longer reply.
_MOST_SOURCES, _MOST_REPLY = 150_000, 12_000
_INSTRUCTIONS, _LEAST_SOURCES = 2_500, 1_000
_SEARCHES = 3
_REASONS = {
    "supported": "The sources bear it out.",
    "contradicted": "The sources say otherwise.",
    "unsupported": "The sources do not say this.",
    "opinion": "It is the author's own view, and asserts no fact to check.",
}


def read_text(
    text: str,
    sources: Sources,
    model: Model,
    rules: Callable[[str], Report] | None = None,
    *,
    room: int = _MOST_SOURCES,
    opening: int = 0,
    cited: Collection[str] = (),
) -> Report:
    """Every figure, quote and sentence of the text with its verdict, as the model reads it and code verifies.

    `rules`, by default `sources.check`, checks the text in place of the embedded model, which is never a reader.
    It also does if the call fails or a cap is reached, and the report's `fallback` then says why.
    Of long sources, a call is shown their first `opening` tokens, and `room` tokens that a search finds, starting
    with the `cited` passages. An opening pays where several texts share their sources, since a provider caches it.
    """
    validate({"The text to check": text})
    rules = rules or sources.check
    if model.small:
        return rules(text)
    try:
        return _Reader(text, sources, model, room, opening, cited).read()
    except ModelError as error:
        return unread(text, rules(text), str(error))


def unread(text: str, report: Report, why: str) -> Report:
    """The rules' report on a text that a reader should have read, with its sentences as unchecked."""
    claims = tuple(
        Claim(text=text[start:end], start=start, end=end, verdict="unchecked", reason="No reader judged it.")
        for start, end in sentence_spans(text)
    )
    fallback = f"Only the rules checked this text, and they do not judge words. {why}"
    return report.model_copy(update={"claims": claims, "fallback": fallback})


class _Reader:
    """One text's calls. Each round asks only about what the last left open."""

    def __init__(
        self, text: str, sources: Sources, model: Model, room: int, opening: int, cited: Collection[str]
    ) -> None:
        self._sources, self._model, self._cited = sources, model, cited
        self._text = NumberedText(text, figures_to_prove(text, sources))
        window = model.context_window
        reply = min(_MOST_REPLY, window // 4)
        # The same for every text, so that the sources are a prefix which providers cache.
        free = window - _INSTRUCTIONS - 2 * reply
        if free < _LEAST_SOURCES:
            raise ContextExceeded(
                f"A context of {window:,} tokens is too small for a reader.",
                "Name a model with a larger one.",
            )
        if opening + 2 * room > free:
            opening, room = 0, min(max(opening, room), free)
        self._excerpts = Excerpts(sources, model.count_tokens, room, opening)
        self._pieces = self._text.pieces(reply, characters=reply)
        self._before = reply // 3
        self._seen: list[set[int]] = [set() for _ in self._pieces]
        self._searches: list[list[str]] = [[] for _ in self._pieces]
        self._figures: dict[int, FigureAnswer] = {}
        self._sentences: dict[int, SentenceAnswer] = {}
        self._findings: list[Finding] = []
        self._claims: list[Claim] = []
        self._slips: set[int] = set()
        """The figures that the reader skipped, or whose proof was at fault before any result could be compared."""

    def read(self) -> Report:
        self._round(dict(enumerate(self._pieces)))
        # If a later call fails, what was open stays flagged.
        with suppress(ModelError):
            for _ in range(1 if self._excerpts.fit else _SEARCHES - 1):
                if still_open := self._open():
                    self._round(still_open)
        findings = [*self._sources.check_quotes(self._text.text), *self._findings]
        return Report(
            findings=tuple(sorted(findings, key=lambda each: each.start)), claims=tuple(self._claims)
        )

    def _open(self) -> dict[int, Piece]:
        pieces = {}
        for at, piece in enumerate(self._pieces):
            unseen = ("unsupported",) if len(self._seen[at]) < len(self._excerpts) else ()
            figures = [
                n for n in piece.figures if n in self._slips or self._findings[n - 1].verdict in unseen
            ]
            sentences = [n for n in piece.sentences if self._claims[n - 1].verdict in ("unchecked", *unseen)]
            if figures or sentences:
                pieces[at] = Piece(figures, sentences)
        return pieces

    def _round(self, pieces: dict[int, Piece]) -> None:
        shown = {at: self._choose(at, piece) for at, piece in pieces.items()}
        cases = [self._case(piece, shown[at]) for at, piece in pieces.items()]
        shared = self._excerpts.shown(self._excerpts.shared)
        replies = self._model.ask_each(
            "reader/proofs", Answers, cases, shared=shared, partial=not self._excerpts.fit
        )
        for (at, piece), reply in zip(pieces.items(), replies, strict=True):
            self._seen[at].update(shown[at])
            self._searches[at] = (reply.search or [])[:20]
            self._sentences |= {
                each.number: each for each in reply.sentences if each.number in piece.sentences
            }
            self._figures |= {
                each.number: each
                for each in reply.figures
                # What was read as a fact, and did not hold, cannot come back as the author's own.
                if each.number in piece.figures
                and not (each.number in self._figures and isinstance(each, Proposed | Assumed))
            }
        self._verify()
        self._claims = [self._claim(number) for number in range(1, len(self._text.sentences) + 1)]

    def _choose(self, at: int, piece: Piece) -> list[int]:
        judged: list[Finding | Claim] = []
        if self._seen[at]:
            judged += [self._findings[number - 1] for number in piece.figures]
            judged += [self._claims[number - 1] for number in piece.sentences]
        cited = {passage.id for each in judged for passage in each.passages}
        cited.update(() if self._seen[at] else self._cited)
        return self._excerpts.choose(
            [*self._searches[at], *self._text.words_of(piece)], self._seen[at], cited
        )

    def _case(self, piece: Piece, excerpts: list[int]) -> dict[str, object]:
        faults = [
            f"Figure {n}: {self._findings[n - 1].reason} You gave {self._figures[n].model_dump_json(by_alias=True)}"
            for n in piece.figures
            if n in self._slips and n in self._figures
        ]
        faults += [
            f"Sentence {n}: {self._claims[n - 1].reason}"
            for n in piece.sentences
            if n in self._sentences and self._claims[n - 1].verdict == "unchecked"
        ]
        return {
            "found": self._excerpts.shown(excerpts[len(self._excerpts.shared) :]),
            "text": self._text.shown(piece, self._before),
            "faults": faults,
            "max_tokens": piece.reply_tokens,
            **piece._asdict(),
        }

    def _verify(self) -> None:
        proofs: list[Proof] = []
        faults: dict[int, str] = {}
        for number, answer in self._figures.items():
            try:
                proofs += filter(None, [as_proof(answer, self._text.figures)])
            except ProofError as error:
                faults[number] = str(error)
        self._findings, self._slips = [], set()
        for number, (finding, slip) in enumerate(
            verify_each(self._text.text, self._sources, proofs, "reader"), 1
        ):
            given = self._figures.get(number)
            if isinstance(given, Unproved):
                nearest = _unique([self._sources.get(given.nearest or "")])
                reason = (given.reason or "The sources do not give it.") + self._extent(
                    self._text.sentence_of(number)
                )
                finding = finding.model_copy(update={"reason": reason, "passages": nearest})
            elif slip:
                self._slips.add(number)
                reason = faults.get(number, finding.reason) if given else "The reader gave no proof for it."
                finding = finding.model_copy(update={"reason": reason})
            self._findings.append(finding)

    def _claim(self, number: int) -> Claim:
        start, end = self._text.sentences[number - 1]
        verdict, reason, passages = self._judged(number)
        text = self._text.text[start:end]
        return Claim(text=text, start=start, end=end, verdict=verdict, reason=reason, passages=passages)

    def _judged(self, number: int) -> tuple[ClaimVerdict, str, tuple[Passage, ...]]:
        answer = self._sentences.get(number)
        if not answer:
            return "unchecked", "The reader skipped it.", ()
        of_figures = _unique(
            passage for n in self._text.figures_of(number) for passage in self._findings[n - 1].passages
        )
        if isinstance(answer, Opinion):
            return "opinion", _REASONS["opinion"], of_figures
        if isinstance(answer, Unsupported):
            reason = answer.reason or _REASONS["unsupported"]
            return "unsupported", reason + self._extent(number), of_figures
        found = [(each, self._passages_with(each)) for each in answer.evidence]
        passages = _unique(passage for _, own in found for passage in own) or of_figures
        called = f"The reader called it {answer.verdict}"
        if missing := [each for each, own in found if not own]:
            words = f'{called}, but quoted words that the sources lack: "{missing[0].quote}".'
            return "unchecked", f"{words} {answer.reason}".strip(), passages
        if answer.verdict == "supported" and not passages:
            return "unchecked", f"{called}, but quoted nothing.", ()
        return answer.verdict, answer.reason or _REASONS[answer.verdict], passages

    def _passages_with(self, evidence: Evidence) -> tuple[Passage, ...]:
        passage = self._sources.get(evidence.passage)
        parts = [
            part for words in re.split(r"…|\.\.\.", evidence.quote) if (part := squeezed(words).casefold())
        ]
        if not parts:
            return ()
        if passage and all(
            part in squeezed(f"{passage.text} {passage.reading}").casefold() for part in parts
        ):
            return (passage,)
        return self._sources.find_quote(evidence.quote)

    def _extent(self, sentence: int) -> str:
        if self._excerpts.fit:
            return ""
        seen = next(
            seen
            for piece, seen in zip(self._pieces, self._seen, strict=True)
            if sentence <= piece.sentences[-1]
        )
        share = max(1, 100 * len(seen) // len(self._excerpts))
        return "" if share == 100 else f" The reader saw the likeliest {share}% of the sources."


def _unique(passages: Iterable[Passage | None]) -> tuple[Passage, ...]:
    return tuple({passage.id: passage for passage in passages if passage}.values())
