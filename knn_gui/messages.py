"""Every notice and refusal below the window: a code with arguments, put into words only when shown."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, unique

from knn_gui.language import tr, tr_count

MOST_LISTED = 8
LONGEST_QUOTE = 60


@unique
class Code(Enum):
    """Calling one with its fields makes a Message. Each is a text, or its forms for a {count} of one and of several."""

    def __call__(self, **values: object) -> "Message":
        return Message(self, values)

    # Files
    UNREADABLE = "Cannot read {file}: {reason}."
    UNWRITABLE = "Cannot write {file}: {reason}. Nothing was changed."
    NO_SUCH_FILE = "there is no such file or folder"
    NOT_ALLOWED = "permission was denied"
    IN_USE = "it may be open in another program, such as Excel, or else permission was denied"
    IS_FOLDER = "it is a folder"
    DISK_FULL = "the disk is full"
    OVERWRITES_INPUT = "{file} is one of the input files. Choose another name."
    CHANGED_ON_DISK = "Not saved: another window or program has changed {file} meanwhile."
    OTHERS_WORKBOOK = "{file} may hold other work: another program saved it last. Choose another name, or --overwrite."
    OTHERS_PROJECT = "{file} may hold other work: train did not save it last. Choose another name, or --overwrite."
    NO_EXPORT_COLUMN = "There is no column {column} to write. The file has {columns}. The answer has {answers}."
    TWO_EXPORT_COLUMNS = "{column} is a column of the file and one of the answer. Write {number}, or else {other}."
    EXPORT_NAMES = "Each column that is written needs a name of its own, but {column} is there twice."
    EXPORT_LACKS = "The project's export has the column {column}, which {file} lacks."
    COLUMNS_NEED_OUTPUT = "--columns shapes the file that -o writes. Add -o FILE."
    EXPORT_TYPE = "{file} must end in .csv or .xlsx."
    EMPTY = "The file is empty: it has no data rows."
    BINARY = (
        "This is a binary file, not a table, or its text encoding is unknown. Save it as CSV, or choose its encoding."
    )
    WRONG_ENCODING = "The file is not {encoding} text. Choose another encoding."
    BAD_WORKBOOK = "The workbook is damaged or protected by a password ({reason})."
    NO_SHEET = "There is no sheet named {sheet}. The sheets are: {sheets}."
    BAD_DELIMITER = "The separator must be one character, or tab, space, aligned or none; it was {delimiter}."
    ONE_COLUMN = "Only one column was found, and it holds neither numbers nor texts. Check the separator."
    BAD_QUOTES = "Line {line} opens a quotation mark that is never closed."
    LONG_LINE = (
        "Line {line} has {found} cells, but the table has {count} column. Look for a stray separator.",
        "Line {line} has {found} cells, but the table has {count} columns. Look for a stray separator.",
    )
    SHIFTED_LINE = (
        "Line {line} has {count} cell, but the table has {expected} columns. Mark its gaps with ?.",
        "Line {line} has {count} cells, but the table has {expected} columns. Mark its gaps with ?.",
    )
    BAD_ARFF = "Line {line} is not valid ARFF."
    BAD_JSON = "Line {line} is not valid JSON."
    NOT_RECORDS = "This JSON holds no table: neither a record for each row, nor a list for each column."
    SEVERAL_TABLES = "This JSON holds several tables: {names}. Save one of them by itself."
    UNEVEN_LISTS = "The lists in this JSON differ in length, so they cannot be the columns of one table: {lengths}."
    PARTS_DIFFER = "{file} has other columns than {other}, so they are not parts of one table. Open one of them."
    NOTHING_IN_FOLDER = "{file} holds neither pictures nor Parquet parts. To read a table, open its file: {names}."
    BAD_PARQUET = "The Parquet file is damaged, or holds a type that cannot be read ({reason})."
    BAD_LIBSVM = "The file starts like LIBSVM data, but is not valid ({reason})."
    BAD_ARCHIVE = "{file} is damaged or protected by a password, and cannot be unpacked."
    NOT_ONE_TABLE = "{file} must hold one table, or folders of pictures. It holds: {names}."
    FOREIGN_FORMAT = "This is a file of {program}, which cannot be read here. Save it there as CSV: {command}"
    FAR_CELL = "The sheet {sheet} reaches too far, to the cell {cell}. If that is a stray cell, delete it."
    PAST_WORKBOOK = "A workbook holds at most {rows:,} rows and {columns:,} columns. Export to CSV instead."
    LONG_CELL = "Row {row} of {column} has over the {limit:,} characters that a workbook holds. Export to CSV instead."
    # Limits
    TOO_BIG = "The file is past the limit of {limit:,} MB, packed or unpacked."
    TOO_MANY_ROWS = "The table is past the limit of {limit:,} rows."
    HUGE_LINE = "Line {line} is past the limit of {limit} MB. A table may have up to {columns:,} columns."
    TOO_MANY_COLUMNS = "The table is past the limit of {limit:,} columns."
    TOO_MANY_CELLS = "The table is past the limit of {limit:,} cells."
    TOO_DEEP = "The values are nested in each other past the limit of {limit} levels."
    TOO_MANY_EXPANDED = "With a column per category the table is past the limit of {limit:,} cells. Leave out {column}."
    TOO_MANY_CLASSES = "The class column {column} is past the limit of {limit:,} classes. Choose another column."
    TOO_MANY_NEIGHBORS = "Rows times k is past the limit of {limit:,}. Lower k."
    # How a file was read
    SKIPPED_LINES = "Skipped as a title, a note, units or a total: line {lines}."
    SUMMARY_ROWS = "These rows sum up the others, and were left out: {names}."
    STRAY_CELLS = "These cells lie far from the table, and were skipped: {cells}."
    SWALLOWED_ROWS = (
        "A quoted cell on line {line} holds {count:,} more line that looks like a row. Is a quote stray?",
        "A quoted cell on line {line} holds {count:,} more lines that look like rows. Is a quote stray?",
    )
    STRAY_QUOTES = (
        "These lines have a stray quotation mark, which was read as plain text so that no row is lost: {lines}."
    )
    LISTS_AS_VECTORS = "These hold lists of one length, which were read as a column for each item: {columns}."
    ITEMS_AS_ROWS = "These hold lists side by side, whose items were read as rows: {columns}."
    UNUSABLE_COLUMNS = (
        "These columns were not read, since they hold lists of different lengths or raw bytes: {columns}."
    )
    JOINED_PARTS = "These files were read as one table: {files}."
    ROW_WEIGHTS = "The file gives its rows weights. They were ignored: every row counts once."
    GUESSED_ENCODING = (
        "The file is not Unicode, and was read as {encoding}. If letters look wrong, choose another encoding."
    )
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
    ALL_LEFT_OUT = "No column besides the class is a feature. {reasons}"
    ALL_CONSTANT = "Every feature is constant in the training rows, so no row is nearer than another."
    NO_CLASSES = "The class column, “{column}”, is empty. Choose another column."
    ALL_LABELLED = "Every row has a class."
    NOTHING_TO_PREDICT = "The table has no column to predict."
    ONE_CLASS = "The class column {column} holds only one class, {name}. Classifying needs at least two."
    ONE_NUMBER = "{column} needs at least two different numbers to learn from. Choose another column."
    NEEDS_CLASSES = "{what} is for classes, and {column} is predicted as a number."
    NEEDS_NUMBER = "{what} is for a number, and {column} is predicted as classes."
    NOT_NUMBERS = "{column} holds no numbers. Read it as categories, or leave it out."
    UNCLEAR_DATES = "The dates in {column} cannot be read one way only. Write them as 2024-12-31, or leave them out."
    HUGE_NUMBERS = "{column} holds numbers past the limit of 1e150."
    GUESSED_CLASS = "Predicting {column}, which is a guess."
    LEFT_OUT_COUNTER = "Left out as a row counter: {columns}."
    LEFT_OUT_ID = "Left out, being named like an id: {columns}."
    LEFT_OUT_UNIQUE = "Left out, because nearly all of its texts differ: {columns}."
    LEFT_OUT_LINKS = "Left out as links or file names, which can give the class away: {columns}."
    LEFT_OUT_NO_PICTURES = "Left out, since the pictures that it lists were not found beside the table: {columns}."
    LEFT_OUT_COUNTS = "Left out as lengths or counts, since the text itself says more: {columns}."
    LEFT_OUT_EMPTY = "Left out as empty: {columns}."
    LEFT_OUT_DATES = "Left out as dates or times: {columns}."
    LEFT_OUT_SPLIT = "Left out, since it only marks training and test rows: {columns}."
    LEFT_OUT_ANSWERS = "Left out as the answers of an earlier export: {columns}."
    LEFT_OUT_DECLARED = "Left out, as the file asks: {columns}."
    LEFT_OUT_WITHHELD = "This project was made to be handed on, and holds no cells of the unused columns: {columns}."
    WITHHELD = "This project holds no cells of {columns}. Read its table again to use them."
    STRAY_WORDS = "{column} holds numbers, so {words} counts as missing. Rows: {rows}."
    STRAY_AMONG_DATES = "{column} holds dates, so {words} counts as missing. Rows: {rows}."
    MIXED_COLUMN = "{column} mixes numbers and words, and was read as categories."
    MIXED_UNITS = "{column} mixes the units {units}. Its numbers were read as they stand, with no conversion."
    PERCENTS = "{column} has both percentages and fractions, so 12% and 0.12 count as the same."
    MISSING_NUMBERS = (
        "Numbers are missing in: {columns}. A row that lacks over a quarter is compared on what it has;"
        " other gaps take the median."
    )
    CODE_IS_MISSING = "{code} is taken as a code for a missing value in: {columns}."
    MARK_IS_NO_CLASS = "In {column}, {marks} marks a missing value, so those rows have no class."
    MARKS_KEPT = "Marks such as -999 and NA count as true values here."
    BOUNDS = "In {column}, these count as their number: {cells}."
    NUMBERS_AS_DATES = "In {column}, bare numbers were read as dates: {cell} is {date}."
    CONVERTED = "In {column}, {units} was converted to {usual}."
    MISSING_CATEGORIES = "Categories are missing in: {columns}. A missing one matches no other."
    MISSING_CODE = "In {column}, {code} lies far from the other numbers. If it means “missing”, say so."
    MISSING_CLASS = "In {column}, {code} counts as a class. If it means “missing”, say so."
    CODES_KEPT_APART = "{column} is read as categories, since {codes} would be one number."
    RESPELLED = "In {column}, these were matched to the training table's spelling of the same value: {names}."
    LOOKALIKES = "In {column}, these look alike but were kept apart. If they are the same, retype them: {names}."
    LOOKALIKE_CLASSES = "These classes look alike, but count apart: {names}. If they are the same, merge them."
    MERGED_CASE = "In {column}, these differ from a commoner spelling only in letter case and were merged: {names}."
    UNLABELLED_ROWS = (
        "{count:,} row has no class. It is classified, but never trained on or scored.",
        "{count:,} rows have no class. They are classified, but never trained on or scored.",
    )
    ROWS_TO_PREDICT = (
        "{count:,} row has no number. It gets one predicted, but is never trained on or scored.",
        "{count:,} rows have no number. They get one predicted, but are never trained on or scored.",
    )
    CONSTANT = "Dropped as constant: {columns}."
    BAD_CUTS = "Cuts must be different numbers, such as 5,7."
    ONE_SIDED_CUT = "Every number in {column} is on one side of the cuts. Move a cut to between {low:g} and {high:g}."
    GROUP_IS_CLASS = "{column} cannot be both the class and the group."
    # Pictures, texts and their encoders
    NO_PICTURES = "{file} holds no picture that can be read."
    NO_CLASS_FOLDERS = "The pictures have no classes. Sort them into two or more subfolders, one for each class."
    SKIPPED_FILES = "These files are broken or are not pictures, and were skipped: {files}."
    ABSENT_PICTURES = "These rows have no picture that can be read: {rows}."
    ROWS_WITHOUT_PICTURE = (
        "{count:,} row has no picture that can be read, and is left out.",
        "{count:,} rows have no picture that can be read, and are left out.",
    )
    TOO_MANY_PICTURES = "There are more picture files than the limit of {limit:,}."
    OVERSIZED_PICTURES = (
        "These pictures are past the limit of {pixels:,} pixels or {megabytes} MB, and were skipped: {files}."
    )
    NO_PICTURE_FILES = "{file} has no picture files to copy."
    NO_ORIGINALS = "The original pictures of {file} are no longer where they were read from, so none was copied."
    MISSING_ORIGINALS = "These originals were not found, and so were not copied: {files}."
    SORTS_INTO_SOURCE = "The copies would become part of {folder} itself. Choose a folder outside it."
    NOT_A_FOLDER = "{file} is a file. The pictures need a folder."
    SORTING_STOPPED = "Cannot write into {folder}: {reason}. The copies made so far stay, and no original was touched."
    TOO_LONG_TEXT = "Row {row} of {column} is past the limit of {limit:,} characters."
    BAD_ARRAY = "{file} holds no array of pictures or vectors that can be read. Pickled objects are never loaded."
    NO_LABELS = "{file} has no labels. They belong in the same .npz, or beside it in a file such as {example}."
    LABELS_DIFFER = "The number of labels, {labels:,}, is not that of the rows, {rows:,}."
    NOT_ONE_LABEL = "The labels give each row several numbers, and are not one-hot. A row can have only one class."
    NOT_PICTURES = (
        "The pictures listed in the column {column}, such as {example}, cannot be found or read."
        " They are looked for from the folder that holds the table."
    )
    BAD_GRID = (
        "A picture of {width} × {height} needs {pixels:,} number columns, but {count:,} is in use.",
        "A picture of {width} × {height} needs {pixels:,} number columns, but {count:,} are in use.",
    )
    GRID_FORMAT = "A picture's size is written WIDTHxHEIGHT, such as 8x8."
    NO_WORDS = "{column} holds no words in the training rows."
    THUMBNAILS_ONLY = "Shown as pictures, but not used to classify: {columns}."
    FREE_TEXT = "{column} holds free text, and was left out. It can be used as text."
    LOOKS_LIKE_PIXELS = "The features look like the pixels of a picture, and can be shown so."
    DRAW_MORE = "Draw points of two classes, and their regions and score will appear."
    CHOOSE_ENCODER = (
        "These are photographs, which pixels compare badly. They need the photo model"
        " ({model}, {megabytes} MB, {license})."
    )
    BY_PIXELS = "These photographs are compared by their pixels. The photo model does far better."
    NOT_ENGLISH = (
        "The English model cannot read {column}, which is in another language. It can be matched by its words."
    )
    PERHAPS_NOT_ENGLISH = (
        "The English model reads English only. If {column} is in another language, match it by its words."
    )
    MODEL_ABSENT = "The encoder “{encoder}” needs the model {model} ({megabytes} MB, {license}), which is not here yet."
    MODEL_DAMAGED = "The copy of {model} ({megabytes} MB, {license}) for the encoder “{encoder}” is damaged."
    MODEL_NOT_LOADED = "New rows need the model {model} ({megabytes} MB). Give download=True to load, which fetches it."
    MODEL_ARRIVED_DAMAGED = "{model} arrived damaged, and was not used. Try again, or choose a folder that holds it."
    CACHE_UNWRITABLE = "The model cannot be kept in {folder}: {reason}. Set HF_HOME to a folder that you can write to."
    MODEL_UNREACHABLE = "{model} could not be downloaded. Check the connection, or choose a folder that holds it."
    BAD_MODEL = "{folder} does not hold a usable copy of {model}. It needs: {files}."
    OTHER_MODEL = "In {folder}, {files} is damaged, or is not that of {model} at revision {revision}."
    NO_TEXT_RUNTIME = "The encoder “meaning” needs the packages onnxruntime and tokenizers (the extra [text])."
    # Edits
    NOT_A_NUMBER = "“{text}” is not a number, as the cells of {column} are. The cell was left as it was."
    NOT_A_VALUE = "“{text}” is no value for {column}, so that was left as it was. Type one such as {example}."
    NOT_ALL_EDITS = (
        "Edits were dropped, since the new file lacks their row or column. Their row numbers in the old one: {rows}."
    )
    CONFLICT = "In row {row}, you set {column} to “{mine}”, and the file has changed it to “{theirs}”. Yours was kept."
    MORE_CONFLICTS = "Other cells that both you and the file have changed: {count:,}."
    # A second file
    SECOND_LACKS = "{file} has no column named {columns}."
    SECOND_ONLY_PICTURES = "{file} holds only pictures, but this model goes by columns: {columns}."
    SECOND_WIDTH = (
        "{file} has no header and {count} column, where {expected} are needed to match by position.",
        "{file} has no header and {count} columns, where {expected} are needed to match by position.",
    )
    SECOND_AMBIGUOUS = "{file} has several columns that could be {column}. Rename one."
    SECOND_UNLABELLED = "{file} has no row with a value in a column named {column}, so it cannot be a test set."
    NO_SECOND = "There is no second file to test on."
    BY_POSITION = "The columns of {file} were matched by position, because one of the files has no header."
    IN_FILE = "In {file}: {notice}"
    UNSEEN_CATEGORIES = "These values of {column} are not in the training rows, and match no category: {names}."
    UNSEEN_CLASSES = "These classes are not in the training rows, so they are never predicted: {names}."
    EMPTY_COLUMNS = "These columns hold no value at all: {columns}."
    OTHER_UNITS = (
        "In {file}, {column} has the unit “{units}”, which cannot be converted to the training table's “{usual}”."
    )
    NEW_UNITS = "{column} is in {units}, and the training table names no unit. Its numbers were read as they stand."
    ROWS_WITH_GAPS = (
        "{count:,} new row rests on {known:,} of the {features:,} columns.",
        "{count:,} new rows rest on {known:,} of the {features:,} columns.",
    )
    TESTED_WITH_GAPS = "{gaps} Tested with only those: {loss}."
    # Conclusions
    DOMINANT_FEATURE = (
        "{column} alone makes up at least {share:.0%} of the distance, because the features are not scaled."
    )
    GIVEAWAY = "{column} alone gives the answer away. If new rows will not have it, leave it out."
    MEASURED_CLASS = "The class column {column} looks like a measurement: it has {count:,} numbers."
    ZERO_VECTORS = "Rows that are zero in every scaled feature are at cosine distance 1 from everything: {rows}."
    UNEVEN_FIRST_ROWS = "The first rows do not represent these classes fairly: {names}. Is the table sorted?"
    FAR_ROWS = "These rows are unlike any training row, so their answer is only a guess: {rows}."
    PROMISE_TOO_HIGH = (
        "Allowing for luck, these rows cannot support a promise of {share}, so none is answered."
        " The best that they can keep is {best}."
    )
    NO_PROMISE = "These rows are too few or too mixed to support any promise, so none is answered."
    NOT_ADDED = "The rows were not added: {column} is written another way in {file}, and would be misread."
    PROMISE_MISSED = "The promise of {share} was missed in this test: {right} of the answers were right."
    NO_RANGE = "Too few rows can be tested to give a range."
    TOO_WIDE_TO_ADJUST = "The neighbors are not adjusted: that takes at most {limit:,} number columns and categories."
    LOPSIDED = "The classes differ a lot in size. Balanced error weighs them alike, and may suit better."
    GRADED_CLASS = "The classes of {column} look like grades on a scale. They can be cut into fewer."
    RARE_CLASS = "The class {name} is rare, and {missed:,} of its {count:,} rows are missed. A cost helps."
    # What was done to keep a score fair, or was overruled
    COPIES_TOGETHER = (
        "{count:,} row is a copy or near copy of another. Copies do not vote for each other.",
        "{count:,} rows are copies or near copies of others. Copies do not vote for each other.",
    )
    COPIES_VOTE = "Copies vote for each other, as you chose. That flatters the score."
    HONEST_REPEATS = "{share:.0%} of the rows repeat others, as so few different values will. They vote for each other."
    FOCUSED = "Only these classes are tested, shown and learned from: {names}."
    GROUPED = "Rows that share a {column} are tested together, so the score is about new ones."
    NOT_GROUPED = "Rows that share a {column} vote for each other, as you chose. That flatters the score."
    NOT_COUNTED = (
        "{count:,} row of {file} is a training row. It is classified, but not counted in the score.",
        "{count:,} rows of {file} are training rows. They are classified, but not counted in the score.",
    )
    COUNTED_AS_CHOSEN = (
        "{count:,} training row is counted among the tested rows, as you chose. That flatters the score.",
        "{count:,} training rows are counted among the tested rows, as you chose. That flatters the score.",
    )
    FAIR_ESTIMATE = "Compare picked these settings on these rows. The figure to quote is its fair estimate, {figure}."
    # Scores that flatter
    PERHAPS_COPIES = (
        "{share:.0%} of the rows are copies or near copies, and vote for each other. That may flatter the score."
    )
    PERHAPS_SUBJECTS = "Rows that share a {column} may vote for each other. Group by it to test on new ones."
    TESTED_ON_TRAINING = (
        "{count:,} of the tested rows is a training row too."
        " Without it, the errors are {errors:,} of {others:,} ({share:.1%}).",
        "{count:,} of the tested rows are training rows too."
        " Without them, the errors are {errors:,} of {others:,} ({share:.1%}).",
    )
    NUMBERS_TESTED_ON_TRAINING = (
        "{count:,} of the tested rows is a training row too. Without it, the answers are {loss}.",
        "{count:,} of the tested rows are training rows too. Without them, the answers are {loss}.",
    )
    ALL_TESTED_ON_TRAINING = (
        "The {count:,} tested row is a training row, so this is the error on the training rows, not on new ones.",
        "All {count:,} tested rows are training rows, so this is the error on the training rows, not on new ones.",
    )
    RELABELLED = (
        "Relabelling a row to agree with its neighbors raises the score by itself, and you changed {changed:,}."
        " On the original labels, {count:,} of {rows:,} is wrong ({share:.1%}).",
        "Relabelling a row to agree with its neighbors raises the score by itself, and you changed {changed:,}."
        " On the original labels, {count:,} of {rows:,} are wrong ({share:.1%}).",
    )
    RENUMBERED = (
        "You changed {column} in {count:,} row. If that was because it was missed, this score flatters.",
        "You changed {column} in {count:,} rows. If that was because they were missed, this score flatters.",
    )
    CHOSEN_ROWS = (
        "Most of these rows were picked to be labelled, and are no fair sample. The score says little about the others."
    )
    LEFT_OUT_ROWS = (
        "You left out {count:,} row, which is not tested. If it was a hard one, this score flatters.",
        "You left out {count:,} rows, which are not tested. If they were the hard ones, this score flatters.",
    )
    PICKED_SETTINGS = "This score is optimistic: Compare picked these settings, or nearly, on the same rows."
    PICKED_K = "This score is optimistic: the number of neighbors, k, was picked by looking at the tested rows."
    PICKED_COST = "This score is optimistic: the cost was picked by looking at the tested rows."
    PICKED_FEATURES = "This score is optimistic: features were dropped by looking at the tested rows."
    # Settings
    BAD_SETTING = "{name} must be from {low} to {high}; it was {value}."
    BAD_CHOICE = "{name} must be one of: {choices}."
    FIRST_NEEDS_HOLDOUT = "--first goes with --holdout only."
    PROJECT_TYPE = "{file} must end in .knn."
    K_TOO_LARGE = "k is {k}, but the number of training rows that can vote is only {rows}. Lower k."
    TOO_MANY_FOLDS = "{folds} folds need as many training rows, but there are only {rows}. Use fewer folds."
    BAD_HOLDOUT = "Holding out {share:.4g} of {rows} rows leaves none to test on or none to train on."
    TOO_FEW_TO_COMPARE = "Comparing settings needs at least {least} training rows."
    ONLY_ONE = "Give --only for at least two classes that have rows, or --only all."
    NO_CLASS_NAMED = "There is no class named {name}. The classes are: {names}."
    TOO_FEW_GROUPS = (
        "{folds} folds need as many groups, but there is only {count}. Use fewer folds.",
        "{folds} folds need as many groups, but there are only {count}. Use fewer folds.",
    )
    BAD_COST = "A cost is written CLASS=NUMBER, or balanced, or none; it was {text}."
    NO_SOFT_VOTES = "--weights soft cannot go with the metric {metric}. It needs one of: {learners}."
    NOT_FOR_CLASSES = "{flag} has no effect on classes. It needs --task number."
    NO_EFFECT = "{flag} has no effect with the metric {metric}. It needs --metric {needed}."
    # Learners
    TOO_MANY_VALUES = "{column} has {count:,} values, which makes learning slow and teaches little. Leave it out."
    TOO_FEW_TO_LEARN = "{learner} needs two classes among its training rows, one of them with at least two rows."
    NOT_TRAINED = "{learner} has not been trained for these rows and settings. Train it first."
    TRAINED_FIRST = "The project held no finished {learner} metric, so that was trained first."
    TINY_NUMBERS = "{column} varies too little to learn from without scaling. Choose a scaling, or leave it out."
    NO_METRIC = "{learner} found no usable metric for numbers of this size. Choose a scaling."
    LEARNED_FROM_FIFTHS = "{learner} needs classes, so it learns from {column} cut into fifths."
    LONE_CLASSES = "A class with one row has no target neighbors, but can still be an impostor: {names}."
    SLOW_TRAINING = "Training on {rows:,} rows may take many minutes. A sample of {sample:,} rows is much quicker."
    OPEN_GAP = "{learner} ended before it proved its optimum. The proven gap is {gap:.2%}."
    LEARNED_FROM_SAMPLE = (
        "{learner} learns from a sample of {sample:,} rows, and its training's figures cover only those. All rows vote."
    )
    ON_COMPONENTS = (
        "{learner} and its strength work on the leading {kept} principal components of the {count:,} features."
    )
    # Python
    NOT_A_PATH = "A project is named by its path; this was of the type {kind}."
    NOT_ROWS = (
        "Rows are the path of a file, or a pandas DataFrame; these were of the type {kind}."
        " Columns are found by name, and the model's are: {columns}."
    )
    # Projects and faults
    DAMAGED_PROJECT = "{file} is damaged, or is not a knn-gui project."
    NEWER_PROJECT = "{file} was saved by a newer knn-gui (format {version}). Update knn-gui to open it."
    WHOLE_COPY = (
        "{file} holds all that {original} does, unused columns too. To hand less on, add --data with its table."
    )
    PROJECT_IS_READ = "A project keeps its table as it was read, so {flags} cannot apply."
    NO_DISPLAY = (
        "There is no display to open the window on. Use a desktop session, or install xvfb and use xvfb-run."
        " The commands, such as evaluate and predict, need none."
    )
    NO_QT_PACKAGES = "Qt cannot start ({reason}). Install the libraries that it needs:"  # and then the command
    NO_QT_LIBRARY = (
        "Qt cannot start ({reason}). Install the packages of libxcb-cursor, libxkbcommon-x11, libEGL and libGL."
    )
    NO_QT_ON_WINDOWS = (
        "Qt cannot start ({reason}). It needs Windows 10 or 11, and Microsoft's Visual C++ Redistributable."
        " If you have both, install or unpack knn-gui again."
    )
    NO_QT_ON_MACOS = "Qt cannot start ({reason}). It needs a recent macOS. If you have one, install knn-gui again."
    OUT_OF_MEMORY = "There is not enough memory for this. Use fewer rows or features."
    FAILURE = "Something unexpected went wrong ({reason}). Your work is still here and can be saved."


@dataclass(frozen=True)
class Message:
    code: Code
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
    if isinstance(value, list) and value and isinstance(value[0], Message):
        return " ".join(map(str, value))
    if isinstance(value, list | tuple):
        listed = ", ".join(str(_in_words(item)) for item in value[:MOST_LISTED])
        more = len(value) - MOST_LISTED
        return tr("{listed} and {more:,} more", listed=listed, more=more) if more > 0 else listed
    return str(value) if isinstance(value, Message) else value
