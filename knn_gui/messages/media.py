"""What there is to say about pictures, texts and their encoders."""

from enum import unique

from knn_gui.messages.wording import Wording


@unique
class MediaCode(Wording):
    NO_PICTURES = "{file} holds no picture that can be read."
