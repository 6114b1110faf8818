"""What each figure of a sentence measures."""

from collections.abc import Iterable
from typing import NamedTuple

from tieout.evidence.mentions.dating import runs
from tieout.evidence.mentions.movement import clause_after
from tieout.evidence.mentions.tokens import (
    NARROWING,
    Token,
    Words,
    facets_of,
    metrics_of,
    says,
    terms_of,
    until,
)
from tieout.evidence.vocabulary import listed, load
from tieout.text.periods import year_of


class Subject(NamedTuple):
    metrics: frozenset[str] = frozenset()
    base: frozenset[str] = frozenset()
    """What a percentage is a share of."""
    facets: frozenset[str] = frozenset()
    parts: frozenset[str] = frozenset()
    label: frozenset[str] = frozenset()
    """The words that narrow the metric: the "iPhone" of "iPhone revenue"."""
    near: frozenset[str] = frozenset()
    """The words of its own part of the sentence."""
    scope: frozenset[str] = frozenset()
    """The words by which a claim is about a part of the business, whatever its name."""

    def joined(self, other: "Subject") -> "Subject":
        return Subject(*(ours | theirs for ours, theirs in zip(self, other, strict=True)))


def subjects(tokens: Words) -> dict[int, Subject]:
    """By each figure's position."""
    figures = [at for at, token in enumerate(tokens) if token.figure]
    found: dict[int, Subject] = {}
    start, previous = 0, Subject()
    for at in figures:
        noun = _noun_after(tokens, at)
        subject = _subject(
            _own(tokens[start:at], first=not start), tokens[at], noun, clause_after(tokens, at)
        )
        subject = _with_facets(subject, _tagged(tokens[at + 1 : at + 4]) | _fronted(tokens[:at]))
        if _sizes_the_base(tokens[start:at], tokens[at], previous):
            subject = Subject(previous.base, near=terms_of(tokens[max(0, start - 2) : start]))
        if not (subject.metrics or _stands_apart(tokens[start:at], previous) or _counts_others(tokens, at)):
            subject = _following(subject, previous)
        if not subject.metrics and not terms_of(tokens[:at]):
            subject = _from_rest(subject, tokens[at + 1 :])
        found[at] = subject
        previous = subject if subject.metrics or subject.near else previous
        start = at + 1 + len(noun)
    return _respectively(tokens, figures, found)


def labelled(tokens: Words) -> Subject:
    """What a table's label or header names."""
    own, base = _without_base(tokens)
    return _narrowed(Subject(_sharpened(metrics_of(own)), base, near=terms_of(tokens)), own)


def _narrowed(subject: Subject, words: Words) -> Subject:
    return subject._replace(
        facets=subject.facets | facets_of(words),
        parts=frozenset(token.part for token in words if token.part),
        label=terms_of(
            [token for token in words if not (token.metric or token.facet or token.has("outlay"))]
        ),
    )


def _with_facets(subject: Subject, facets: Iterable[str]) -> Subject:
    """With those of the facets on whose group it is silent."""
    own = {facet.partition(".")[0] for facet in subject.facets}
    return subject._replace(
        facets=subject.facets.union(each for each in facets if each.partition(".")[0] not in own)
    )


def _fronted(left: Words) -> frozenset[str]:
    """The "In the base case," or "On an adjusted basis," that opens a sentence holds up to any "but"."""
    opening = until(left, "comma")
    if len(opening) == len(left) or metrics_of(opening) or says(opening, "finite") or says(left, "stop"):
        return frozenset()
    return frozenset(facet for facet in facets_of(opening) if facet.startswith(("case.", "basis.")))


def _tagged(after: Words) -> frozenset[str]:
    """The "(forward)" of "27.7 (forward)"."""
    return facets_of(after) if says(after[:1], "open") and says(after[2:], "close") else frozenset()


