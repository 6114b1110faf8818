"""Reads a failed call: what happened, whether it may be billed, and whether to try again."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from tieout.models.errors import ContextExceeded, ModelError, RateLimited, TransientModelError
from tieout.models.redaction import Redactor
from tieout.models.settings import ModelSettings
from tieout.models.waits import asked_wait

Kind = Literal["answered", "unreachable", "untrusted", "timeout", "dropped", "garbled", "unsent"]

# By class name, since LiteLLM wraps the errors of several HTTP libraries. The first match counts.
_KINDS: dict[Kind, set[str]] = {
    "untrusted": {"SSLCertVerificationError"},
    "unreachable": {"ConnectError", "ConnectTimeout", "ProxyError"},
    "unsent": {
        "ImportError",
        "ModuleNotFoundError",
        "LocalProtocolError",
        "NoCredentialsError",
        "UnicodeEncodeError",
    },
    "timeout": {"ReadTimeout", "WriteTimeout", "PoolTimeout", "TimeoutError", "APITimeoutError"},
    "dropped": {"RemoteProtocolError", "ReadError", "WriteError"},
}
_TOO_LONG = re.compile(
    r"context[ _](length|window|size)|maximum context|prompt is too long|input is too long"
    r"|input token count.{0,40}exceeds",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(
    r"insufficient[ _](quota|credits|balance|funds)|credit balance|budget has been exceeded"
    r"|credits are depleted|spend_limit_reached|reached your specified.{0,20}usage limits",
    re.IGNORECASE,
)
# OpenAI's words for an empty account, which Google uses for a limit by the minute.
_QUOTA = re.compile(r"exceeded your current quota", re.IGNORECASE)
_BAD_KEY = re.compile(
    r"api[ _]key (is )?(not valid|invalid)|(invalid|incorrect)[ _]api[ _]key", re.IGNORECASE
)
_NO_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|not a valid model", re.IGNORECASE)
# Waiting cures no 429 of these two kinds, though Google names a wait of seconds for the first.
_DAY_IS_SPENT = re.compile(r'"quotaId": "\w*PerDay')
_OVER_A_MINUTES_WORTH = re.compile(r"request too large.{0,300}tokens per min", re.IGNORECASE)
_TRANSIENT_STATUSES = (408, 409, 425, 429, 498, 499)
_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Fault:
    """Holds no exception, and only redacted text, so that no key travels on in a traceback."""

    kind: Kind
    text: str
    status: int | None = None
    retry_after: float | None = None

    @property
    def may_be_billed(self) -> bool:
        lost = self.kind in ("timeout", "dropped", "garbled") or self.status in (408, 499, 504, 524)
        return lost or '"failed_generation"' in self.text


def read_fault(error: BaseException, redactor: Redactor) -> Fault:
    chain = list(_causes(error))
    # LiteLLM makes up statuses and responses for faults that had none, so the original is looked for.
    for cause in reversed(chain):
        response = getattr(cause, "response", None)
        if not type(cause).__module__.startswith("litellm") and getattr(response, "status_code", 0) >= 300:
            return _from_response(response, redactor)
    names = {type(cause).__name__ for cause in chain}
    # Pydantic quotes a shortened input, in which half a key would not be recognised.
    text = redactor.error(str(getattr(chain[-1], "message", None) or chain[-1]).partition("[type=")[0])
    if kind := next((kind for kind, classes in _KINDS.items() if classes & names), None):
        return Fault(kind, text)
    if "ended before a finish_reason" in text:
        return Fault("dropped", text)
    # An error in the body of a 200, or one that LiteLLM found before sending.
    status = getattr(chain[-1], "status_code", None)
    if isinstance(status, int) and 400 <= status < 500 and status != 422:
        return Fault("answered", text, status, asked_wait({}, text))
    return Fault("garbled", text)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    # The end of a stream is the context of whatever is wrong with it, and says nothing.
    while error is not None and id(error) not in seen and not isinstance(error, StopIteration):
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _from_response(response: Any, redactor: Redactor) -> Fault:
    text = response.text
    with suppress(ValueError):  # Written out again, so that a key with escapes in it is found.
        text = json.dumps(json.loads(text), ensure_ascii=False)
    return Fault("answered", redactor.error(text), response.status_code, asked_wait(response.headers, text))


def explain(fault: Fault, model: ModelSettings, key_variable: str) -> ModelError:
    who = f"{model.label} at {model.address}" if model.address else model.label
    said = _quote(fault.text)
    match fault.kind:
        case "timeout":
            return TransientModelError(f"{who} timed out after {model.seconds:g} s.", "Raise --timeout.")
        case "unreachable" | "dropped" if model.embedded:
            return TransientModelError(f"The engine of {who} stopped.", "It needs 4 GiB of free memory.")
        case "unreachable":
            return TransientModelError(
                f"{who} cannot be reached: {said}", "Check the network and --api-base."
            )
        case "untrusted":
            return ModelError(
                f"The certificate of {who} is not trusted.", "Point SSL_CERT_FILE at your CA's."
            )
        case "dropped":
            return TransientModelError(f"{who} dropped the connection.", "Try again later.")
        case "garbled":
            return TransientModelError(
                f"The reply of {who} cannot be read: {said}", "Check --api-base, or try again later."
            )
        case "unsent":
            return ModelError(
                f"The call to {who} could not be made: {said}", "Check the provider's key and set-up."
            )
    return _explain_answer(fault, f"(HTTP {fault.status}): {said}", who, key_variable)


def _explain_answer(fault: Fault, said: str, who: str, key_variable: str) -> ModelError:
    status, text = fault.status or 0, fault.text
    if spent := _explain_allowance(fault, said, who):
        return spent
    if status == 401 or _BAD_KEY.search(text):
        return ModelError(f"{who} did not accept the API key {said}", f"Check {key_variable}.")
    if status == 403:
        return ModelError(
            f"{who} denied access {said}", f"Check that the API key in {key_variable} may use it."
        )
    if status == 413 or (status != 429 and _TOO_LONG.search(text)):
        fix = "Set TIEOUT_CONTEXT_WINDOW to the model's true window, so that sources are narrowed to fit."
        return ContextExceeded(f"The prompt is too long for {who} {said}", fix)
    if status in (404, 405) or _NO_MODEL.search(text):
        return ModelError(
            f"{who} was not found {said}", "Check --model, and that any --api-base ends in /v1."
        )
    if status in _TRANSIENT_STATUSES or status >= 500:
        kind, state = (
            (RateLimited, "is at its rate limit") if status == 429 else (TransientModelError, "failed")
        )
        return kind(f"{who} {state} {said}", "Try again later, or raise --retries.", fault.retry_after)
    return ModelError(
        f"{who} refused the request {said}", "Change what it objects to, or name another --model."
    )


def _explain_allowance(fault: Fault, said: str, who: str) -> ModelError | None:
    text = fault.text
    if _DAY_IS_SPENT.search(text):
        fix = "Try again tomorrow, raise the account's tier, or name another --model."
        return ModelError(f"The day's quota for {who} is used up {said}", fix)
    if _OVER_A_MINUTES_WORTH.search(text):
        fix = "Raise the account's tier, or set TIEOUT_CONTEXT_WINDOW below that limit."
        return ContextExceeded(f"One call takes more tokens than {who} allows in a minute {said}", fix)
    if fault.status == 402 or _NO_CREDIT.search(text) or (_QUOTA.search(text) and fault.retry_after is None):
        fix = "Add credit, raise the account's spend limit, or name another --model."
        return ModelError(f"The quota for {who} is used up {said}", fix)
    return None


def _quote(text: str) -> str:
    """The provider's own message, on one line, with no terminal codes."""
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        body = json.loads(text)
        error = body.get("error", body)
        text = error if isinstance(error, str) else str(error["message"])
    line = (
        " ".join("".join(char if char.isprintable() else " " for char in text).split()) or "no reason given"
    )
    return line[:_LONGEST_QUOTE].rstrip(".") + ("…" if len(line) > _LONGEST_QUOTE else ".")
