"""Every command's arguments. It imports nothing of ours, so that `--help` is quick."""

from argparse import ArgumentParser
from pathlib import Path


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="tieout",
        description="AI analysts whose figures and quotes are tied out to their sources by code.",
        epilog="The output is research, not investment advice.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (add_arguments, summary) in COMMANDS.items():
        # An abbreviation that works today would break when a later flag shares its start.
        add_arguments(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    return parser


def _moves(parser: ArgumentParser) -> None:
    parser.add_argument("tickers", metavar="TICKER", nargs="*", help="a company's stock symbol")
    _add_watchlist_options(parser)
    _add_brief_options(parser)
    parser.add_argument(
        "--fresh", action="store_true", default=None, help="ignore the cache and the earlier moves"
    )
    parser.add_argument(
        "--debate",
        action="store_true",
        default=None,
        help="have each short-listed move challenged, and kept, revised or withdrawn",
    )
    parser.add_argument("--json", action="store_true", help="print run.json, on one line for each ticker")
    add_model_options(parser)
    _add_reader_option(parser)
    _add_storage_options(parser)


def _pack(parser: ArgumentParser) -> None:
    parser.add_argument("teaser", metavar="TEASER", help="the deal's teaser or term sheet")
    parser.add_argument("files", metavar="FILE", nargs="*", help="its other files, such as accounts")
    for flag, about in (
        ("guidelines", "the bank's policy, and regulation"),
        ("procedure", "what a pack must hold"),
    ):
        parser.add_argument(
            f"--{flag}",
            metavar="PATH",
            nargs="+",
            action="extend",
            default=[],
            help=f"{about}: files or folders",
        )
    parser.add_argument(
        "--example", metavar="FILE", default="", help="an earlier pack, for structure and tone"
    )
    parser.add_argument(
        "--value",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help='what the files lack or dispute, such as "base rate=3.9%%"',
    )
    parser.add_argument("--fresh", action="store_true", default=None, help="ignore the cache")
    parser.add_argument("--json", action="store_true", help="print pack.json, on one line")
    add_model_options(parser)
    _add_storage_options(parser)


def _ask(parser: ArgumentParser) -> None:
    parser.add_argument("ticker", metavar="TICKER", help="a company that tieout moves has been run on")
    parser.add_argument("analyst", metavar="ANALYST", help='such as "Market Contrarian", analyst_4 or m12')
    parser.add_argument("question", metavar="QUESTION", help="in quotes")
    parser.add_argument("--as-of", metavar="YYYY-MM-DD", help="the day of the run (default: the latest)")
    parser.add_argument("--fresh", action="store_true", default=None, help="ignore the cache")
    parser.add_argument("--json", action="store_true", help="print the answer and its tie-out as JSON")
    add_model_options(parser)
    _add_reader_option(parser)
    _add_storage_options(parser)


def _chat(parser: ArgumentParser) -> None:
    _add_app_options(parser)
    add_model_options(parser, spender="all conversations together")
    _add_storage_options(parser)
    parser.epilog = "The model options are the credit desk's, and the storage options the strategy desk's."


def _digest(parser: ArgumentParser) -> None:
    parser.add_argument(
        "tickers",
        metavar="TICKER",
        nargs="*",
        help="(default: those with a schedule, else all in the output)",
    )
    parser.add_argument("--watchlist", metavar="FILE", help="tickers in a text, CSV or YAML file")
    parser.add_argument("--as-of", metavar="YYYY-MM-DD", help="the day to report on (default: today)")
    parser.add_argument(
        "--out", metavar="DIR|s3://BUCKET/PREFIX", help="where the runs are (default: artifacts)"
    )
    parser.add_argument(
        "--notify", metavar="TYPE/NAME", help="a Prefect notification block to send it through"
    )
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def _up(parser: ArgumentParser) -> None:
    _add_watchlist_options(parser)
    parser.add_argument(
        "--feeds", metavar="LIST|none", help="any of sec, gdelt, wikipedia, polymarket, reddit and rss"
    )
    parser.add_argument("--notes", metavar="FILE", nargs="+", action="extend", help="documents to add to F2")
    parser.add_argument("--time", metavar="HH:MM", help="when each day's runs start (default: 06:00)")
    parser.add_argument(
        "--timezone", metavar="ZONE", help="such as America/New_York (default: this machine's)"
    )
    parser.add_argument(
        "--notify", metavar="TYPE/NAME", help="a Prefect notification block, told of runs that do not succeed"
    )
    parser.add_argument(
        "--no-worker", action="store_true", help="only register, on the server at PREFECT_API_URL, and exit"
    )
    _add_app_options(parser)
    add_model_options(parser, spender="a day's runs together")
    _add_reader_option(parser)
    _add_storage_options(parser)


def _brief(parser: ArgumentParser) -> None:
    parser.add_argument("ticker", metavar="TICKER", help="the company's stock symbol")
    _add_brief_options(parser)
    parser.add_argument(
        "--fresh", action="store_true", default=None, help="ask the feeds again, though just read"
    )
    parser.add_argument(
        "--json", action="store_true", help="print the figures and each feed's status, on one line"
    )
    _add_storage_options(parser)


def _check(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s DOC --source FILE [FILE ...] [--model NAME | --proofs FILE] [--json] [--html FILE]"
    )
    parser.epilog = (
        "Reads Markdown, text, HTML, e-mail, PDF, DOCX, XLSX, PPTX and CSV. "
        "Exits 0 if everything ties, 3 if something is unsupported or contradicted, 2 on bad input."
    )
    parser.add_argument("document", metavar="DOC", type=Path, help="the document to check")
    parser.add_argument(
        "--source",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        help="what its figures should come from; give several, or repeat the flag",
    )
    parser.add_argument("--json", action="store_true", help="print every finding as one line of JSON")
    parser.add_argument(
        "--html", metavar="FILE", type=Path, help="also write a page with the document beside its sources"
    )
    parser.add_argument(
        "--proofs", metavar="FILE", type=Path, help="verify this JSON list of proofs, with no model"
    )
    add_model_options(
        parser, model_help="a hosted model to send both to, as reader (default: none; nothing is sent)"
    )


def _search(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s QUERY --guidelines PATH [PATH ...] [--top N] [--json]"
    parser.epilog = "Reads Markdown, text, HTML, PDF, DOCX, XLSX, PPTX and CSV. Each file is indexed once."
    parser.add_argument("query", metavar="QUERY", help="a question or a few words, in quotation marks")
    parser.add_argument(
        "--guidelines",
        metavar="PATH",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        help="files, or folders of them; give several, or repeat the flag",
    )
    parser.add_argument("--top", metavar="N", type=int, default=5, help="how many passages (default: 5)")
    parser.add_argument("--json", action="store_true", help="print the passages as one line of JSON")


def _prune(parser: ArgumentParser) -> None:
    parser.add_argument("--older-than", metavar="DAYS", required=True, help="keep what is newer than this")
    parser.add_argument(
        "--cache",
        metavar="DIR|s3://BUCKET/PREFIX",
        help="(default: this machine's, and that of the deployments)",
    )


def _doctor(parser: ArgumentParser) -> None:
    parser.add_argument("--feeds", metavar="LIST|none", help="the feeds to try; none leaves the SEC out too")
    add_model_options(parser)
    _add_storage_options(parser)


def add_model_options(
    parser: ArgumentParser,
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


def _add_storage_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("storage")
    group.add_argument(
        "--out", metavar="DIR|s3://BUCKET/PREFIX", help="where the files go (default: artifacts)"
    )
    group.add_argument("--cache", metavar="DIR|s3://BUCKET/PREFIX", help="(default: under TIEOUT_HOME)")


def _add_reader_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reader",
        metavar="MODEL|rules",
        help="who checks the analysts' texts (default: their own model, if it is hosted)",
    )


def _add_watchlist_options(parser: ArgumentParser) -> None:
    parser.add_argument("--watchlist", metavar="FILE", help="tickers in a text, CSV, Excel or YAML file")
    parser.add_argument(
        "--f1",
        metavar="FILE",
        help="the financial brief; may hold {ticker} (default: built from SEC filings)",
    )
    parser.add_argument("--f2", metavar="FILE", help="the trend brief (default: built from the feeds)")
    parser.add_argument(
        "--thesis", metavar="FILE", help="sentences that must stay true, to be watched; may hold {ticker}"
    )
    parser.add_argument("--personas", metavar="FILE", help="a YAML or JSON list of analysts of your own")
    parser.add_argument(
        "--at-once", metavar="N", help="tickers at work together (default: 4, or fewer on the embedded model)"
    )


def _add_brief_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--as-of", metavar="DATE", help="use only what was public on this day (default: today)"
    )
    parser.add_argument(
        "--feeds",
        metavar="LIST|none",
        help="any of sec, gdelt, wikipedia, polymarket, reddit and rss, with commas (default: all that are set up)",
    )
    parser.add_argument(
        "--notes",
        metavar="FILE",
        nargs="+",
        action="extend",
        help="your own documents, added to F2 as sections that can be cited",
    )
    parser.add_argument(
        "--peers",
        metavar="TICKER",
        nargs="+",
        action="extend",
        help="companies to compare it with, in a table in F1",
    )
    parser.add_argument(
        "--cik", metavar="NUMBER", help="its number at the SEC, if the ticker leads elsewhere"
    )


def _add_app_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("browser app")
    group.add_argument("--port", metavar="N", help="the app's port, or 0 for any free one (default: 4280)")
    group.add_argument(
        "--host",
        metavar="ADDRESS",
        help="where it listens (default: 127.0.0.1); others need TIEOUT_APP_PASSWORD",
    )


COMMANDS = {
    "moves": (_moves, "have five analysts propose fifteen cited moves for each company"),
    "pack": (_pack, "turn a loan teaser into a checked credit pack"),
    "ask": (_ask, "put a question to one analyst of a stored run"),
    "chat": (_chat, "open the browser app: talk to the credit desk, and read the day's moves"),
    "digest": (_digest, "sum up a day across a watchlist: what failed, and what changed most"),
    "up": (_up, "start the dashboard, the app and a worker, and run a watchlist every day"),
    "brief": (_brief, "build a company's financial and trend briefs from public sources"),
    "check": (_check, "tie a document's figures and quotes out to its sources"),
    "search": (_search, "find the passages of your guidelines that bear on a question"),
    "prune": (_prune, "clear old cache entries and run history, and keep what was published"),
    "doctor": (_doctor, "try the model, storage, feeds and server, and name each fix"),
}
