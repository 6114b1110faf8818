from types import SimpleNamespace

import pytest

from tieout.credit.papers import Paper
from tieout.models import Model, ModelSettings
from tieout.prompts import PROMPTS

TEASER = Paper(
    name="teaser.pdf",
    role="teaser",
    text="""\
# Project Heron

| Borrower | Harrow Cold Stores Ltd |
|---|---|
| Facilities | GBP 48m senior secured |
| Governing law | England |

## Tranches

| Tranche | Size | Tenor | Pricing |
|---|---|---|---|
| Term loan | GBP 40m | 6 years | SONIA + 3.10% |
| RCF | GBP 8m | 4 years | SONIA + 2.60% |
\f
## Accounts

| GBP m | FY23 | FY24 |
|---|---|---|
| Turnover | 81.5 | 90.2 |
| EBITDA | 11.0 | 12.4 |

The company was founded in 2021 by two brothers who had run the chilled warehouses of a national grocer, and now
keeps 14 depots.
Its biggest depot holds 30,000 pallets. The chief executive has been in post for three years.

## Sensitivity

| Ratio | Base case | Downside |
|---|---|---|
| Interest cover | 4.10x | 2.85x |
\f
## Covenants

During the first year:
- Minimum liquidity: GBP 2m

Once the depots are let:
- Maximum loan-to-value: 65%

Maximum leverage:
- Until December 2026: 4.50x
- Thereafter: 3.75x

## Key risks

- Energy prices are not hedged.
- One grocer pays half of the fees.
\f""",
)


@pytest.fixture
def small(tmp_path, encoder_weights):
    """`small(reply)`: a model with a stand-in for the embedded model, which must not be called if there is no reply."""

    def make(reply=None, cut_off=False):
        def complete(request):
            assert reply is not None, f"code should have decided: {request.user}"
            gateway.requests.append(request)
            return SimpleNamespace(text=reply, cut_off=cut_off)

        gateway = SimpleNamespace(model=ModelSettings(name="local"), complete=complete, requests=[])
        return Model(gateway, PROMPTS)

    return make
