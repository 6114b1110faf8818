"""What one ticker costs in tokens and at list prices, and how much of it a provider's prefix cache could hold.

    python -m benchmarks.speed.tokens examples/AAPL

Each folder holds an f1.md and an f2.md. The prompts are the real ones, and the replies are as long as the example's.
"""

import argparse
import json
import os
from pathlib import Path

from pydantic import SecretStr

from benchmarks.folders import first_requests
from benchmarks.speed.stand_in import replies
from tieout.models import Gateway, ModelSettings
from tieout.models.litellm_loader import load_litellm

MODELS = ("openai/gpt-5.4-mini", "gemini/gemini-3.8-flash", "anthropic/claude-sonnet-5")


def prompts(folder: Path) -> list[str]:
    """One for each analyst, with the reply's schema, which providers bill as input."""
    with Gateway(ModelSettings(name=MODELS[0], api_key=SecretStr("never sent"))) as gateway:
        requests = first_requests(folder, gateway).values()
    return [json.dumps(request.json_schema) + request.system + request.user for request in requests]


def count_openai_tokens(text: str) -> int:
    return len(load_litellm().encode(text=text))


def row(folder: Path) -> str:
    texts = prompts(folder)
    read, written = (sum(map(count_openai_tokens, each)) for each in (texts, replies().values()))
    shared = len(texts) * count_openai_tokens(os.path.commonprefix(texts))  # noqa: RUF071
    prices = [load_litellm().cost_per_token(model, read, written) for model in MODELS]
    costs = " | ".join(f"${sum(price):.3f}" for price in prices)
    return f"| {folder.name} | {read:,} | {shared / read:.0%} | {written:,} | {costs} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    folders = parser.parse_args().folders
    print(f"| Briefs | Tokens in | Common prefix | Tokens out | {' | '.join(MODELS)} |\n" + "|---" * 7 + "|")
    print(*map(row, folders), sep="\n")


if __name__ == "__main__":
    main()