def _noun_after(tokens: Words, at: int) -> Words:
    """The "in free cash flow" or "gross margin" that follows a figure."""
    clause = until(
        clause_after(tokens, at), "finite", "modal", "baseline", "to", "gap", "to_after", "baseline_after"
    )
    if says(clause[:1], "particle"):
        return []
    start = next((position for position, token in enumerate(clause) if token.metric), None)
    if start is None or not _leads_to_noun(clause[:start]):
        return []
    end = next(
        (position for position in range(start, len(clause)) if not clause[position].metric), len(clause)
    )
    # In Chinese and Korean, and in terse lists, a metric that a figure follows is that figure's.
    following = [token for token in tokens[at + 1 + end : at + 4 + end] if not token.has("about")][:1]
    if following and (following[0].figure or following[0].has("colon")):
        return []
    # As is the second of "Mac sales of $5B trail iPad sales of $6B".
    has_own = says(following, "link") and any(token.figure for token in tokens[at + 2 + end : at + 3 + end])
    return [] if has_own and start and not says(clause[:start], "link") else clause[:end]


def _leads_to_noun(words: Words) -> bool:
    strangers = [token for token in words if token.terms and not token.facet and not token.part]
    links = [at for at, token in enumerate(words) if token.has("preposition", "link")]
    if len(strangers) > 2 or not all(words[at].has("link") for at in links):
        return False
    return not any(token.period or token.terms for at in links for token in words[:at])


def _own(left: Words, *, first: bool) -> Words:
    """The words before a figure, from the last clause that names a metric of its own."""
    starts = [at for at, token in enumerate(left) if token.breaks]
    for start in reversed(starts):
        opens = left[start].has("stop", "colon", "open") or says(left[:start], "finite")
        sentence = (
            left[start].has("colon") and says(left[start:], "finite") and len(terms_of(left[start:])) > 1
        )
        if sentence or (opens and metrics_of(left[start:]) - listed("metrics", "vague")):
            return left[start:]
    # What trails the previous figure is no part of this one.
    return left if first or not starts or left[starts[0]].has("open") else left[starts[0] :]


def _subject(left: Words, token: Token, noun: Words, clause: Words) -> Subject:
    kind = token.figure.kind if token.figure else ""
    near, facets = terms_of([*left, *clause]), facets_of([*_last_clause(left), *clause[: max(4, len(noun))]])
    left, base = _without_base(left)
    words = [each for each in left if not each.has("about")]
    if kind == "percent" and len(words) > 1 and words[-2].metric and words[-1].has("genitive"):
        left, base = words[:-2], frozenset({words[-2].metric})
    if noun and kind == "multiple" and not says(noun, "up", "down", "link"):
        priced = load("metrics")["multiple_of"].get(noun[-1].metric)
        if priced and metrics_of(left) <= listed("metrics", "prices") | {priced}:
            return Subject(frozenset({priced}), facets=facets, near=near)
        if metrics_of(left) and noun[-1].metric not in listed("metrics", "unscaled"):
            base, noun = metrics_of(noun), []
    elif noun and kind == "percent" and noun[0].has("share"):
        base, noun = metrics_of(noun), []
    # "R&D was a $5B cost" and "$5B for buybacks" leave room for the metric before the figure.
    flows = metrics_of(noun) == {"cash"} and bool(metrics_of(left) & listed("metrics", "flows"))
    vague = metrics_of(noun) <= listed("metrics", "vague")
    loose = flows or vague or says(noun[:1], "purpose") or says(left[-2:], "copula")
    metrics = _sharpened(metrics_of([*noun, *left] if loose else noun))
    if base and not metrics:
        # "8% of revenue goes to research".
        metrics = metrics_of([each for each in clause if each.metric and each.metric not in base][:1])
    narrowing = _label(left) if says(left[-6:], "colon") and not noun else _modifiers(noun or left)
    return _narrowed(Subject(metrics, base, facets, near=near), narrowing)


def _last_clause(left: Words) -> Words:
    metric = max((at for at, token in enumerate(left) if token.metric), default=len(left))
    return left[max((at for at in range(metric) if left[at].has("comma", "stop", "pause")), default=0) :]


def _without_base(words: Words) -> tuple[Words, frozenset[str]]:
    """Take out the "revenue" of "R&D as a share of revenue", "R&D / revenue" and the header "x revenue"."""
    for at, token in enumerate(words):
        divides = token.text == "/" and at > 0 and bool(words[at - 1].metric)
        base = next((each for each in words[at + 1 : at + (2 if divides else 5)] if each.metric), None)
        if base and (divides or token.has("per") or (not at and token.text in ("x", "×"))):
            return [each for each in words if each is not base], frozenset({base.metric})
    return words, frozenset()


def _label(left: Words) -> Words:
    colon = max(at for at, token in enumerate(left) if token.has("colon"))
    return _modifiers(left[colon:]) if metrics_of(left[colon:]) else until(left[:colon], "open")[-6:]


