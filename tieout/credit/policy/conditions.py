"""What a rule is confined to, from its headings and its own words."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tieout.credit.policy.clauses import Clause
from tieout.credit.policy.measures import loosely_in, named_in
from tieout.credit.policy.records import Condition
from tieout.credit.policy.vocabulary import Hit, blanked, cues, lexicon, load, says

_EXCEPTED = re.compile(
    r"\b(?:unless|except(?! that)(?: for| where)?|other than|excluding|save for|with the exception of|apart from)"
    r" ([^,;.()]+)",
    re.I,
)
_CASE = re.compile(
    r"\b(?:where|if|when|provided(?: that)?|so long as|as long as|^(?:in|during)(?= an? [^,\d]+,)) ([^,;:.()]+)",
    re.IGNORECASE,
)
_INCLUDING = re.compile(
    r"\b(?:including|such as|although|though|than (?:for )?other|compared (?:with|to)|unlike"
    r"|even (?:for|if|where|when)|whatever|regardless|irrespective)\b[^,;.()]*",
    re.IGNORECASE,
)
_EXAMPLES = re.compile(r",? \(?such as [^,;.()]+(?=[,)])")
_FOR = re.compile(r"\b(?:(for|in (?:the case|respect) of|secured (?:by|on))|on|to|in|against) (?=\w)", re.I)
_ENDS = re.compile(r"[;:.()]|, (?:the|a|an|its?|no|we|which)\b|(?<=\w) the\b| (?:with|of|at|is)\b|\d|[$€£]|$")
_WORD = re.compile(r"[^\W\d_][\w'’&]{2,}")
_NO_SUBJECT = ("plain", "binding", "soft", "hard", "verbs", "negation", "bounds", "prohibition", "lent")


def unknown_words(text: str) -> list[str]:
    """Those that are no kind of loan, no measure and none of a policy's small words."""
    known = [*lexicon("kinds").find(text), *named_in(text), *loosely_in(text)]
    small = [hit for name in _NO_SUBJECT for hit in cues(name).find(text)]
    # Each word of "special purpose" is a small one, and the two are not.
    sectors = cues("sector").find(text)
    small = [hit for hit in small if not any(each.start <= hit.start < each.end for each in sectors)]
    return _WORD.findall(blanked(text, [*known, *small]))


def confines(words: str) -> bool:
    return bool(kinds_in(words) or unknown_words(words))


def kinds_in(words: str) -> list[Hit]:
    """In "inventory advance" or "development cost" too: a rule on those is one for such loans."""
    return lexicon("kinds").find(blanked(words, cues("no_kind").find(words)))


def above(clause: Clause) -> list[Condition]:
    """From the title and the headings. Only a title's known words count: the rest is the document's name."""
    kinds = kinds_in(clause.title)
    if any(
        hit.key in ("project_finance", "real_estate")
        for heading in clause.headings
        for hit in kinds_in(heading)
    ):
        # A corporate policy with a part on project finance or on property means that part to hold.
        kinds = [hit for hit in kinds if hit.key != "corporate"]
    titled = " or ".join(clause.title[hit.start : hit.end] for hit in kinds)
    return [Condition(words=words) for words in (titled, *map(headed, clause.headings)) if confines(words)]


def headed(heading: str) -> str:
    """The kind that a heading names. In doubt it names none, so that the rules under it hold for every deal."""
    words = re.sub(r"(?i).*\b(?:for|on)\b ", "", re.sub(r"\([^)]*\)", "", heading)).strip()
    masked = blanked(words, named_in(words))
    named = [*kinds_in(masked), *cues("sector").find(masked)]
    if not named and any(says(topic, words) for topic in ("approval", "role", "subjects", "prohibition")):
        return ""
    return words[: max((hit.end for hit in (*named, *cues("headed").find(masked))), default=0)]


def within(text: str) -> tuple[list[Condition], str]:
    """From a statement, and what is left of it once they are blanked out."""
    examples = _EXAMPLES.search(text)
    text = _INCLUDING.sub(lambda match: " " * len(match[0]), text)
    found: list[Condition] = []
    for pattern in (_EXCEPTED, _CASE):
        hits = [Hit("", match.start(1), _end_of_case(text, match)) for match in pattern.finditer(text)]
        phrases = (_trimmed(text[hit.start : hit.end]) for hit in hits)
        found += [Condition(words=each, excepted=pattern is _EXCEPTED, case=True) for each in phrases]
        text = blanked(text, hits)
    for finder in (_asides, _objects, _modifiers, _subjects):
        hits = [hit for hit in finder(text) if confines(text[hit.start : hit.end])]
        found += [Condition(words=_trimmed(text[hit.start : hit.end])) for hit in hits]
        text = blanked(text, hits)
    kept = [each for each in found if confines(each.words)]
    return [_with_examples(each, examples) for each in kept], text


