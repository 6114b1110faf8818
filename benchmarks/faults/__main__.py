import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed

from benchmarks.faults.campaign import Result, open_site, run_case, run_clean
from benchmarks.faults.cases import Case, draw_case
from benchmarks.faults.tables import account, tables
from tieout.settings import forbid_calls_home


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults")
    parser.add_argument("--runs", type=int, default=216)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--case", type=int, nargs="+", help="run only these, and show all that they printed")
    parser.add_argument("--at-once", type=int, default=8)
    arguments = parser.parse_args()
    cases = [draw_case(arguments.seed, number) for number in arguments.case or range(arguments.runs)]
    with tempfile.TemporaryDirectory() as home:
        os.environ["PREFECT_HOME"] = home
        results = _run(cases, arguments.at_once, in_full=bool(arguments.case))
    print("\n".join(tables(results)))
    return any(result.broken for result in results)


def _run(cases: list[Case], at_once: int, in_full: bool) -> list[Result]:
    """On the server at PREFECT_API_URL, or else on a temporary one."""
    forbid_calls_home()
    from prefect.settings import get_current_settings

    from tieout.cli.runtime import prefect_session

    with prefect_session(), ThreadPoolExecutor(at_once) as pool:
        api = get_current_settings().api
        server, password = api.url or "", api.auth_string.get_secret_value() if api.auth_string else ""
        os.environ |= {"PREFECT_API_URL": server} | (
            {"PREFECT_API_AUTH_STRING": password} if password else {}
        )
        with open_site(server, password) as site:
            for tickers in sorted(
                {(t,) if t else () for case in cases for t in case.setting.tickers or [""]}
            ):
                run_clean(site, tickers)
            results = []
            for future in as_completed([pool.submit(run_case, site, case) for case in cases]):
                results.append(future.result())
                print("\n".join(account(results[-1], in_full)), file=sys.stderr, flush=True)
    return results


if __name__ == "__main__":
    sys.exit(main())
