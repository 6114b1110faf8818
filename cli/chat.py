"""`tieout chat`."""

import argparse
import time
from contextlib import ExitStack, suppress

from tieout.cli.exits import Exit
from tieout.cli.runtime import dashboard_address, how_to_sign_in, join_server, quiet_prefect_log
from tieout.cli.signals import finish_undisturbed, stop_on_signals
from tieout.credit.desk import credit_options
from tieout.errors import InputError, TieoutError
from tieout.flows.local_server import dashboard_server
from tieout.options import model_of, resolve_options
from tieout.processes import Child
from tieout.store import open_store
from tieout.ui.access import Access


def run(arguments: argparse.Namespace) -> int:
    access = Access.from_settings(vars(arguments))
    credit = credit_options(vars(arguments))
    strategy = resolve_options({"out": arguments.out, "cache": arguments.cache})
    # Bad settings are refused before the server starts.
    model, analysts, _ = model_of(credit), model_of(strategy), open_store(strategy.out)
    stop_on_signals()
    with access.open() as port, ExitStack() as stack:
        server = _prefect(stack)
        from tieout.ui.desks import Desks
        from tieout.ui.server import serving
        from tieout.ui.work import warm_up

        dashboard = dashboard_address(ours=server is not None)
        stack.enter_context(serving(Desks.of(credit, strategy, dashboard), port))
        print(f"Credit model  {model.label}\nStrategy      {analysts.label}")
        if analysts.embedded:
            also = "" if model.embedded else f" To use {model.label} there too, set TIEOUT_MODEL."
            print(
                f"              It runs on this machine, after a download of 2 to 6 GB at its first run.{also}"
            )
        print(f"Dashboard     {dashboard}")
        if server:
            print(f"Sign in       {how_to_sign_in()}")
        print(f"App           {port.url}\nCtrl-C stops it.", flush=True)
        warm_up()
        with suppress(KeyboardInterrupt):
            _wait(server)
        finish_undisturbed()
    return Exit.DONE


def _prefect(stack: ExitStack) -> Child | None:
    """Joins the server at `PREFECT_API_URL`, or else starts one."""
    from prefect.settings import temporary_settings

    server = None
    if not join_server(stack):
        print("Starting Prefect's server.", flush=True)
        try:
            server = stack.enter_context(dashboard_server())
        except InputError:
            stack.enter_context(temporary_settings({"server.api.port": 0}))
            server = stack.enter_context(dashboard_server())
    quiet_prefect_log()
    return server


def _wait(server: Child | None) -> None:
    while not server or server.process.poll() is None:
        time.sleep(1)
    raise TieoutError(f"The Prefect server stopped: {server.last_error()}", "Start tieout chat again.")
