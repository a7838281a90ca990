"""Whether some texts are English, which is all that the encoder "meaning" can read."""

import re
from collections.abc import Sequence
from enum import Enum, auto

JUDGED_TEXTS, JUDGED_LETTERS = 200, 300
_ENGLISH = re.compile(r"\b(the|an|i|is|to|of|and|my|you|it|for|not|how|what|can|this|with|are|have)\b", re.IGNORECASE)
# A letter that English lacks, or a common small word of German, Dutch, a Romance language or Indonesian.
_FOREIGN = re.compile(
    r"[^\W\d_a-z]|\b(der|das|und|ich|nicht|ist|mein|meine|wie|wo|ein|eine|het|een|ik|niet|mijn|je|le|les|est|pas|une|mon"
    r"|de|la|el|que|mi|por|para|una|il|che|di|sono|meu|uma|yang|saya|tidak|dengan)\b",
    re.IGNORECASE,
)


class Language(Enum):
    ENGLISH = auto()
    FOREIGN = auto()
    UNCLEAR = auto()  # such as a list of products, with no small words of any language


def language_of(texts: Sequence[str]) -> Language:
    judged = [text[:JUDGED_LETTERS] for text in texts[:: 1 + len(texts) // JUDGED_TEXTS]]
    counts = [(len(_ENGLISH.findall(text)), len(_FOREIGN.findall(text))) for text in judged]
    if 2 * sum(foreign > english for english, foreign in counts) > len(judged):
        return Language.FOREIGN
    return Language.ENGLISH if 4 * sum(english > 0 for english, _ in counts) >= len(judged) else Language.UNCLEAR