def _with_examples(condition: Condition, examples: re.Match[str] | None) -> Condition:
    """ "Special-purpose properties, such as hotels" holds for a hotel, whatever else it means."""
    if examples and examples.string[: examples.start()].endswith(condition.words):
        return condition.model_copy(update={"words": condition.words + examples[0].replace("(", "")})
    return condition


def distinct(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    return tuple({(each.words.lower(), each.excepted): each for each in conditions}.values())


def described(conditions: Sequence[Condition]) -> str:
    """Without those that a later or a narrower one implies."""
    kept = [each for at, each in enumerate(conditions) if not _is_implied(each, conditions[at + 1 :])]
    return ", ".join(f"except {each.words}" if each.excepted else each.words for each in kept)


def _is_implied(condition: Condition, others: Sequence[Condition]) -> bool:
    if condition.thresholds or condition.excepted or unknown_words(condition.words):
        return False
    implied = [hit.key for each in others if not each.excepted for hit in kinds_in(each.words)]
    for kind in implied:
        implied += [load("kinds")[kind]["within"]] if "within" in load("kinds")[kind] else []
    return {hit.key for hit in kinds_in(condition.words)} <= set(implied)


def _end_of_case(text: str, match: re.Match[str]) -> int:
    """With no comma, "where the loan is unsecured the term must" ends at the main verb."""
    verbs = cues("hard").find(match[1]) or cues("soft").find(match[1])
    articles = list(re.finditer(r" (?:the|a|an|its) ", match[1][: verbs[0].start])) if verbs else []
    return match.start(1) + (articles[-1].start() if articles else verbs[0].start if verbs else len(match[1]))


def _asides(text: str) -> Iterator[Hit]:
    """As in "75% (offices)"."""
    for match in re.finditer(r"(?<=0) \((?:for )?([^()\d]{3,40})\)", text):
        if kinds_in(match[1]) or says("sector", match[1]):
            yield Hit("", *match.span(1))


def _objects(text: str) -> Iterator[Hit]:
    """As in "for hotels" and "loans to start-ups"."""
    reached, measured = 0, named_in(text)
    for match in _FOR.finditer(text):
        if match.start() < reached or any(hit.start <= match.start() < hit.end for hit in measured):
            continue
        rest = text[match.end() :]
        stops = [
            *cues("verbs").find(rest),
            *cues("bounds").find(rest),
            *cues("soft").find(rest),
            *named_in(rest),
        ]
        end = min([hit.start for hit in stops] + [stop.start() for stop in _ENDS.finditer(rest)])
        lent = any(hit.end + 1 == match.start() for hit in cues("lent").find(text))
        if match[1] or lent or (kinds_in(rest[:end]) and not match[0].lower().startswith("against")):
            reached = match.end() + end
            is_security = match[0].lower().startswith("secured")
            yield Hit("", match.start() if is_security else match.end(), reached)


def _modifiers(text: str) -> Iterator[Hit]:
    """As in "unsecured loans": the words before the noun, back to the first that confines nothing."""
    reached = 0
    for noun in cues("lent").find(text):
        start, kinds = noun.start, kinds_in(text)
        for word in reversed(list(re.finditer(r"\S+ ", text[reached : noun.start]))[-4:]):
            at = reached + word.start()
            known = any(hit.start <= at < hit.end for hit in kinds)
            adjacent = reached + word.end() == start and word[0][-2].isalpha()
            is_verb = re.search(r"(?i)\b(?:not|will|may|must|shall|we) $", text[:at]) and not known
            if not adjacent or is_verb or not (known or confines(word[0])):
                break
            start = at
        if start < noun.start:
            reached = noun.end
            yield Hit("", start, noun.end if not _opens_measure(text, noun) else noun.start)


def _opens_measure(text: str, noun: Hit) -> bool:
    return any(hit.start <= noun.start < hit.end for hit in named_in(text))


def _subjects(text: str) -> Iterator[Hit]:
    """As in "Hotels and shops must" and "Office: 65%"."""
    stops = [hit.start for hit in cues("verbs").find(text)] + [
        m.start() for m in re.finditer(r"[:\d]|$", text)
    ]
    subject = text[: min(stops)]
    masked = blanked(subject, named_in(subject))
    if re.match(r"\w+ borrow\b", text[len(subject) :]) and unknown_words(subject):
        yield Hit("", 0, len(subject))
    elif kinds := sorted([*kinds_in(masked), *cues("sector").find(masked)], key=lambda hit: hit.start):
        start = len(subject[: kinds[0].start].lower().removesuffix("non-"))
        yield Hit("", start, kinds[-1].end)


def _trimmed(words: str) -> str:
    return re.sub(r"^(?:an?|the) |(?:\W|\b(?:and|or|the|a|an|not)\b)+$", "", " ".join(words.split()))
