import re
from urllib.parse import quote

from engine.definition.fields.base import Field, Problems, read_text, with_examples
from engine.messages import say

_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+\S*", re.IGNORECASE)


class LinkField(Field):
    """It holds a whole address, or what goes into its `url`."""

    type_name = "link"
    type_label = say("Link")
    noun = say("a link field")
    settings = ("url",)

    def problems(self, spec: object, place: str) -> Problems:
        if self.url and ("{value}" not in self.url or self.address("1") is None):
            problem = say("%(place)s has an address that makes no link.", place=place)
            yield problem, say("Write it like https://example.org/orders/{value}.")

    def parse(self, given: object) -> str:
        text = read_text(given)
        if not self.url and not _WEB_ADDRESS.fullmatch(text):
            raise ValueError(say("A link must begin with http:// or https://."))
        return text

    def address(self, value: str) -> str | None:
        address = self.url.replace("{value}", quote(value, safe="")) if self.url else value
        return address if _WEB_ADDRESS.fullmatch(address) else None

    def candidates(self, named: list[str]) -> list[str]:  # not a message
        return with_examples(named, "Example {}" if self.url else "https://example.org/{}")

    @property
    def can_be_any_text(self) -> bool:
        return bool(self.url)
