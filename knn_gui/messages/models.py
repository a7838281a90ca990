"""What there is to say about learners, costs, groups and scores."""

from enum import unique

from knn_gui.messages.wording import Wording


@unique
class ModelCode(Wording):
    BAD_CUTS = "Cuts must be different numbers, such as 5,7."
    ONE_SIDED_CUT = "Every number in {column} is on one side of the cuts. Move a cut to between {low:g} and {high:g}."
    NO_CLASS_NAMED = "There is no class named {name}. The classes are: {names}."
    GROUP_IS_CLASS = "{column} cannot be both the class and the group."
