"""A message, and how it is put into words."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from knn_gui.language import tr, tr_count

MOST_LISTED = 8
LONGEST_QUOTE = 60


class Wording(Enum):
    """The base of the lists of messages. Calling a member with its fields makes a Message.

    A member is a text, or its forms for a {count} of one and of several.
    """

    def __call__(self, **values: object) -> "Message":
        return Message(self, values)


@dataclass(frozen=True)
class Message:
    code: Wording
    values: Mapping[str, object]

    def __str__(self) -> str:
        fields = {name: _in_words(value) for name, value in self.values.items()}
        if isinstance(self.code.value, str):
            return tr(self.code.value, **fields)
        count = fields.pop("count")
        assert isinstance(count, int)
        one, several = self.code.value
        return tr_count(one, several, count, **fields)


class Refusal(Exception):
    """Input or settings that cannot be used, with the cause in words for the user."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def _in_words(value: object) -> object:
    if isinstance(value, str):
        line = " ".join(value.split())
        half = LONGEST_QUOTE // 2
        return line if len(line) <= LONGEST_QUOTE else f"{line[:half]}…{line[-half:]}"
    if isinstance(value, list | tuple):
        listed = ", ".join(str(_in_words(item)) for item in value[:MOST_LISTED])
        more = len(value) - MOST_LISTED
        return tr("{listed} and {more:,} more", listed=listed, more=more) if more > 0 else listed
    return str(value) if isinstance(value, Message) else value
