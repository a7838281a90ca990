"""The flag that answers a message. The window offers a click instead, so a message that it can show names none."""

from knn_gui.messages import Code, Message

HINTS: dict[Code, str] = {
    Code.CHANGED_ON_DISK: "Use --overwrite to replace it.",
    Code.BINARY: "Use --encoding.",
    Code.WRONG_ENCODING: "Use --encoding.",
    Code.SUMMARY_ROWS: "Use --keep-totals to keep them.",
    Code.WITHHELD: "Use --data FILE.",
    Code.MISSING_CODE: "Use --missing={code}.",
    Code.MISSING_CLASS: "Use --missing={code}.",
    Code.DUPLICATES: "Use --copies-together to stop that.",
    Code.MEASURED_CLASS: "Use --cut to make classes.",
    Code.FREE_TEXT: "Use --as-text.",
    Code.LOOKS_LIKE_PIXELS: "Use --picture {width}x{height}.",
    Code.MODEL_ABSENT: "Use --download, or --model-folder for your own copy.",
    Code.MODEL_DAMAGED: "Use --download, or --model-folder for your own copy.",
    Code.GRADED_CLASS: "Use --cut.",
    Code.RARE_CLASS: "Use --cost.",
    Code.NEAR_COPIES: "Use --copies-together to stop that.",
    Code.REPEATED_SUBJECTS: "Use --group.",
    Code.TOO_MANY_VALUES: "Use --ignore.",
    Code.SLOW_TRAINING: "Use --sample {sample}.",
}


def with_hint(message: Message) -> str:
    inner = message.values.get("notice")  # of one about a second file
    about = inner if isinstance(inner, Message) else message
    return f"{message} {HINTS[about.code].format(**about.values)}" if about.code in HINTS else str(message)
