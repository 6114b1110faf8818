"""The options of every command that calls a model, and of those that store results."""

import argparse


def add_model_options(
    parser: argparse.ArgumentParser,
    spender: str = "the whole command",
    model_help: str = "any LiteLLM name, or local (default: local)",
) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model", metavar="NAME", help=model_help)
    group.add_argument("--api-base", metavar="URL", help="a proxy, or your own model server")
    group.add_argument("--timeout", metavar="SECONDS", help="how long to wait for one reply")
    group.add_argument("--retries", metavar="N", help="attempts after the first (default: 3)")
    group.add_argument("--max-cost", metavar="USD", help=f"the most that {spender} may spend")
    group.add_argument("--token-budget", metavar="N", help=f"the most tokens that {spender} may use")


def add_storage_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("storage")
    group.add_argument(
        "--out", metavar="DIR|s3://BUCKET/PREFIX", help="where the files go (default: artifacts)"
    )
    group.add_argument("--cache", metavar="DIR|s3://BUCKET/PREFIX", help="(default: under TIEOUT_HOME)")


def add_reader_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--reader",
        metavar="MODEL|rules",
        help="who checks the analysts' texts (default: their own model, if it is hosted)",
    )
