"""The frameworks that the loaded documents name, and what the agents are told of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from tieout.credit.papers import Paper, having
from tieout.credit.search.chunks import standing_of
from tieout.credit.search.words import is_heading_of
from tieout.evidence import split_passages
from tieout.markdown import printable
from tieout.record import Record
from tieout.templates import Templates
from tieout.text.vocabulary import load

OWN_POLICY = "The bank's own policy"
# A title stands within this many characters of the start.
_HEAD = 600


class Framework(Record):
    name: str
    sources: tuple[str, ...]
    loaded: bool
    """Its own text is among the documents. Otherwise they only refer to it."""
    terms: tuple[str, ...] = ()


class Governance(Record):
    found: tuple[Framework, ...] = ()
    """Those that are loaded come first."""

    @property
    def frameworks(self) -> tuple[str, ...]:
        return tuple(framework.name for framework in self.found)

    def instructions(self, prompts: Templates) -> str:
        """Blank where nothing was found. Only our own vocabulary gets in: no word of a document or its name."""
        return prompts.render("credit/governance", found=self.found).strip()


class _Known(Record):
    name: str
    named: re.Pattern[str]
    title: re.Pattern[str] | None = None
    terms: tuple[str, ...] = ()


class _Catalogue(Record):
    policy_title: re.Pattern[str]
    policy_terms: tuple[str, ...]
    frameworks: tuple[_Known, ...]


def find_governance(papers: Iterable[Paper]) -> Governance:
    """Only guidelines and procedures count: a borrower does not choose the rules."""
    return _found_in(having(papers, "guidelines", "procedure"))


@lru_cache(maxsize=16)
def _found_in(papers: tuple[Paper, ...]) -> Governance:
    texts = {paper.name: _without_commentary(paper.text) for paper in papers}
    found = [*_own_policy(having(papers, "guidelines"))]
    for known in _catalogue().frameworks:
        own = [paper.name for paper in papers if _is_text_of(known, paper.text)]
        if naming := own or [name for name, text in texts.items() if known.named.search(text)]:
            terms = _used(known.terms, [texts[name] for name in naming])
            found.append(Framework(name=known.name, sources=tuple(naming), loaded=bool(own), terms=terms))
    return Governance(found=tuple(sorted(found, key=lambda framework: not framework.loaded)))


def _own_policy(papers: Sequence[Paper]) -> Iterator[Framework]:
    known = _catalogue()
    own = [
        paper
        for paper in papers
        if known.policy_title.search(f"{paper.name} {paper.text[:_HEAD]}".replace("_", " "))
        and not any(_is_text_of(framework, paper.text) for framework in known.frameworks)
    ]
    if own:
        terms = _used(known.policy_terms, [paper.text for paper in own])
        yield Framework(name=OWN_POLICY, sources=tuple(paper.name for paper in own), loaded=True, terms=terms)


def _is_text_of(known: _Known, text: str) -> bool:
    return bool(
        known.title and any(known.title.search(printable(line)) for line in text[:_HEAD].splitlines())
    )


def _without_commentary(text: str) -> str:
    # Splitting is slow, and few documents have any commentary.
    if not any(is_heading_of("commentary", line.strip("#*.0123456789 ")) for line in text.splitlines()):
        return text
    kept = (passage.text for passage in split_passages("", text) if standing_of(passage) != "commentary")
    return "\n".join(kept)


def _used(terms: Sequence[str], texts: Sequence[str]) -> tuple[str, ...]:
    words = " ".join(" ".join(texts).replace("-", " ").lower().split())
    return tuple(
        each
        for each in terms
        if re.search(rf"\b{re.escape(each.replace('-', ' ').lower())}(?:e?s)?\b", words)
    )


@cache
def _catalogue() -> _Catalogue:
    return _Catalogue(**load("frameworks", __package__))
