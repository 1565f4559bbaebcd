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
from bootcamp.models.interface import Message, ModelError, Reply, Schema, ToolSpec
from bootcamp.models.spending import DEFAULT_CAP, METER, Meter, Rates, noted

if TYPE_CHECKING:
    import httpx2
    import openai

FIRST_WAIT, LONGEST_WAIT = 0.5, 60.0
_LONGEST_MESSAGE = 500
_UNCAPPED = {"max_tokens", "max_completion_tokens", "n", "stream", "model", "messages", "tools"}


class _Temporary(ModelError):
    """A failure that may be gone on the next try. `wait` is the server's advice, in seconds."""

    def __init__(self, message: str, wait: str = "") -> None:
        super().__init__(message)
        self.wait = float(wait) if wait.replace(".", "", 1).isdecimal() else None


class _Rejected(ModelError):
    """The server did not accept something in the request."""


@dataclass(eq=False)
class LiveModel:
    """No call is made that could take the `meter` past `cap` dollars.

    No address, key or header comes from the environment, so a key reaches only the endpoint that
    it was given with. `options`, such as `temperature`, and `headers` go with each request.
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
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self._check_settings()
        require_extra("openai", "models")
        import openai

        self._takes_schemas, self._longest_reply = True, 0
        hooks = {"request": [self._replace_headers]}
        # The SDK's own retries would go unmetered, and a call that timed out may still be billed.
        self._client = openai.OpenAI(
            base_url=self.base_url,
            api_key="unused",
            http_client=openai.DefaultHttpxClient(event_hooks=hooks, follow_redirects=False),
            timeout=self.timeout,
            max_retries=0,
        )

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """The model's reply, or a `ModelError`. Time-outs, 429s and 5xx are tried again."""
        return self._reply(request_of(messages, tools))

    def complete_json(self, messages: Sequence[Message], schema: Schema) -> Reply:
        """A reply that fits `schema`. A server that rejects schemas is asked without one."""
        return self._reply(request_of(messages, ()), schema)

    def _reply(self, request: dict[str, Any], schema: Schema | None = None) -> Reply:
        try:
            if not (schema and self._takes_schemas):
                return self._with_retries(request)
            shape = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
            try:
                return self._with_retries(request | {"response_format": shape})
            except _Rejected:
                reply = self._with_retries(request)
                self._takes_schemas = False  # only now is the schema known to be the cause
                return reply
        except ModelError as error:
            kind = ModelError if isinstance(error, _Temporary | _Rejected) else type(error)
            raise kind(self._without_secrets(f"{self.model}: {error}")) from None

    def _replace_headers(self, request: httpx2.Request) -> None:
        """The SDK adds headers from OPENAI_* variables, and has no setting to stop it."""
        import httpx2

        headers = httpx2.Headers({"accept": "application/json", "user-agent": "bootcamp"})
        headers["content-type"] = "application/json"
        headers["authorization"] = f"Bearer {self.api_key.strip() or 'unused'}"
        if request.url.userinfo:  # the client has made a password in base_url into this header
            headers["authorization"] = request.headers["authorization"]
        headers.update(self.headers)
        rebuilt = httpx2.Request("POST", request.url, headers=headers, content=request.content)
        request.headers = rebuilt.headers

    def _with_retries(self, request: dict[str, Any]) -> Reply:
        for attempt in range(self.retries):
            try:
                return self._metered(request)
            except _Temporary as failure:
                if failure.wait is not None and failure.wait > LONGEST_WAIT:
                    raise ModelError(f"{failure} (it asks for {failure.wait:g} s first)") from None
                backoff = min(FIRST_WAIT * 2**attempt, LONGEST_WAIT) * random.uniform(0.75, 1)
                time.sleep(backoff if failure.wait is None else failure.wait)
        return self._metered(request)

    def _metered(self, request: dict[str, Any]) -> Reply:
        """A call whose cost is not known, for whatever reason, stays charged at its worst."""
        # Some providers let reasoning run past the output limit.
        most_written = max(self.max_output_tokens, self._longest_reply)
        worst = self.rates.of(most_input_tokens(request), most_written)
        self.meter.reserve(worst, self.cap)
        started = time.perf_counter()
        reply = read_reply(self._send(request, worst), self.model)
        latency_ms = round(1000 * (time.perf_counter() - started))
        self._longest_reply = max(self._longest_reply, reply.output_tokens)
        reported = self.rates.of(reply.input_tokens, reply.output_tokens)
        self.meter.settle(worst, cost := reported if reply.input_tokens else worst)
        return noted(replace(reply, latency_ms=latency_ms, cost=cost))

    def _send(self, request: dict[str, Any], reserved: float) -> bytes:
        import httpx2
        import openai

        body = {"model": self.model, self.limit_field: self.max_output_tokens}
        body |= {**request, **self.options}
        try:
            return self._client.post(
                "/chat/completions", cast_to=httpx2.Response, body=body
            ).content
        except openai.APIError as error:
            if _was_not_served(error):
                self.meter.settle(reserved, 0)
            raise _explained(error, self.timeout) from None

    def _without_secrets(self, message: str) -> str:
        from bootcamp.redaction import Redactor

        for key in filter(None, [self.api_key.strip(), *self.headers.values()]):
            message = message.replace(key, "[KEY]")
        return str(Redactor()(message))[:_LONGEST_MESSAGE]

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
    return never_sent or getattr(error, "status_code", 0) in range(300, 500)


def _explained(error: openai.APIError, timeout: float) -> ModelError:
    import openai

    if isinstance(error, openai.APITimeoutError):
        return _Temporary(f"no reply within {timeout:g} s. Raise timeout if the model is slow.")
    if not isinstance(error, openai.APIStatusError):
        return _Temporary(f"the connection failed ({error.__cause__}). Check base_url.")
    said = f"the endpoint answered {error.status_code}: {error.body}"
    if error.status_code in (408, 429) or error.status_code >= 500:
        return _Temporary(said, error.response.headers.get("retry-after", ""))
    return _Rejected(said) if error.status_code in (400, 422) else ModelError(said)
