"""Generation by an OpenAI-compatible server, such as llama.cpp, vLLM or Ollama."""

import re
from functools import cached_property
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, Field, ValidationError

from hoptrail.core.addresses import is_this_machine, without_secrets
from hoptrail.core.errors import ModelError, first_problem
from hoptrail.core.settings import Settings
from hoptrail.runtime.generator import Generation

Reply = TypeVar("Reply", bound=BaseModel)

_INSTRUCTION = (
    "Answer the question from the passages alone. Reply with the shortest phrase that answers it, in the "
    "passages' own words, or with yes or no. If the passages do not say, reply: unanswerable"
)
# The server's tokenizer is unknown, and Ollama cuts a prompt that passes its default of 4,096 tokens.
_WINDOW_TOKENS, _BYTES_PER_TOKEN = 3000, 3
_THINKING_TOKENS = 2000
_THINKING = re.compile(r"^.*</think>|<think>.*", re.DOTALL)


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model]


class Endpoint:
    window = _WINDOW_TOKENS

    def __init__(self, address: str, settings: Settings) -> None:
        key, self._named = settings.endpoint_key, settings.endpoint_model
        try:
            url = httpx.URL(address)
            base = url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/v1")
            self._client = httpx.Client(
                base_url=base.copy_with(query=None),
                params=url.params,
                headers={"Authorization": f"Bearer {key.get_secret_value().strip()}"} if key else {},
                timeout=httpx.Timeout(settings.endpoint_timeout, connect=10),
                trust_env=not is_this_machine(url.host),  # a proxy would take the passages off the machine
            )
        except (httpx.InvalidURL, UnicodeError):
            raise ModelError("The reader's address or HOPTRAIL_ENDPOINT_KEY has a bad character.") from None
        except ImportError:
            raise ModelError("Your proxy is a SOCKS one; run `pip install httpx[socks]`.") from None
        self._shown = without_secrets(str(base))

    def generate(self, prompt: str, max_tokens: int) -> Generation:
        """One answer, with no probability: servers differ too much in what they report."""
        messages = [{"role": "system", "content": _INSTRUCTION}, {"role": "user", "content": prompt}]
        # A reasoning model spends the first allowance before it says anything.
        for allowance in (max_tokens, max_tokens + _THINKING_TOKENS):
            body = {"model": self._model, "messages": messages, "temperature": 0, "max_tokens": allowance}
            choice = self._call("POST", "chat/completions", _Completion, json=body).choices[0]
            said = _THINKING.sub("", choice.message.content or "").strip().partition("\n")[0]
            if said or choice.finish_reason != "length":
                return Generation(re.sub(r"^A(?:nswer)?:|\*\*|(?<=\w\w)\.$", "", said).strip(), 1.0)
        raise ModelError(f"The reader at {self._shown} gave no answer within {allowance:,} tokens.")

    def count_tokens(self, text: str) -> int:
        return len(text.encode()) // _BYTES_PER_TOKEN + 1

    @cached_property
    def _model(self) -> str:
        if self._named:
            return self._named
        served = [model.id for model in self._call("GET", "models", _Models).data]
        if len(served) != 1:
            listed = f"{len(served)} models ({', '.join(served[:10])})"
            raise ModelError(
                f"The reader at {self._shown} has {listed}; name one in HOPTRAIL_ENDPOINT_MODEL."
            )
        return served[0]

    def _call(self, method: str, path: str, shape: type[Reply], **options: Any) -> Reply:
        try:
            response = self._client.request(method, path, **options)
        except httpx.HTTPError as error:
            # The text of a refused header would show the key.
            cause = type(error).__name__ if isinstance(error, httpx.LocalProtocolError) else error
            raise ModelError(f"Cannot reach the reader at {self._shown} ({cause}); is it running?") from None
        if response.status_code in (401, 403):
            raise ModelError(f"The reader at {self._shown} refused the key; check HOPTRAIL_ENDPOINT_KEY.")
        if not response.is_success:
            said = " ".join(response.text[:200].split())
            raise ModelError(f"The reader at {self._shown} answered {response.status_code}: {said}")
        try:
            return shape.model_validate_json(response.content)
        except ValidationError as error:
            raise ModelError(f"{self._shown} is not OpenAI-compatible ({first_problem(error)}).") from None
