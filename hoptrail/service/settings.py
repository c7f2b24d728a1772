"""The service's own settings, which `docs/operating.md` describes."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, DirectoryPath, Field, SecretStr, model_validator
from pydantic_settings import NoDecode

from hoptrail.core.addresses import is_loopback
from hoptrail.core.errors import InputError
from hoptrail.core.request import Question
from hoptrail.core.settings import FromEnvironment


def _fits_a_header(key: SecretStr) -> SecretStr:
    if not re.fullmatch("[!-~]+", key.get_secret_value()):
        raise ValueError("A key is printable ASCII, without spaces")
    return key


def _names(listed: str) -> list[str]:
    return [name.rstrip("/") for name in listed.lower().replace(",", " ").split()]


Key = Annotated[SecretStr, AfterValidator(_fits_a_header)]
Host = Annotated[str, Field(pattern=r"^([\w.-]+|\[[0-9a-f:]+\])$")]
Origin = Annotated[str, Field(pattern=r"^https?://[^/*]+$")]


class ServiceSettings(FromEnvironment, validate_default=False):
    api_key: Key | None = None
    admin_key: Key | None = None
    source_dir: DirectoryPath | None = None
    allowed_hosts: Annotated[tuple[Host, ...], NoDecode, BeforeValidator(_names)] = ()
    allowed_origins: Annotated[tuple[Origin, ...], NoDecode, BeforeValidator(_names)] = ()
    concurrency: int = Field(2, ge=1)
    queue_size: int = Field(32, ge=0)
    request_timeout: float = Field(120, gt=0, allow_inf_nan=False)
    header_timeout: float = Field(10, gt=0, allow_inf_nan=False)
    log_questions: bool = False
    examples: Annotated[tuple[Question, ...], NoDecode, BeforeValidator(lambda text: text.split("|"))] = ()

    @model_validator(mode="after")
    def _keys_differ(self) -> Self:
        if self.admin_key and self.admin_key == self.api_key:
            raise ValueError("admin_key: It must differ from the API key")
        return self

    def check_safe_on(self, host: str) -> None:
        if not (self.api_key or is_loopback(host)):
            raise InputError(
                f"Other machines can reach {host or 'that address'}, so it needs an API key; "
                "set HOPTRAIL_API_KEY, or serve on 127.0.0.1."
            )
