"""What there is to say about pictures, texts and their encoders."""

from enum import unique

from knn_gui.messages.wording import Wording


@unique
class MediaCode(Wording):
    NO_PICTURES = "{file} holds no picture that can be read."
    SKIPPED_FILES = "These files are broken or are not pictures, and were skipped: {files}."
    ABSENT_PICTURES = "These rows have no picture that can be read: {rows}."
    TOO_MANY_PICTURES = "There are more picture files than the limit of {limit:,}."
    TOO_MANY_PIXELS = "{file} is past the limit of {limit:,} pixels."
    TOO_LONG_TEXT = "Row {row} of {column} is past the limit of {limit:,} characters."
    BAD_ARRAY = "{file} holds no array of pictures or vectors that can be read. Pickled objects are never loaded."
    NO_LABELS = "{file} has no labels. They belong in the same .npz, or beside it in a file such as {example}."
    LABELS_DIFFER = "The number of labels, {labels:,}, is not that of the rows, {rows:,}."
    NOT_PICTURES = "{column} does not name picture files that can be found."
    BAD_GRID = (
        "A picture of {width} × {height} needs {pixels:,} number columns, but {count:,} is in use.",
        "A picture of {width} × {height} needs {pixels:,} number columns, but {count:,} are in use.",
    )
    GRID_FORMAT = "A picture's size is written WIDTHxHEIGHT, such as 8x8."
    NO_WORDS = "{column} holds no words in the training rows."
    THUMBNAILS_ONLY = "Shown as pictures, but not used to classify: {columns}."
    FREE_TEXT = "{column} holds free text, and was left out. It can be used as text."
    LOOKS_LIKE_PIXELS = "The features look like the pixels of a picture, and can be shown so."
    PIXELS_SUIT_LITTLE = "Pixels suit only small, aligned pictures. For photographs, choose the encoder “photos”."
    ENGLISH_ONLY = "The encoder “meaning” knows English only, and {column} looks like another language. Use “words”."
    MODEL_ABSENT = "The encoder “{encoder}” needs the model {model} ({megabytes} MB, {license}), which is not here yet."
    MODEL_DAMAGED = "The copy of {model} ({megabytes} MB, {license}) for the encoder “{encoder}” is damaged."
    MODEL_NOT_LOADED = "New rows need the model {model} ({megabytes} MB). Give download=True to load, which fetches it."
    MODEL_ARRIVED_DAMAGED = "{model} arrived damaged, and was not used. Try again, or choose a folder that holds it."
    CACHE_UNWRITABLE = "The model cannot be kept in {folder}: {reason}. Set HF_HOME to a folder that you can write to."
    MODEL_UNREACHABLE = "{model} could not be downloaded. Check the connection, or choose a folder that holds it."
    BAD_MODEL = "{folder} does not hold a usable copy of {model}. It needs: {files}."
    OTHER_MODEL = "In {folder}, {files} is damaged, or is not that of {model} at revision {revision}."
    NO_TEXT_RUNTIME = "The encoder “meaning” needs the packages onnxruntime and tokenizers (the extra [text])."
