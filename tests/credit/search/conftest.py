import pytest

from tieout.models import encoder

SHIPPING = """\
# Marine lending policy

## 4. Shipping

### 4.1 Limits

The loan-to-value ratio must not exceed 60%.

### 4.2 Insurance

Every vessel is insured against war risks before the first drawing.
\f
The cover is renewed each year.

## 5. Staff

Employees may not accept presents from customers.
\f"""


@pytest.fixture
def no_encoder(monkeypatch):
    def fetch(notify):
        raise encoder.EncoderUnavailable("The embedding model could not be downloaded.")

    monkeypatch.setattr(encoder, "fetch", fetch)
