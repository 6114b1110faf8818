"""Which of a model's sentences are left out, and what the user is told of them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from tieout.credit.writing.vetting import BULLET, CITED, Sentence, denies, sentences_in, share
from tieout.credit.writing.vocabulary import cue, roots

UNTIED = "a figure or a quote in it did not tie to the documents"
UNFOUNDED = "the documents do not bear it out"
REPEATED = "the pack already says it"
ORPHANED = "it refers to one that was left out"

# One word in so many may be the model's own.
_WORDS_PER_STRAY = 4
# Two sentences that share this much of their words are the same.
_SAME = 0.85

Reasons = Mapping[Sentence, str]


def barred(sentences: Iterable[Sentence]) -> Reasons:
    return {sentence: sentence.barred for sentence in sentences if sentence.barred}


def doubtful(sentences: Sequence[Sentence], told: str, earlier: Iterable[str], has_tables: bool) -> Reasons:
    """A repair would cost the embedded model minutes, so a sentence is left out instead, if a section remains."""
    said = [sentence for text in earlier for sentence in sentences_in(text)]
    reasons: dict[Sentence, str] = {}
    for sentence in sentences:
        unfounded = _unfounded(sentence.text, told) and UNFOUNDED
        if reason := sentence.barred or unfounded or (sentence.untied and UNTIED):
            reasons[sentence] = reason
        elif _repeats(sentence.text, said):
            reasons[sentence] = REPEATED
        else:
            said.append(sentence.text)
    if len(reasons) < len(sentences) or has_tables:
        return reasons
    return {sentence: reason for sentence, reason in reasons.items() if reason not in (UNTIED, REPEATED)}


def pruned(text: str, sentences: Sequence[Sentence], reasons: Reasons) -> tuple[str, list[str]]:
    """What is left of the text, and a note for each reason."""
    gone = dict(reasons)
    for before, sentence in pairwise(sentences):
        if before in gone and cue("pronoun").match(sentence.text):
            gone.setdefault(sentence, ORPHANED)
    for sentence in sorted(gone, key=lambda each: -each.start):
        text = text[: sentence.start] + text[sentence.end :].lstrip(" ")
    lines = (line.rstrip() for line in text.split("\n") if not BULLET.fullmatch(line))
    notes = [
        f"{'A sentence' if count == 1 else f'Each of {count} sentences'} was left out because {reason}."
        for reason, count in Counter(gone.values()).items()
    ]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip(), notes


def _unfounded(sentence: str, told: str) -> bool:
    """A small model embroiders. Its words must be those that it was told, and must not say the opposite."""
    words = roots(sentence, without=("empty", "trade"))
    if len(words - roots(told)) > (len(words) + 1) // _WORDS_PER_STRAY:
        return True
    close = [
        each
        for each in sentences_in(told)
        if share(sentence, each) >= _SAME and share(each, sentence) >= CITED
    ]
    return bool(close) and all(denies(each) != denies(sentence) for each in close)


def _repeats(sentence: str, others: Iterable[str]) -> bool:
    numbers = set(re.findall(r"\d+", sentence))
    alike = (each for each in others if share(sentence, each) >= _SAME)
    return any(numbers <= set(re.findall(r"\d+", each)) for each in alike)
