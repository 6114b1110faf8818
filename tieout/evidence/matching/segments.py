"""Which part of a business a claim is about: "iPhone revenue", "sales in Asia", "Wearables brought in".

No list holds every product and region, so a part is known by where it stands. Its figure is never the total's.
"""

import re
from itertools import pairwise, takewhile

from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.owners import Owners
from tieout.evidence.mentions.advice import is_advised
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.tokens import Token, Words, metrics_of, says, terms_of, until

# Endings of adjectives, adverbs and participles, which describe the total and name no part of it.
# Not "-ing": too many businesses end so, such as networking and banking.
_DESCRIBES = re.compile(r"\w{3}(?:ed|ful|ous|ive|[ai]ble|[ae]nt|ic|al|est|ish|less|[^aeiou]y|ar|ior)\Z")


def scope_of(claim: Mention, facts: Facts) -> frozenset[str]:
    """The terms that narrow the claim to a part; none if it is about the whole."""
    at, owners = _metric_at(claim), facts.owners
    sold = not claim.metrics or "revenue" in claim.metrics
    # Before "margin" or "profit", a common word is nearly always praise. Before "revenue" it is what was sold.
    nouns = _earner(claim) + ([*_modifiers(claim.tokens, at), *_origin(claim, at)] if sold else [])
    # Whatever is called a market or a segment is one.
    nouns += _theme(claim) if says(claim.tokens[: claim.at], "division") else []
    parts = [token for token in nouns if not _DESCRIBES.search(token.text)]

    def is_name(token: Token) -> bool:
        known = token.part or token.has("division") or not facts.lines_of_business.isdisjoint(token.terms)
        return bool(known) or _is_proper(token, claim, owners)

    parts += takewhile(is_name, _run(claim.tokens[:at][::-1]))
    parts += filter(is_name, (*nouns, *_origin(claim, at), *_place(claim, at), *_theme(claim)))
    return terms_of(token for token in parts if not token.has("division") and not owners.may_be_ours(token))


def _metric_at(claim: Mention) -> int:
    """Where the claim's metric is named, or else where its figure stands."""
    named = [at for at, token in enumerate(claim.tokens[: claim.at + 6]) if token.metric in claim.metrics]
    own = [at for at in named if not any(token.breaks for token in claim.tokens[claim.at : at])]
    return min(own, key=lambda at: abs(at - claim.at), default=claim.at)


def _is_proper(token: Token, claim: Mention, owners: Owners) -> bool:
    if token.text[1:] != token.text[1:].lower() and not token.text.isupper():
        return True
    # At the start of a sentence, and all through a title, a capital says nothing.
    titled = sum(each.text.islower() and bool(each.terms) for each in claim.tokens) == 0
    if titled or token is claim.tokens[0] or token.text.isupper():
        return token.text[0].isupper() and owners.is_name(token)
    return token.text[0].isupper()


def _is_word(token: Token) -> bool:
    """One that the vocabulary gives no other job. Only scripts with spaces show where a name ends."""
    plain = not token.cues or (token.text.istitle() and token.start > 0 and not token.has("ing"))
    known = token.metric or token.facet or token.has("whole")
    spaced = token.text[:1] < "\u0250"
    return bool(token.part) or token.has("division") or bool(token.terms and plain and spaced and not known)


def _run(tokens: Words) -> list[Token]:
    """The words that these tokens begin with, past any period, facet or possessive."""
    kept = (token for token in tokens if not (token.period or token.facet or token.text[0] in "'’"))
    return list(takewhile(_is_word, kept))


def _modifiers(tokens: Words, at: int) -> list[Token]:
    """The "denim" of "its denim sales", but not the "boosts" of "this boosts sales"."""
    run = _run(tokens[:at][::-1]) if tokens[at].metric else []
    if not run or (len(run) > 1 and run[0].text.endswith("s")):
        return []
    before = tokens[: tokens.index(run[-1])][-1:]
    if not before or before[0].breaks:
        return run[:1] if says(tokens[at:], "finite") else []
    opens = says(before, "definite", "article", "preposition", "finite") and not says(before, "to", "listing")
    return run[:1] if opens else []


def _origin(claim: Mention, at: int) -> list[Token]:
    """The "wearables" of "revenue from wearables", and of "sales of wearables were"."""
    after = claim.tokens[at + 1 :]
    leads = says(after[:1], "origin") or (at < claim.at and says(after[:1], "slice", "to"))
    return _object(after[1:]) if leads else []


def _place(claim: Mention, at: int) -> list[Token]:
    """As in "margins in Asia", "sales of $5B in Asia", "In Asia, sales" and "in Asia, where sales"."""
    tokens = claim.tokens
    wheres = [position for position, token in enumerate(tokens[:at]) if token.text == "where"]
    starts = {
        0,
        at + 1,
        claim.at + 1,
        *(each for where in wheres for each in range(max(0, where - 4), where)),
    }
    # After the figure of a recommendation, a place is where the money should go.
    starts = {each for each in starts if each < claim.at or not is_advised(claim)}
    return [
        token
        for start in starts
        if says(tokens[start : start + 1], "inside")
        for token in _object(tokens[start + 1 :])
    ]


def _object(tokens: Words) -> list[Token]:
    """What follows a preposition, unless it is a time: "in the holiday quarter"."""
    words = tokens[says(tokens[:1], "definite") :]
    run = list(takewhile(_is_word, words))
    return [] if any(token.period or token.has("whole") for token in words[len(run) :][:1]) else run


def _earner(claim: Mention) -> list[Token]:
    """The subject of "… brought in $5B" or "… grew 5%", unless it is a way to say "the company"."""
    clause = until(claim.tokens[: claim.at][::-1], "stop", "comma", "colon", "open")[::-1]
    subject = list(takewhile(lambda token: not token.has("finite", "earning", "modal"), clause))
    head = until(subject, "preposition", "pause")
    if metrics_of(subject) or says(head, "whole") or any(token.period for token in head):
        return []
    return _run(head[::-1]) if _earns(clause[len(subject) :]) else []


def _theme(claim: Mention) -> list[Token]:
    """The subject of "Asia was the strongest market, with revenue up 20%", or "…, at $5B"."""
    left = claim.tokens[: claim.at]
    goes_on = any(a.has("comma") and b.text in ("with", "at", "up", "down") for a, b in pairwise(left))
    subject = until(left, "finite", "comma")
    if not goes_on or metrics_of(subject) or says(subject, "whole") or says(subject[:1], "preposition"):
        return []
    return [token for token in subject if _is_word(token)]


def _earns(predicate: Words) -> bool:
    """In "has lifted sales" and "has generated sales", the second word is the verb that tells."""
    verbs = list(
        takewhile(lambda token: token.has("finite", "earning") or token.text.endswith("ed"), predicate)
    )
    moves = says(verbs[-1:], "up", "down") and not metrics_of(predicate)
    return moves or says(verbs[-1:], "earning")
