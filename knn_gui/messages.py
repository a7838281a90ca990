"""Every notice and refusal of the model layer: a code with arguments, put into words only when shown."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, unique

from knn_gui.language import tr

MOST_LISTED = 8
LONGEST_QUOTE = 60


@unique
class Code(Enum):
    # Files
    UNREADABLE = "Cannot read {file}: {reason}."
    UNWRITABLE = "Cannot write {file}: {reason}. Nothing was changed."
    NO_SUCH_FILE = "there is no such file or folder"
    NOT_ALLOWED = "permission was denied"
    IS_FOLDER = "it is a folder"
    DISK_FULL = "the disk is full"
    OVERWRITES_INPUT = "{file} is one of the input files. Choose another name."
    EXPORT_TYPE = "{file} must end in .csv or .xlsx."
    EMPTY = "The file is empty: it has no data rows."
    BINARY = "This is a binary file, not a table, or its text encoding is unknown. Save it as UTF-8 CSV or as xlsx."
    WRONG_ENCODING = "The file is not {encoding} text. Choose another encoding."
    BAD_WORKBOOK = "The workbook is damaged or protected by a password ({reason})."
    NO_SHEET = "There is no sheet named {sheet}. The sheets are: {sheets}."
    BAD_DELIMITER = "The separator must be one character, or tab, space or aligned; it was {delimiter}."
    ONE_COLUMN = "Only one column was found. A table needs a class column and a feature; check the separator."
    BAD_QUOTES = "Line {line} opens a quotation mark that is never closed, or holds a cell that is too long."
    LONG_LINE = "Line {line} has {found} cells, but the table has {expected} columns. Look for a stray separator."
    SHIFTED_LINE = "Line {line} has {found} cells, but the table has {expected} columns. Mark its gaps with ?."
    BAD_ARFF = "Line {line} is not valid ARFF."
    # Limits
    TOO_BIG = "The file is past the limit of {limit:,} MB, packed or unpacked."
    TOO_MANY_ROWS = "The table is past the limit of {limit:,} rows."
    TOO_MANY_COLUMNS = "The table is past the limit of {limit:,} columns."
    TOO_MANY_CELLS = "The table is past the limit of {limit:,} cells."
    TOO_MANY_EXPANDED = "With a column per category the table is past the limit of {limit:,} cells. Leave out {column}."
    TOO_MANY_CLASSES = "The class column {column} is past the limit of {limit:,} classes. Choose another column."
    TOO_MANY_NEIGHBORS = "Rows times k is past the limit of {limit:,}. Lower k."
    # How a file was read
    SKIPPED_LINES = "These lines are titles, notes or totals, and were skipped: {lines}."
    SHORT_LINES = "These lines have too few cells, so their last columns count as empty: {lines}."
    UNSURE_HEADER = "The first row could be names or data. It was read as column names."
    UNSURE_NO_HEADER = "The first row could be names or data. It was read as data."
    HEADER_SHORT = "The header is one name short. Column {column} was taken to be the unnamed one."
    HEADER_LONG = "The header has more names than the rows have cells. These were taken to be empty: {columns}."
    UNSURE_DELIMITER = "The separator could be {chosen} or {other}. It was read as {chosen}."
    UNSURE_DECIMAL = "In {column}, {cell} can be read two ways. It was read as {value}; if not, set the decimal mark."
    OTHER_SHEETS = "The sheet {sheet} was read. The workbook also has: {sheets}."
    SAME_NAMES = "Several columns have the same name. The later ones are called: {columns}."
    # Columns and classes
    NO_COLUMN = "There is no column {column}. The columns are: {columns}."
    NO_FEATURES = "No feature is left to measure distance with. Use at least one column besides the class."
    ALL_CONSTANT = "Every feature is constant in the training rows, so no row is nearer than another."
    NO_CLASSES = "The class column {column} is empty. Choose another column."
    ONE_CLASS = "The class column {column} holds only one class, {name}. Classifying needs at least two."
    NOT_NUMBERS = "{column} holds no numbers. Read it as categories, or leave it out."
    UNCLEAR_DATES = "The dates in {column} cannot be read one way only. Write them as 2024-12-31, or leave them out."
    HUGE_NUMBERS = "{column} holds numbers past the limit of 1e150."
    GUESSED_CLASS = "{column} was guessed to be the class column."
    LEFT_OUT_COUNTER = "Left out as a row counter: {columns}."
    LEFT_OUT_ID = "Left out, being named like an id: {columns}."
    LEFT_OUT_UNIQUE = "Left out, because nearly all of its texts differ: {columns}."
    LEFT_OUT_EMPTY = "Left out as empty: {columns}."
    LEFT_OUT_DATES = "Left out as dates or times: {columns}."
    LEFT_OUT_DECLARED = "Left out, as the file asks: {columns}."
    STRAY_WORDS = "{column} holds numbers, so {words} counts as missing. Rows: {rows}."
    MIXED_COLUMN = "{column} mixes numbers and words, and was read as categories."
    MIXED_UNITS = "{column} mixes the units {units}. Its numbers were read as they stand, with no conversion."
    PERCENTS = "{column} has both percentages and fractions, so 12% and 0.12 count as the same."
    MISSING_NUMBERS = "Missing numbers take the median of the training rows in: {columns}."
    LOOKALIKES = "In {column}, these look alike but were kept apart. If they are the same, retype them: {names}."
    MERGED_CASE = "In {column}, these differ from a commoner spelling only in letter case and were merged: {names}."
    UNLABELLED_ROWS = "Rows with no class ({count:,} of them) are classified, but never trained on or scored."
    CONSTANT = "Dropped as constant: {columns}."
    # A second file
    SECOND_LACKS = "{file} has no column named {columns}."
    SECOND_WIDTH = "{file} has no header and {found} columns, where {expected} are needed to match by position."
    SECOND_AMBIGUOUS = "{file} has several columns that could be {column}. Rename one."
    SECOND_UNLABELLED = "{file} has no row with a class in a column named {column}, so it cannot be a test set."
    NO_SECOND = "There is no second file to test on."
    NOTHING_TO_CLASSIFY = "Every row has a class already. Choose a second file to classify."
    BY_POSITION = "The columns of {file} were matched by position, because one of the files has no header."
    IN_FILE = "In {file}: {notice}"
    UNSEEN_CATEGORIES = "These values of {column} are not in the training rows, and match no category: {names}."
    UNSEEN_CLASSES = "These classes are not in the training rows, so they are never predicted: {names}."
    OTHER_UNITS = "{column} is in {units}, but the training table has {usual}. It was not converted."
    # Conclusions
    DOMINANT_FEATURE = (
        "{column} alone makes up at least {share:.0%} of the distance, because the features are not scaled."
    )
    GIVEAWAY = "{column} alone gives the class away. If new rows will not have it, leave it out."
    DUPLICATES = "{share:.0%} of the rows repeat another row's features. Copies vote for each other in a test."
    MEASURED_CLASS = "The class column {column} looks like a measurement: it has {count:,} different numbers."
    ZERO_VECTORS = "Rows that are zero in every scaled feature are at cosine distance 1 from everything: {rows}."
    UNEVEN_FIRST_ROWS = "The first rows do not represent these classes fairly: {names}. Is the table sorted?"
    FAR_ROWS = "These rows are far from all training rows, so their class is a guess: {rows}."
    LOPSIDED = "The classes differ a lot in size. Balanced error weighs them alike, and may suit better."
    OPTIMISTIC = "This score is optimistic: with leave-one-out, LMNN has seen every row that it is tested on."
    # Settings
    BAD_SETTING = "{name} must be from {low} to {high}; it was {value}."
    BAD_CHOICE = "{name} must be one of: {choices}."
    FIRST_NEEDS_HOLDOUT = "--first goes with --holdout only."
    PROJECT_TYPE = "{file} must end in .knn."
    K_TOO_LARGE = "k is {k}, but the number of training rows that can vote is only {rows}. Lower k."
    TOO_MANY_FOLDS = "{folds} folds need as many rows with a class, but there are only {rows}. Use fewer folds."
    BAD_HOLDOUT = "Holding out {share:.4g} of {rows} rows leaves none to test on or none to train on."
    TOO_FEW_TO_COMPARE = "Comparing settings needs at least {least} rows with a class."
    # LMNN
    LONE_CLASSES = "A class with one row has no target neighbors, but can still be an impostor: {names}."
    NO_TARGETS = "LMNN needs two classes among its training rows, one of them with at least two rows."
    REDUCED = "LMNN and its strength work on the leading {kept} principal components of the {count:,} features."
    SLOW_TRAINING = "Training on {rows:,} rows may take many minutes. A sample of {sample:,} rows is much quicker."
    SAMPLED = "LMNN learns from a sample of {sample:,} rows, and its proof covers only those. All rows vote."
    OPEN_GAP = "LMNN ended before it proved its optimum. The proven gap is {gap:.2%}."
    UNTRAINED = "The project has no trained metric for its LMNN settings. Train it, and save it again."
    # Projects and faults
    DAMAGED_PROJECT = "{file} is damaged, or is not a knn-gui project."
    NEWER_PROJECT = "{file} was saved by a newer knn-gui (format {version}). Update knn-gui to open it."
    PROJECT_IS_READ = "A project keeps its table as it was read, so {flags} cannot apply."
    NO_DISPLAY = (
        "There is no display to open the window on. Use a desktop session, or install xvfb and use xvfb-run."
        " The commands evaluate, train, predict and compare need none."
    )
    NO_QT_LIBRARY = (
        "Qt cannot start ({reason}). On Debian or Ubuntu, install libxcb-cursor0, libxkbcommon-x11-0, libegl1 and"
        " libgl1; the run script installs all that Qt needs."
    )
    OUT_OF_MEMORY = "There is not enough memory for this. Use fewer rows or features."
    FAILURE = "Something unexpected went wrong ({reason}). Your work is still here and can be saved."

    def __call__(self, **values: object) -> "Message":
        return Message(self, values)


@dataclass(frozen=True)
class Message:
    code: Code
    values: Mapping[str, object]

    def __str__(self) -> str:
        return tr(self.code.value, **{name: _in_words(value) for name, value in self.values.items()})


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
