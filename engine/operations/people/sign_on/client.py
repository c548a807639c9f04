"""Authlib's client. It is imported at the first sign-on, since it takes a tenth of a process's memory."""

from typing import Any

from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.requests_client import OAuth2Session


class Client(OAuth2Mixin, OpenIDMixin, BaseApp):
    client_cls = OAuth2Session

    def __init__(self, **settings: Any) -> None:
        super().__init__(FrameworkIntegration("provider"), **settings)
