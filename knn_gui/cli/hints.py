"""The flag that answers a message. The window offers a click instead, so a message that it can show names none."""

from knn_gui.messages import Code, Message

HINTS: dict[Code, str] = {
    Code.CHANGED_ON_DISK: "Use --overwrite to replace it.",
    Code.BINARY: "Use --encoding.",
    Code.WRONG_ENCODING: "Use --encoding.",
    Code.GUESSED_ENCODING: "Use --encoding.",
    Code.SUMMARY_ROWS: "Use --keep-totals to keep them.",
    Code.WITHHELD: "Use --data FILE.",
    Code.MISSING_CODE: "Use --missing={code}.",
    Code.MISSING_CLASS: "Use --missing={code}.",
    Code.CODE_IS_MISSING: "Use --keep-codes to count it as a number.",
    Code.MARK_IS_NO_CLASS: "Use --keep-codes to count it as a class.",
    Code.CODES_KEPT_APART: "Use --as-number if they are one.",
    Code.COPIES_TOGETHER: "Use --no-copies-together to let them.",
    Code.NOT_COUNTED: "Use --no-copies-together to count them.",
    Code.FOCUSED: "For every class, give evaluate or train --only all.",
    Code.NOTHING_TO_PREDICT: "Name one with --label, or use the commands similar and suggest, which need none.",
    Code.GROUPED: "Use --group none to test row by row.",
    Code.CHOOSE_ENCODER: "Give --encoder photos to download it, or --encoder pixels to do without.",
    Code.NOT_ENGLISH: "Give --encoder words.",
    Code.TRAINED_FIRST: "To keep it, run train on the project with --output.",
    Code.MEASURED_CLASS: "Use --task number, or --cut to make classes.",
    Code.LOOKALIKE_CLASSES: "Use --merge.",
    Code.FREE_TEXT: "Use --as-text.",
    Code.LOOKS_LIKE_PIXELS: "Use --picture {width}x{height}.",
    Code.MODEL_ABSENT: "Use --download, or --model-folder for your own copy.",
    Code.MODEL_DAMAGED: "Use --download, or --model-folder for your own copy.",
    Code.GRADED_CLASS: "Use --cut.",
    Code.RARE_CLASS: "Use --cost.",
    Code.PERHAPS_COPIES: "Use --copies-together to stop that.",
    Code.PERHAPS_SUBJECTS: "Use --group.",
    Code.PROMISE_TOO_HIGH: "Use --sure {offer:g}.",
    Code.EXPORT_LACKS: "Give --columns, or --columns all.",
    Code.TOO_MANY_VALUES: "Use --ignore.",
    Code.SLOW_TRAINING: "Use --sample {sample}.",
}


def with_hint(message: Message) -> str:
    inner = message.values.get("notice")  # of one about a second file
    about = inner if isinstance(inner, Message) else message
    return f"{message} {HINTS[about.code].format(**about.values)}" if about.code in HINTS else str(message)
