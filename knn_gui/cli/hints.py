"""The flag that answers a message. The window offers a click instead, so the messages themselves name none."""

from knn_gui.messages import Code, MediaCode, Message, ModelCode, Wording

HINTS: dict[Wording, str] = {
    Code.CHANGED_ON_DISK: "--overwrite replaces it.",
    Code.BINARY: "Use --encoding.",
    Code.WRONG_ENCODING: "Use --encoding.",
    Code.SUMMARY_ROWS: "--keep-totals keeps them.",
    Code.WITHHELD: "Use --data FILE.",
    Code.MISSING_CODE: "Use --missing={code}.",
    Code.MISSING_CLASS: "Use --missing={code}.",
    Code.DUPLICATES: "--copies-together stops it.",
    Code.MEASURED_CLASS: "--cut makes classes.",
    MediaCode.FREE_TEXT: "Use --as-text.",
    MediaCode.LOOKS_LIKE_PIXELS: "Use --picture {width}x{height}.",
    MediaCode.MODEL_ABSENT: "--download fetches it, and --model-folder names your own copy.",
    MediaCode.MODEL_DAMAGED: "--download fetches it again, and --model-folder names your own copy.",
    ModelCode.GRADED_CLASS: "Use --cut.",
    ModelCode.RARE_CLASS: "Use --cost.",
    ModelCode.NEAR_COPIES: "--copies-together stops it.",
    ModelCode.REPEATED_SUBJECTS: "Use --group.",
    ModelCode.TOO_MANY_VALUES: "Use --ignore.",
    ModelCode.SLOW_TRAINING: "Use --sample {sample}.",
}


def with_hint(message: Message) -> str:
    inner = message.values.get("notice")  # of one about a second file
    about = inner if isinstance(inner, Message) else message
    return f"{message} {HINTS[about.code].format(**about.values)}" if about.code in HINTS else str(message)
