"""Counts of tokens that need no tokenizer, so that a cached run loads none."""

import math
import re

# Many tokenizers spend a token on each digit.
_ASCII_TOKEN = re.compile(r"[A-Za-z]{1,7}|[!-~]|\n")
_TOKENS_A_WIDE_BYTE = 0.6


def estimate_tokens(text: str) -> int:
    """On the high side, for any of the usual tokenizers."""
    wide_bytes = len(text.encode(errors="replace")) - len(text)
    return len(_ASCII_TOKEN.findall(text)) + math.ceil(wide_bytes * _TOKENS_A_WIDE_BYTE)


def was_truncated(prompt: str, read: int) -> bool:
    """Whether a server that reports `read` tokens can have seen only a part of the prompt."""
    estimate = estimate_tokens(prompt)
    fewest = min(estimate / 2, len(" ".join(prompt.split())) / 5)
    # A server that cuts a prompt stops at its context length, which is a power of two.
    at_a_limit = read >= 1023 and 1 in (read.bit_count(), (read + 1).bit_count())
    return read < fewest - 200 or (at_a_limit and read < 0.7 * estimate)