def _modifiers(tokens: Words) -> Words:
    """The words that stand right before the last metric, and a part named right after it."""
    at = max((at for at, token in enumerate(tokens) if token.metric), default=0)
    before: list[Token] = []
    for token in reversed(tokens[max(0, at - 3) : at]):
        if not (token.terms or token.facet or token.period) or token.cues - NARROWING:
            break
        before.append(token)
    after = tokens[at + 1 : at + 4] if metrics_of(tokens) else []
    return before + [token for token in after if token.part and says(after[:1], "link", "slice")]


def _sharpened(metrics: frozenset[str]) -> frozenset[str]:
    """Drop a loose word where a sharper one says the same: "R&D costs", "net income per share"."""
    if "per share" in metrics and len(metrics) > 1:
        metrics = frozenset(
            load("metrics")["per_share"].get(metric, metric) for metric in metrics - {"per share"}
        )
    return metrics - listed("metrics", "vague") or metrics


def _sizes_the_base(between: Words, token: Token, previous: Subject) -> bool:
    """The second figure of "2.5% of revenue of $130B"."""
    is_amount = token.figure and token.figure.kind == "amount"
    linked = says(between[:1], "link") and all(each.has("about") for each in between[1:])
    return bool(previous.base and is_amount and linked)


def _stands_apart(between: Words, previous: Subject) -> bool:
    """Whether a figure has words of its own, rather than going on about the metric before it."""
    clause = between[max((at for at, token in enumerate(between) if token.breaks), default=len(between)) :]
    fresh = [token for token in clause if not previous.near.issuperset(token.terms)]
    compared = says(clause[-4:], "baseline", "to", "up", "down", "reaching")
    return bool(fresh) and not (compared and len(fresh) == 1 and not fresh[0].text[0].isupper())


def _counts_others(tokens: Words, at: int) -> bool:
    """The "42 states" of "445 stores in 42 states"."""
    figure, noun = tokens[at].figure, next(iter(tokens[at + 1 :]), Token())
    return bool(figure and figure.bare) and says(tokens[at - 1 : at], "inside") and noun.text.endswith("s")


def _following(subject: Subject, previous: Subject) -> Subject:
    lasting = (facet for facet in previous.facets if not facet.startswith(("over.", "extreme.")))
    facets = _with_facets(subject, lasting).facets
    return previous._replace(
        base=subject.base or previous.base, facets=facets, near=subject.near | previous.near
    )


def _from_rest(subject: Subject, rest: Words) -> Subject:
    """As in "At $416B, revenue is at a record"."""
    named = (
        [token for token in until(rest[:8], "pause") if token.metric][:1]
        if not subject.near and says(rest[:4], "comma")
        else []
    )
    return subject._replace(metrics=metrics_of(named), near=subject.near or terms_of(rest[:16]))


def _respectively(tokens: Words, figures: list[int], found: dict[int, Subject]) -> dict[int, Subject]:
    """As in "revenue and net income were $5B and $1B"."""
    years = sum(bool(token.period and year_of(token.period)) for token in tokens)
    for run in runs(tokens, figures):
        start = max((at for at in figures if at < run[0]), default=0)
        named = [token for token in tokens[start : run[0]] if token.metric]
        if len(named) == len(run) == len(metrics_of(named)) and years < len(run):
            for at, token in zip(run, named, strict=True):
                found[at] = found[at]._replace(metrics=frozenset({token.metric}), label=frozenset())
        elif _noun_after(tokens, run[-1]) or not found[run[0]].metrics:
            found |= {at: found[run[-1]] for at in run if not found[at].metrics or found[run[-1]].base}
        if len(run) == 2 and len(named) < 2 and years < 2 and says(tokens, "respectively"):
            for at, word in zip(run, _pair(tokens[start : run[0]]), strict=False):
                found[at] = found[at]._replace(label=frozenset(word.terms))
    return found


def _pair(words: Words) -> Words:
    """The last two words that an "and" joins: "direct and indirect channels"."""
    joints = [at for at in range(1, len(words) - 1) if words[at].has("listing")]
    pairs = [(words[at - 1], words[at + 1]) for at in joints]
    return next((pair for pair in reversed(pairs) if all(word.terms for word in pair)), ())
