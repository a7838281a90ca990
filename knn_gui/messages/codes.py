"""What there is to say about files, tables, settings and projects."""

from enum import unique

from knn_gui.messages.wording import Wording


@unique
class Code(Wording):
    # Files
    UNREADABLE = "Cannot read {file}: {reason}."
    UNWRITABLE = "Cannot write {file}: {reason}. Nothing was changed."
    NO_SUCH_FILE = "there is no such file or folder"
    NOT_ALLOWED = "permission was denied"
    IS_FOLDER = "it is a folder"
    DISK_FULL = "the disk is full"
    OVERWRITES_INPUT = "{file} is one of the input files. Choose another name."
    CHANGED_ON_DISK = "Not saved: another window or program has changed {file} meanwhile."
    OTHERS_WORKBOOK = "{file} may hold other work: another program saved it last. Choose another name, or --overwrite."
    OTHERS_PROJECT = "{file} may hold other work: train did not save it last. Choose another name, or --overwrite."
    EXPORT_TYPE = "{file} must end in .csv or .xlsx."
    EMPTY = "The file is empty: it has no data rows."
    BINARY = (
        "This is a binary file, not a table, or its text encoding is unknown. Save it as CSV, or choose its encoding."
    )
    WRONG_ENCODING = "The file is not {encoding} text. Choose another encoding."
    BAD_WORKBOOK = "The workbook is damaged or protected by a password ({reason})."
    NO_SHEET = "There is no sheet named {sheet}. The sheets are: {sheets}."
    BAD_DELIMITER = "The separator must be one character, or tab, space or aligned; it was {delimiter}."
    ONE_COLUMN = "Only one column was found. A table needs a class column and a feature; check the separator."
    BAD_QUOTES = "Line {line} opens a quotation mark that is never closed, or holds a cell that is too long."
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
    NOT_RECORDS = "This JSON is not a list of records, each with its columns' names and values."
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
    TOO_MANY_COLUMNS = "The table is past the limit of {limit:,} columns."
    TOO_MANY_CELLS = "The table is past the limit of {limit:,} cells."
    TOO_MANY_EXPANDED = "With a column per category the table is past the limit of {limit:,} cells. Leave out {column}."
    TOO_MANY_CLASSES = "The class column {column} is past the limit of {limit:,} classes. Choose another column."
    TOO_MANY_NEIGHBORS = "Rows times k is past the limit of {limit:,}. Lower k."
    # How a file was read
    SKIPPED_LINES = "Skipped as a title, a note or a total: line {lines}."
    SUMMARY_ROWS = "These rows sum up the others, and were left out: {names}."
    STRAY_CELLS = "These cells lie far from the table, and were skipped: {cells}."
    SWALLOWED_ROWS = (
        "A quoted cell on line {line} holds {count:,} more line that looks like a row. Is a quote stray?",
        "A quoted cell on line {line} holds {count:,} more lines that look like rows. Is a quote stray?",
    )
    ROW_WEIGHTS = "The file gives its rows weights. They were ignored: every row counts once."
    GUESSED_ENCODING = (
        "The file is not Unicode, and was read as {encoding}. If names look wrong, these fit too: {others}."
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
    ALL_CONSTANT = "Every feature is constant in the training rows, so no row is nearer than another."
    NO_CLASSES = "The class column {column} is empty. Choose another column."
    ONE_CLASS = "The class column {column} holds only one class, {name}. Classifying needs at least two."
    NOT_NUMBERS = "{column} holds no numbers. Read it as categories, or leave it out."
    UNCLEAR_DATES = "The dates in {column} cannot be read one way only. Write them as 2024-12-31, or leave them out."
    HUGE_NUMBERS = "{column} holds numbers past the limit of 1e150."
    GUESSED_CLASS = "Predicting {column}, which is a guess."
    LEFT_OUT_COUNTER = "Left out as a row counter: {columns}."
    LEFT_OUT_ID = "Left out, being named like an id: {columns}."
    LEFT_OUT_UNIQUE = "Left out, because nearly all of its texts differ: {columns}."
    LEFT_OUT_EMPTY = "Left out as empty: {columns}."
    LEFT_OUT_DATES = "Left out as dates or times: {columns}."
    LEFT_OUT_SPLIT = "Left out, since it only marks training and test rows: {columns}."
    LEFT_OUT_DECLARED = "Left out, as the file asks: {columns}."
    LEFT_OUT_WITHHELD = "This project was made to be handed on, and holds no cells of the unused columns: {columns}."
    WITHHELD = "This project holds no cells of {columns}. Read its table again to use them."
    STRAY_WORDS = "{column} holds numbers, so {words} counts as missing. Rows: {rows}."
    MIXED_COLUMN = "{column} mixes numbers and words, and was read as categories."
    MIXED_UNITS = "{column} mixes the units {units}. Its numbers were read as they stand, with no conversion."
    PERCENTS = "{column} has both percentages and fractions, so 12% and 0.12 count as the same."
    MISSING_NUMBERS = "Missing numbers take the median of the training rows in: {columns}."
    MISSING_CATEGORIES = "A missing category matches no other. Rows that have one: {columns}."
    MISSING_CODE = "In {column}, {code} lies far from the other numbers. If it means “missing”, say so."
    MISSING_CLASS = "In {column}, {code} counts as a class. If it means “missing”, say so."
    MERGING_CODES = "In {column}, {codes} count as one number. If they are different codes, read it as categories."
    RESPELLED = "In {column}, these were matched to the training table's spelling of the same value: {names}."
    LOOKALIKES = "In {column}, these look alike but were kept apart. If they are the same, retype them: {names}."
    MERGED_CASE = "In {column}, these differ from a commoner spelling only in letter case and were merged: {names}."
    UNLABELLED_ROWS = "Rows with no class ({count:,} of them) are classified, but never trained on or scored."
    CONSTANT = "Dropped as constant: {columns}."
    # A second file
    SECOND_LACKS = "{file} has no column named {columns}."
    SECOND_WIDTH = (
        "{file} has no header and {count} column, where {expected} are needed to match by position.",
        "{file} has no header and {count} columns, where {expected} are needed to match by position.",
    )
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
    DUPLICATES = "{share:.0%} of the rows are copies of others, and vote for them in a test."
    MEASURED_CLASS = "The class column {column} looks like a measurement: it has {count:,} numbers."
    ZERO_VECTORS = "Rows that are zero in every scaled feature are at cosine distance 1 from everything: {rows}."
    UNEVEN_FIRST_ROWS = "The first rows do not represent these classes fairly: {names}. Is the table sorted?"
    FAR_ROWS = "These rows are far from all training rows, so their class is a guess: {rows}."
    LOPSIDED = "The classes differ a lot in size. Balanced error weighs them alike, and may suit better."
    # Settings
    BAD_SETTING = "{name} must be from {low} to {high}; it was {value}."
    BAD_CHOICE = "{name} must be one of: {choices}."
    FIRST_NEEDS_HOLDOUT = "--first goes with --holdout only."
    PROJECT_TYPE = "{file} must end in .knn."
    K_TOO_LARGE = "k is {k}, but the number of training rows that can vote is only {rows}. Lower k."
    TOO_MANY_FOLDS = "{folds} folds need as many rows with a class, but there are only {rows}. Use fewer folds."
    BAD_HOLDOUT = "Holding out {share:.4g} of {rows} rows leaves none to test on or none to train on."
    TOO_FEW_TO_COMPARE = "Comparing settings needs at least {least} rows with a class."
    # Projects and faults
    DAMAGED_PROJECT = "{file} is damaged, or is not a knn-gui project."
    NEWER_PROJECT = "{file} was saved by a newer knn-gui (format {version}). Update knn-gui to open it."
    WHOLE_COPY = (
        "{file} holds all that {original} does, unused columns too. To hand less on, add --data with its table."
    )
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
