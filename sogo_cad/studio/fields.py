"""The form's fields, made from the parameters' declaration.

A new parameter gets a field under "More settings" with no change here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from sogo_cad.calibration import blank_rows
from sogo_cad.design import Design, paths
from sogo_cad.parameters.beds import NAMED_PRINTERS
from sogo_cad.parameters.declaration import Kind, Parameter
from sogo_cad.parts.coupon import record
from sogo_cad.parts.sections import PARAMETERS, SHAPE_PARAMETERS
from sogo_cad.sheets import known_languages

PLAYERS = ("player1", "player2")
COLORS, MATERIALS = "tokens.colors", "tokens.materials"
RING, SHEET = "coupon.ring", "coupon.sheet"
_ROWS = {name: how for name, _, how in blank_rows(Design().dimensions.coupon)}
READINGS = {name: f"coupon.{name.replace(' ', '_')}" for name in _ROWS}
ANSWERS = (RING, *READINGS.values(), SHEET)
# The keys that shape a coupon. The others of TESTED say what printed it.
COUPON_SIZES = tuple(key for key in record.TESTED if not key.startswith("printer."))
COUPON, FROM_PROJECT = "coupon", "project"
# What the page's document holds besides its fields, so that Undo and all else treat it alike.
FACTS: dict[str, Any] = {
    record.KEY: {},  # as in sogo.toml
    # `printed`: the sizes of the one that was downloaded. `applied`: the answers that the fields
    # have the fit for, with the `findings` and `warnings` about them.
    COUPON: {},
    FROM_PROJECT: {},  # the nozzle and the layers that a project gave, which go with its printer
    **{f"{player}.look": [] for player in PLAYERS},  # the settings that a look made, not the user
    **{f"{player}.shapes": {} for player in PLAYERS},  # the settings of shapes that it had before
}
# Where the page shows each field. The others are under "More settings", by their section.
PLACES = {
    "board": (
        *("board.size", "thread.pitch", "board.pole_spacing", "thread.clearance"),
        *("board.poles", "board.infill", "board.pole_infill", "board.color", "board.accent"),
    ),
    "case": ("case.text", "case.font", "case.logo", "case.accent", "case.color", "case.style"),
    "card": ("rules.title", "rules.owner", "rules.font", "rules.languages", "rules.papers"),
    "printer": ("printer.name", "printer.material", "printer.project"),
}
LANGUAGE_NAMES = {
    **{"de": "Deutsch", "en": "English", "es": "Español", "fr": "Français"},
    **{"it": "Italiano", "nl": "Nederlands", "pl": "Polski", "pt": "Português"},
}


@dataclass(frozen=True)
class Field:
    key: str  # of sogo.toml, or a player's, such as "player1.scale"
    label: str
    kind: Kind | Literal["shape", "ring"]
    place: str
    help: str = ""
    unit: str = ""
    limits: tuple[float, float] | None = None
    step: float = 0
    whole: bool = False
    optional: bool = False  # empty leaves the key unset
    choices: tuple[tuple[str, str], ...] = ()  # each value with its name

    @property
    def title(self) -> str:
        """Unlike the label, it tells the two players' fields apart."""
        owner = self.key.partition(".")[0]
        return f"Player {owner[-1]}: {self.label}" if owner in PLAYERS else self.label


def _choice_name(key: str, value: str) -> str:
    if key == "printer.name" and NAMED_PRINTERS[value].models:
        return next((model for model in NAMED_PRINTERS[value].models if " " in model), value)
    if key == paths.LANGUAGES:
        return LANGUAGE_NAMES.get(value, value)
    is_short_form = key in ("printer.material", MATERIALS, "tokens.shapes.up")
    return value.upper() if is_short_form else value.capitalize()


def _field(key: str, parameter: Parameter, place: str) -> Field:
    return Field(
        key=key,
        label=parameter.label,
        kind=parameter.kind,
        place=place,
        help=parameter.help.replace("Unset:", "Automatic:"),  # as an empty field reads
        unit=parameter.unit,
        limits=parameter.limits,
        step=parameter.step,
        whole=parameter.whole,
        optional=parameter.default is None,
        choices=tuple((value, _choice_name(key, value)) for value in parameter.choices),
    )


def _player_fields(player: str) -> Iterator[Field]:
    yield Field(f"{player}.source", "Shape", "shape", f"{player}-shape")
    about_text = "A few characters. Drop a .ttf or .otf file here for another font"
    yield Field(f"{player}.text", "Text", "text", f"{player}-shape", about_text)
    yield Field(f"{player}.color", "Colour", "color", player)
    for key, parameter in SHAPE_PARAMETERS.items():
        name = key.rpartition(".")[2]
        if name != "source":
            place = player if name == "accent" else f"{player}-more"
            yield replace(_field(key, parameter, place), key=f"{player}.{name}")
    material = _field(MATERIALS, PARAMETERS[MATERIALS], f"{player}-more")
    yield replace(material, key=f"{player}.material")


def _answer_fields() -> Iterator[Field]:
    about_ring = (
        "Click the number on the tightest ring that spins down by itself. A second click takes it "
        "back. If none spins, raise “Clearance” by 0.25 mm and print a new coupon"
    )
    yield Field(RING, "Tightest ring that spins", "ring", "ring", about_ring, "mm", optional=True)
    for name, key in READINGS.items():
        yield Field(key, name.capitalize(), "words", "readings", _ROWS[name], "mm")
    about_sheet = "The design's measurement sheet had more rows than there are boxes here"
    yield Field(SHEET, "Further readings", "switch", "readings", about_sheet)


def _fields() -> Iterator[Field]:
    for player in PLAYERS:
        yield from _player_fields(player)
    places = {key: place for place, keys in PLACES.items() for key in keys}
    for key in dict.fromkeys([*places, *PARAMETERS]):
        if key not in (paths.SHAPES, COLORS, MATERIALS):
            parameter = PARAMETERS[key]
            if key == paths.LANGUAGES:
                about = "There is a rule card in each"
                parameter = replace(parameter, choices=tuple(known_languages()), help=about)
            yield _field(key, parameter, places.get(key, f"more-{key.partition('.')[0]}"))
    yield from _answer_fields()


FIELDS = {field.key: field for field in _fields()}
