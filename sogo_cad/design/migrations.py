"""What earlier releases stored, brought up to date as it is read. No other code knows of them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from sogo_cad.design import paths
from sogo_cad.parameters.printer import PROJECT_KEYS
from sogo_cad.parameters.values import read_number
from sogo_cad.parts.coupon.record import TESTED
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.parts.token.entry import names_a_file

STUDIO_FORMAT = 2
_PLAYERS = ("player1", "player2")
_MODELS_ON_Z = (".stl", ".obj", ".ply", ".3mf", ".step", ".stp")

Data = dict[str, Any]

# What format 1 means by a key that is left out, where that is no longer the default.
FORMAT_1: Data = {
    "thread.pitch": 10,
    "thread.diameter": 10,
    "thread.depth": 1.3,
    "board.pole_spacing": 33,
    "tokens.height": 20,
    "tokens.circle": "height",
}
# The studio's fields that its format 1 did not have, with what it meant without them.
_NEW_FIELDS: Data = {
    "tokens.circle": FORMAT_1["tokens.circle"],
    "board.accent": "",
    "case.font": "",
    "rules.font": "",
    "printer.max_layer_height": "",
}


def design(data: Data, folder: Path) -> Data:
    """A `sogo.toml`, or the design in a `manifest.json`, in `folder`. It is not yet checked."""
    data = {"format": 1} | data
    tokens = data.get("tokens")
    if not isinstance(tokens, dict) or "shapes" not in tokens:
        return data
    shapes = tokens["shapes"]
    shapes = [_shape(s, folder) for s in shapes] if type(shapes) is list else _shape(shapes, folder)
    return data | {"tokens": tokens | {"shapes": shapes}}


def with_defaults(data: Data, format: int) -> Data:
    """With the defaults of its format written out. A design keeps its format for this alone."""
    data = dict(data)
    for key, value in FORMAT_1.items() if format == 1 else ():
        section, name = key.split(".")
        if isinstance(table := data.get(section, {}), Mapping):
            data[section] = {name: value, **table}
    return data


def _shape(entry: Any, folder: Path = Path()) -> Any:
    """The first release made every file a solid. It stored a checksum, and had no `fit`."""
    if not isinstance(entry, dict) or not isinstance(source := entry.get("source"), str):
        return entry
    is_later = any(entry.get(key) for key in ("fit", "view", "object"))
    if is_later or not entry.get("sha256") or not names_a_file(source):
        return entry
    up = entry.get("up") or _first_axis(Path(paths.anchored(source, folder)))
    return entry | {"fit": "solid"} | ({"up": up} if up else {})


def _first_axis(path: Path) -> str | None:
    """It took Y as up in a GLB, which it knew by content, and Z in any other model."""
    is_glb = path.suffix.lower() == ".glb"
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                is_glb = file.read(4) == b"glTF"
    return "y" if is_glb else "z" if path.suffix.lower() in _MODELS_ON_Z else None


def studio_start(fields: Data) -> Data:
    """The fields with which the same command started the studio before format 2."""
    fields = dict(fields)
    if fields.get("tokens.circle") == PARAMETERS["tokens.circle"].default:
        for key, value in FORMAT_1.items():
            if PARAMETERS[key].limits and fields[key] == f"{PARAMETERS[key].default:g}":
                fields[key] = str(value)
        fields["tokens.circle"] = FORMAT_1["tokens.circle"]
    del fields["printer.max_layer_height"]  # a project gives it, and did not then
    fields["tokens.infill"] = fields.get("tokens.infill") or "10"  # it was never unset
    # A new field that is set stays, so that work which could not hold it is not opened over it.
    return {key: value for key, value in fields.items() if _NEW_FIELDS.get(key) != value}


def studio_work(state: Data) -> Data:
    """Format 1 kept the coupon's answers and the shapes' settings beside the fields and steps."""
    if state.get("format") != 1:
        return state
    shapes = {source: _shape(entry) for source, entry in state.get("shapes", {}).items()}

    def document(values: Data) -> Data:
        values = _NEW_FIELDS | values
        for player in _PLAYERS:
            own = {k.partition(".")[2]: v for k, v in values.items() if k.startswith(f"{player}.")}
            values |= {f"{player}.{key}": value for key, value in _shape(own).items()}
            values |= {f"{player}.shapes": shapes, f"{player}.look": []}
        given = PROJECT_KEYS if values[paths.PROJECT] else ()
        project = {f"printer.{name}": values[f"printer.{name}"] for name in given}
        return values | {"project": project} | _studio_answers(state, values)

    def steps(stored: list[Data], side: str) -> list[Data]:
        """A step held only what it changed, so each is replayed from the present fields."""
        values, migrated = state["values"], []
        for step in reversed(stored):
            near, far = document(values), document(values := values | step[side])
            differing = {key: value for key, value in far.items() if near[key] != value}
            migrated.append({"label": step["label"], "values": differing})
        return migrated[::-1]

    return {
        "format": STUDIO_FORMAT,
        "name": state["name"],
        "values": document(state["values"]),
        "done": steps(state.get("done", []), "before"),
        "undone": steps(state.get("undone", []), "after"),
    }


def _studio_answers(state: Data, values: Data) -> Data:
    """For the present fields, or those of a step. Format 1 knew only its last adjustment."""
    last = state.get("adjustment") or {"before": {}, "after": {}}
    is_fitted, ends_fitted = (
        "rings" in last and last["after"].items() <= each.items()
        for each in (values, state["values"])
    )
    typed = state.get("readings", {}) | {"ring": (is_fitted and last.get("ring")) or ""}
    if ends_fitted and not is_fitted:  # a step from before the answers
        typed = dict.fromkeys(typed, "")
    answers = {f"coupon.{name.replace(' ', '_')}": text for name, text in typed.items()}
    applied = {key: text for key, text in answers.items() if text.strip()}
    facts: Data = {"calibration": {}, "coupon": {"applied": applied}}
    printed = values | last["before"]
    with suppress(ValueError):  # a field may be half typed
        coupon = {key: _studio_value(key, printed[key]) for key in TESTED if printed[key]}
        if "rings" in last:
            facts["coupon"]["printed"] = coupon
        if is_fitted:
            changes = [
                {"key": key, "after": _studio_value(key, text)}
                | ({"before": _studio_value(key, printed[key])} if printed[key].strip() else {})
                for key, text in last["after"].items()
                if text != printed[key]
            ]
            facts["calibration"] = {"coupon": coupon, "changes": changes}
            if typed["ring"].strip():
                facts["calibration"]["ring"] = read_number(typed["ring"], "mm")
            # The record lacks the readings, so the studio is left to work them in again.
            facts["coupon"]["applied"] = {k: v for k, v in applied.items() if k == "coupon.ring"}
    return answers | facts


def _studio_value(key: str, text: str) -> float | str:
    parameter = PARAMETERS[key]
    if parameter.kind != "number":
        return text
    number = read_number(text, parameter.unit)
    return int(number) if parameter.whole else number


def listed_file(file: Data) -> Data:
    """A file in a manifest. Release 0.1 had one flat folder, and only names to tell files by."""
    if "name" in file:
        return file
    path = PurePosixPath(str(file["path"]))
    stem = path.stem
    known: Data = {"name": path.name, "subject": "design"}
    if path.parts[0] == "sources":
        known["name"] = str(path)
    elif "-clearance-" in stem or path.name in ("plates.png", "DESCRIPTION.md"):
        known["name"] = ""  # a build's folder has no place for these
    elif path.suffix in (".stl", ".step"):
        known |= {"subject": f"body {stem}", "plates": [stem]}
        if stem.startswith("coupon-"):
            known |= {"name": f"coupon/{path.name}", "plates": ["coupon"]}
    elif path.suffix == ".3mf" and stem != "set":
        plate, slicer = re.findall(r"^(.*?)(?:-plate\d+)?(?:-(cura|prusa|bambu))?$", stem)[0]
        known |= {"subject": f"plate {plate}", "plates": [plate], "slicer": slicer}
    elif path.suffix == ".png":
        known["subject"] = "preview" if stem == "preview" else f"picture {stem}"
    elif path.suffix == ".pdf":
        known["subject"] = "rules"
    return file | known | ({"subject": "another design"} if file.get("stale") else {})


def listed_cost(cost: Data) -> Data:
    """A plate in a manifest's estimate. Release 0.1 did not store its name in the catalog."""
    return {"plate": re.sub(r"-plate\d+$", "", str(cost.get("name")))} | cost
