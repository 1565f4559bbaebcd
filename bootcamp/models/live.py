"""A real model, at any endpoint that speaks OpenAI's Chat Completions."""

from __future__ import annotations

import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from bootcamp.errors import InputError, require_extra
from bootcamp.models.completions import most_input_tokens, read_reply, request_of
from bootcamp.models.errors import ModelError
from bootcamp.models.interface import Message, Reply, ToolSpec
from bootcamp.models.spending import DEFAULT_CAP, METER, Meter, Rates

if TYPE_CHECKING:
    import openai

FIRST_WAIT, LONGEST_WAIT = 0.5, 60.0
_LONGEST_MESSAGE = 500
_UNCAPPED = {"max_tokens", "max_completion_tokens", "n", "stream", "model", "messages", "tools"}


class _Passing(ModelError):
    """A failure that may be gone on the next try. `wait` is the server's advice, in seconds."""

    def __init__(self, message: str, wait: str = "") -> None:
        super().__init__(message)
        self.wait = float(wait) if wait.replace(".", "", 1).isdecimal() else None


@dataclass(eq=False)
class LiveModel:
    """No call is made that could take the `meter` past `cap` dollars.

    Neither the address nor the key comes from the environment, so a key reaches only the
    endpoint that it was given with. `options`, such as `temperature`, go into each request.
    """

    model: str
    _: KW_ONLY
    base_url: str = field(repr=False)
    rates: Rates
    api_key: str = field(default="", repr=False)
    cap: float = DEFAULT_CAP
    meter: Meter = field(default=METER, repr=False)
    max_output_tokens: int = 1024
    limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    timeout: float = 60.0
    retries: int = 2
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._check_settings()
        require_extra("openai", "models")
        import openai

        # The SDK's own retries would go unmetered, and a call that timed out may still be billed.
        self._client = openai.OpenAI(
            base_url=self.base_url,
            api_key=self.api_key.strip() or "unused",
            timeout=self.timeout,
            max_retries=0,
        )

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """The model's reply, or a `ModelError`. Time-outs, 429s and 5xx are tried again."""
        try:
            return self._with_retries(request_of(messages, tools))
        except ModelError as error:
            kind = ModelError if isinstance(error, _Passing) else type(error)
            raise kind(self._without_secrets(f"{self.model}: {error}")) from None

    def _with_retries(self, request: dict[str, Any]) -> Reply:
        for attempt in range(self.retries):
            try:
                return self._metered(request)
            except _Passing as failure:
                if failure.wait is not None and failure.wait > LONGEST_WAIT:
                    raise ModelError(f"{failure} (it asks for {failure.wait:g} s first)") from None
                backoff = min(FIRST_WAIT * 2**attempt, LONGEST_WAIT) * random.uniform(0.75, 1)
                time.sleep(backoff if failure.wait is None else failure.wait)
        return self._metered(request)

    def _metered(self, request: dict[str, Any]) -> Reply:
        """A call whose cost is not known, for whatever reason, stays charged at its worst."""
        worst = self.rates.of(most_input_tokens(request), self.max_output_tokens)
        self.meter.reserve(worst, self.cap)
        started = time.perf_counter()
        reply = read_reply(self._send(request, worst), self.model)
        latency_ms = round(1000 * (time.perf_counter() - started))
        reported = self.rates.of(reply.input_tokens, reply.output_tokens)
        self.meter.settle(worst, cost := reported if reply.input_tokens else worst)
        return replace(reply, latency_ms=latency_ms, cost=cost)

    def _send(self, request: dict[str, Any], reserved: float) -> bytes:
        import openai

        extra = {**self.options, self.limit_field: self.max_output_tokens}
        create = self._client.chat.completions.with_raw_response.create
        try:
            return bytes(create(model=self.model, extra_body=extra, **request).content)
        except openai.APIError as error:
            if _was_not_served(error):
                self.meter.settle(reserved, 0)
            raise _explained(error, self.timeout) from None

    def _without_secrets(self, message: str) -> str:
        from bootcamp.redaction import Redactor

        key = self.api_key.strip()
        return str(Redactor()(message.replace(key, "[KEY]") if key else message))[:_LONGEST_MESSAGE]

    def _check_settings(self) -> None:
        if urlsplit(self.base_url or "").scheme not in ("http", "https"):
            raise InputError("base_url is the endpoint's address, like http://127.0.0.1:8000/v1.")
        if not isinstance(self.rates, Rates):
            raise InputError("Give rates=Rates(input, output), in dollars a million, or FREE.")
        if not (self.cap >= 0 and self.retries >= 0):
            raise InputError("cap and retries must be 0 or more. For no cap, give math.inf.")
        if not (self.max_output_tokens >= 1 and self.timeout > 0):
            raise InputError("max_output_tokens and timeout must be above 0.")
        if taken := _UNCAPPED & self.options.keys():
            raise InputError(f"options cannot set {min(taken)!r}: the spending cap depends on it.")


def _was_not_served(error: openai.APIError) -> bool:
    import httpx2

    never_sent = isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
    return never_sent or getattr(error, "status_code", 0) in range(400, 500)


def _explained(error: openai.APIError, timeout: float) -> ModelError:
    import openai

    if isinstance(error, openai.APITimeoutError):
        return _Passing(f"no reply within {timeout:g} s. Raise timeout if the model is slow.")
    if not isinstance(error, openai.APIStatusError):
        return _Passing(f"the connection failed ({error.__cause__}). Check base_url.")
    said = f"the endpoint answered {error.status_code}: {error.body}"
    if error.status_code in (408, 429) or error.status_code >= 500:
        return _Passing(said, error.response.headers.get("retry-after", ""))
    return ModelError(said)
