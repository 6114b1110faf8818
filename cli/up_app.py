"""The browser app under `tieout up`, where both desks go by the blocks, as scheduled runs do."""

from functools import partial

from tieout.blocks import FeedsBlock, ModelBlock, PersonasBlock, StorageBlock, saved_block
from tieout.credit.desk import CreditDesk
from tieout.flows.credit import deployed_credit_desk
from tieout.flows.deployed import deployed_desk, lasting
from tieout.flows.server import server_faults
from tieout.options import model_of, resolve_options
from tieout.store import open_store
from tieout.ui.desks import Desks, Strategy
from tieout.watchlist import Entry, Watchlist


def deployed_desks(watchlist: Watchlist | None, dashboard: str) -> Desks:
    """The command's model options are the strategy desk's alone."""
    return Desks(_credit, partial(_strategy, watchlist), dashboard)


@server_faults()
def _credit() -> CreditDesk:
    desk, _ = deployed_credit_desk({}, saved_block(StorageBlock))
    return desk


@server_faults()
def _strategy(watchlist: Watchlist | None) -> Strategy:
    model, storage = saved_block(ModelBlock), saved_block(StorageBlock)
    options = lasting(resolve_options(model.settings_beside({}), dict(storage)))
    return Strategy(
        out=open_store(options.out, storage.s3()),
        model=model_of(options),
        desk=lambda: deployed_desk({}, model, storage, saved_block(PersonasBlock)),
        entry=partial(_entry, watchlist),
    )


def _entry(watchlist: Watchlist | None, ticker: str) -> Entry:
    listed = (each for each in (watchlist.entries if watchlist else ()) if each.ticker == ticker)
    entry = next(listed, Entry(ticker=ticker))
    return entry.model_copy(update={"feeds": entry.feeds or saved_block(FeedsBlock).feeds})
