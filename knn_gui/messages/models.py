"""What there is to say about learners, costs, groups and scores."""

from enum import unique

from knn_gui.messages.wording import Wording


@unique
class ModelCode(Wording):
    BAD_CUTS = "Cuts must be different numbers, such as 5,7."
    ONE_SIDED_CUT = "Every number in {column} is on one side of the cuts. Move a cut to between {low:g} and {high:g}."
    NO_CLASS_NAMED = "There is no class named {name}. The classes are: {names}."
    GROUP_IS_CLASS = "{column} cannot be both the class and the group."
    TOO_FEW_GROUPS = (
        "{folds} folds need as many groups, but there is only {count}. Use fewer folds.",
        "{folds} folds need as many groups, but there are only {count}. Use fewer folds.",
    )
    BAD_COST = "A cost is written CLASS=NUMBER, or balanced, or none; it was {text}."
    NO_SOFT_VOTES = "--weights soft cannot go with the metric {metric}. It needs one of: {learners}."
    NO_EFFECT = "{flag} has no effect with the metric {metric}. It needs --metric {needed}."
    # Learners
    TOO_MANY_VALUES = "{column} has {count:,} values, which makes learning slow and teaches little. Leave it out."
    NOT_A_NUMBER = "“{text}” is not a number, as the cells of {column} are. The cell was left as it was."
    TOO_FEW_TO_LEARN = "{learner} needs two classes among its training rows, one of them with at least two rows."
    NOT_TRAINED = "{learner} has not been trained for these rows and settings. Train it first."
    UNFINISHED = "{learner} was stopped before it had finished training."
    TINY_NUMBERS = "{column} varies too little to learn from without scaling. Choose a scaling, or leave it out."
    NO_METRIC = "{learner} found no usable metric for numbers of this size. Choose a scaling."
    LONE_CLASSES = "A class with one row has no target neighbors, but can still be an impostor: {names}."
    SLOW_TRAINING = "Training on {rows:,} rows may take many minutes. A sample of {sample:,} rows is much quicker."
    OPEN_GAP = "{learner} ended before it proved its optimum. The proven gap is {gap:.2%}."
    LEARNED_FROM_SAMPLE = (
        "{learner} learns from a sample of {sample:,} rows, and its training's figures cover only those. All rows vote."
    )
    ON_COMPONENTS = (
        "{learner} and its strength work on the leading {kept} principal components of the {count:,} features."
    )
    GRADED_CLASS = "The classes of {column} look like grades on a scale. They can be cut into fewer."
    RARE_CLASS = "The class {name} is rare, and {missed:,} of its {count:,} rows are missed. A cost helps."
    NOT_ALL_EDITS = (
        "Edits were dropped, since the new file lacks their row or column. Their rows in the old one: {rows}."
    )
    CONFLICT = "In row {row}, you set {column} to “{mine}”, and the file has changed it to “{theirs}”. Yours was kept."
    MORE_CONFLICTS = "Other cells that both you and the file have changed: {count:,}."
    # Scores that flatter
    NEAR_COPIES = "{share:.0%} of the rows are near copies of others, and vote for them."
    COPIES_TOGETHER = "Compare keeps copies in one fold, so its figures can be worse, and fairer, than the score."
    REPEATED_SUBJECTS = "Rows that share a {column} may vote for each other. Group by it to test on new ones."
    TESTED_ON_TRAINING = (
        "{count:,} of the tested rows is a training row too."
        " Without it, the errors are {errors:,} of {others:,} ({share:.1%}).",
        "{count:,} of the tested rows are training rows too."
        " Without them, the errors are {errors:,} of {others:,} ({share:.1%}).",
    )
    ALL_TESTED_ON_TRAINING = (
        "The {count:,} tested row is a training row too, so this score says nothing of new rows.",
        "All {count:,} tested rows are training rows too, so this score says nothing of new rows.",
    )
    RELABELLED = (
        "Relabelling rows ({changed:,}) to agree with their neighbors raises the score by itself."
        " On the original labels, {count:,} of {rows:,} is wrong ({share:.1%}).",
        "Relabelling rows ({changed:,}) to agree with their neighbors raises the score by itself."
        " On the original labels, {count:,} of {rows:,} are wrong ({share:.1%}).",
    )
    LEFT_OUT_ROWS = (
        "Rows that you left out ({count:,}) are not tested. If they were the hard ones, this score flatters."
    )
    HAS_SEEN_ROWS = "This score is optimistic: with leave-one-out, {learner} has seen every row that it is tested on."
    PICKED_SETTINGS = "This score is optimistic: Compare picked these settings on the same rows."
    PICKED_K = "This score is optimistic: k was picked by looking at the tested rows."
    PICKED_COST = "This score is optimistic: the cost was picked by looking at the tested rows."
    PICKED_FEATURES = "This score is optimistic: features were dropped by looking at the tested rows."
