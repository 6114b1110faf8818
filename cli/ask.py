"""`tieout ask`."""

import argparse
import json

from tieout.cli.exits import Exit
from tieout.cli.inputs import read_day
from tieout.cli.progress import Terminal
from tieout.cli.runtime import prefect_session
from tieout.events import Notice, watching
from tieout.markdown import printable
from tieout.models import ModelSettings
from tieout.options import model_of, reader_of, resolve_options
from tieout.settings import default_cache
from tieout.store import open_store, writable_store
from tieout.strategy.questions import Addressee, Statement, checked_question, find_analyst
from tieout.strategy.review import reason_for

FORMAT = 1


def run(arguments: argparse.Namespace) -> int:
    options, question = resolve_options(vars(arguments)), checked_question(arguments.question)
    # The output is only read, so it may be a colleague's.
    out, model = open_store(options.out), model_of(options)
    reader_of(options)
    asked = find_analyst(
        out, arguments.ticker, arguments.analyst, arguments.as_of and read_day(arguments.as_of)
    )
    cache, stored = writable_store(options.cache or default_cache()), asked.stored_run.run
    with prefect_session(), Terminal() as terminal, watching(terminal):
        from tieout.flows.questions import ask_analyst
        from tieout.flows.run_settings import parameters_for

        terminal(Notice(text=f"Asking {asked.persona.name} about {stored.ticker}, as of {stored.as_of}."))
        parameters = parameters_for("strategy", options)
        parameters |= {"out": out.url(), "cache": cache.url()}
        message = ask_analyst(stored.ticker, arguments.analyst, question, stored.as_of, **parameters)
    statement = Statement.model_validate(message.data)
    print(_as_json(asked, question, statement, model) if arguments.json else _as_text(statement, model))
    return Exit.DONE


def _as_text(statement: Statement, model: ModelSettings) -> str:
    filings = dict.fromkeys(each.source for each in statement.passages if each.source not in ("F1", "F2"))
    lines = [
        *statement.text.split("\n"),
        "",
        *(f"Source: {source}" for source in statement.as_answer().sources),
        *(f"Filing: {name}" for name in filings),
        *(f"Unverified: {each.text.rstrip('.')}. {reason_for(each)}" for each in statement.flagged),
        f"Tie-out: {statement.score}{'' if statement.passages else '; no passage is cited'}.",
        f"Model: {model.label}{', a small model' if model.embedded else ''}.",
    ]
    return "\n".join(map(printable, lines))


def _as_json(asked: Addressee, question: str, statement: Statement, model: ModelSettings) -> str:
    shown = {"source", "section", "text"}
    record = {
        "format": FORMAT,
        "ticker": asked.stored_run.run.ticker,
        "as_of": str(asked.stored_run.run.as_of),
        "agent_id": asked.persona.id,
        "persona": asked.persona.name,
        "move_id": asked.move_id,
        "question": question,
        "answer": statement.text,
        "declined": statement.declined,
        "sources": [passage.model_dump(include=shown) for passage in statement.passages],
        "tie_out": statement.score.model_dump(),
        "unverified": [each.text for each in statement.flagged],
        "model": model.label,
    }
    return json.dumps(record, ensure_ascii=False)
