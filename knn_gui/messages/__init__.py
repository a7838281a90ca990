"""Every notice and refusal of the model layer: a code with arguments, put into words only when shown."""

from knn_gui.messages.codes import Code
from knn_gui.messages.media import MediaCode
from knn_gui.messages.models import ModelCode
from knn_gui.messages.wording import LONGEST_QUOTE, MOST_LISTED, Message, Refusal, Wording

CODES: dict[str, Wording] = {code.name: code for subject in (Code, MediaCode, ModelCode) for code in subject}

__all__ = ["CODES", "LONGEST_QUOTE", "MOST_LISTED", "Code", "MediaCode", "Message", "ModelCode", "Refusal", "Wording"]
