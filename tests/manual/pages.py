"""The manual's pages, and the blocks in them."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "examples/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


class Block(NamedTuple):
    language: str
    text: str
    file: str
    """The name to save it under, if it has one."""


class Command(NamedTuple):
    variables: dict[str, str]
    words: list[str]
    exits: int

    def __str__(self):
        return shlex.join(self.words)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def blocks(page):
    for token in tokens(page):
        if token.type in ("fence", "code_block"):
            language, _, file = token.info.partition(" file=")
            yield Block(language, token.content, file)


def commands(block):
    for line in filter(str.strip, block.text.replace("\\\n", " ").splitlines()):
        words, variables = shlex.split(line, comments=True), {}
        assert not {"|", ">", "&&", ";"} & set(words), f"No shell runs this line, so keep it plain: {line}"
        while words and re.match(r"[A-Z_]+=", words[0]):
            variables.update([words.pop(0).split("=", 1)])
        exits = re.search(r"# exits (\d+)", line)
        yield Command(variables, words, int(exits[1]) if exits else 0)
