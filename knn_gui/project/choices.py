"""What the user chose, in a project: the columns' roles, the settings, the test and the picks.

The names of metrics, options, weights, scalings and encoders are those of the command line.
"""

from knn_gui.data.roles import Roles, Task
from knn_gui.learning.caveats.picks import Pick, Picked
from knn_gui.learning.metrics import all_options
from knn_gui.learning.settings import Settings, Validation
from knn_gui.project.forms import FLAG, NUMBER, TEXT, WHOLE, Arrays, Form, Json, list_of, maybe, one_of, pair, record
from knn_gui.project.tables import KIND

ROLES = record(
    Roles,
    {
        "label": WHOLE,
        "label_guessed": FLAG,
        "group": maybe(WHOLE),
        "group_guessed": FLAG,
        "used": list_of(WHOLE, frozenset),
        "kinds": list_of(KIND),
        "keep_case": FLAG,
        "keep_codes": FLAG,
        "cuts": list_of(NUMBER),
        "merges": list_of(pair(TEXT, TEXT)),
        "grid": maybe(pair(WHOLE, WHOLE)),
        "picture_encoder": maybe(TEXT),
        "text_encoder": TEXT,
        "straighten": FLAG,
        "name": maybe(WHOLE),
        "name_guessed": FLAG,
        "only": list_of(TEXT),
        "task": one_of({"classes": Task.CLASSES, "number": Task.NUMBER, "nothing": Task.NOTHING}),
        "color": maybe(WHOLE),
    },
)
COSTS = list_of(pair(TEXT, NUMBER))
_WITHOUT_OPTIONS = record(
    Settings,
    {
        "k": WHOLE,
        "metric": TEXT,
        "p": NUMBER,
        "weights": TEXT,
        "scaling": TEXT,
        "strength": NUMBER,
        "dims": maybe(WHOLE),
        "sample": maybe(WHOLE),
        "costs": COSTS,
        "balanced": FLAG,
        "adjust": FLAG,
    },
)


def _option_form(name: str) -> Form:
    return WHOLE if all_options()[name].whole else NUMBER


def _write_settings(settings: Settings, arrays: Arrays) -> Json:
    """With every option, so that a new default never changes a saved project."""
    options = {name: _option_form(name).write(settings.option(name), arrays) for name in all_options()}
    return {**_WITHOUT_OPTIONS.write(settings, arrays), "options": options}


def _read_settings(stored: Json, arrays: Arrays) -> Settings:
    options = {name: _option_form(name).read(value, arrays) for name, value in stored["options"].items()}
    settings: Settings = _WITHOUT_OPTIONS.read(stored, arrays)
    return settings.changed(**options)


SETTINGS = Form(_write_settings, _read_settings)
VALIDATION = record(
    Validation, {"kind": TEXT, "folds": WHOLE, "share": NUMBER, "seed": WHOLE, "copies_together": maybe(FLAG)}
)
PICK = record(
    Pick,
    {
        "what": one_of({"settings": Picked.SETTINGS, "k": Picked.K, "cost": Picked.COST, "features": Picked.FEATURES}),
        "settings": SETTINGS,
        "features": list_of(WHOLE),
        "on_second_file": FLAG,
    },
)
