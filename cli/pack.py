"""`tieout pack`."""

import argparse
from collections import Counter
from collections.abc import Iterator

from tieout.cli.exits import Exit
from tieout.cli.progress import Terminal
from tieout.cli.runtime import prefect_session
from tieout.credit.desk import credit_options
from tieout.credit.packing import Bundle, open_job
from tieout.credit.writing.pack import Pack
from tieout.events import Caution, Notice, watching
from tieout.markdown import printable
from tieout.options import model_of


def run(arguments: argparse.Namespace) -> int:
    bundle = Bundle(
        arguments.teaser,
        arguments.files,
        arguments.guidelines,
        arguments.procedure,
        arguments.example,
        arguments.value,
    )
    options = credit_options(vars(arguments))
    model, job, terminal = model_of(options), open_job(bundle, options), Terminal()
    for text in job.deal.left_out:
        terminal(Caution(text=text))
    if not bundle.guidelines:
        terminal(Caution(text="No --guidelines were given, so the deal is checked against no limit."))
    if model.embedded:
        terminal(Notice(text=_FORECAST))
    with prefect_session(), watching(terminal):
        from tieout.flows.credit import credit_pack
        from tieout.flows.run_settings import parameters_for

        parameters = parameters_for("credit", options)
        parameters |= {"out": job.out.url(), "cache": options.cache}
        pack: Pack = credit_pack(**bundle._asdict(), **parameters)
    finished = pack.status == "complete"
    place = job.folder.url_for(pack.model_dump())
    if arguments.json:
        terminal(Notice(text=f"The pack is in {place}."))
    print(pack.model_dump_json() if arguments.json else "\n".join(map(printable, _summary(pack, place))))
    return Exit.DONE if finished else Exit.PARTIAL


_FORECAST = (
    "The embedded model keeps the deal on this machine, and takes 5 to 10 minutes on 2 cores. "
    "For a fuller pack sooner, name a model that may see the deal with --model."
)


def _summary(pack: Pack, place: str) -> Iterator[str]:
    state = "not yet approved" if pack.status == "complete" else "unfinished: run the command again to go on"
    yield f"A pack of {len(pack.sections)} sections, {state}."
    statuses = Counter(check.status for check in pack.compliance_checks)
    if statuses:
        yield "Limits: " + ", ".join(f"{count} {status}" for status, count in statuses.items()) + "."
    for check in pack.compliance_checks:
        if check.status == "FAIL":
            yield f"FAIL {check.criterion}: {check.value}, against {check.limit}."
    yield f"Read it in {place}/pack.docx, or pack.md. Its figures are in pack.xlsx."
