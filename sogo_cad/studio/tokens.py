"""A dropped file as a token, a logo or a font, and the ways in which a token could look."""

from pathlib import Path

from sogo_cad.design import Design, TokenDimensions
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.maker import Accent
from sogo_cad.parts.token.entry import TEXT_PREFIX, TokenShape
from sogo_cad.problems import InputError, SogoError
from sogo_cad.readers.doubts import refuse_unclear
from sogo_cad.readers.files import kind_of
from sogo_cad.readers.header import SUFFIXES
from sogo_cad.remix.token import candidates, make_token, resolve
from sogo_cad.remix.tubes import bare_share
from sogo_cad.studio import views
from sogo_cad.studio.fields import PLAYERS
from sogo_cad.studio.files import Files
from sogo_cad.studio.form import Values, design_of, shape_of, shape_values, shown
from sogo_cad.studio.worker import Progress

# The keys in which looks differ. Those of KEPT stay as they are, if the user has set them.
KEPT = ("up", "rotate", "scale")
LOOK = ("fit", "view", *KEPT)
MAX_LOOKS = 4
MAX_BARE = 0.75  # a look that leaves more of the mount's side uncovered is just a tube
FONTS = (".ttf", ".otf", ".ttc")
FONT_TEXTS = {"case.font": ("case.text",), "rules.font": ("rules.title", "rules.owner")}


def _design_or_default(values: Values, files: Files) -> Design:
    """A file can be tried while some other field is wrong."""
    try:
        return design_of(values, files)
    except InputError:
        return Design()


def token_from(
    dropped: list[Path], player: str, values: Values, files: Files, cache: Cache, progress: Progress
) -> Values:
    """The player's fields with that file. Raises InputError unless the token can be made."""
    path = _the_model(dropped)
    changes = _fields_for(path, player, values)
    is_font = path.suffix.lower() in FONTS
    key = "font" if is_font else "source"
    # The file has no id until it is kept, so the other fields are read with a stand-in for it.
    stand_in: Values = {f"{player}.{key}": "" if is_font else "ball"}
    trial = values | changes | stand_in
    shape = shape_of(trial | {f"{player}.accent": ""}, player, files)
    shape = shape.model_copy(update={key: str(path)})
    size = _design_or_default(trial, files).dimensions.token
    shape = resolve(shape, allow_code=False)[0]
    refuse_unclear(shape.path, cache)
    make_token(shape, size, cache, progress)
    return changes | {f"{player}.{key}": files.id_of(files.keep(path, with_buffers=not is_font))}


def _the_model(dropped: list[Path]) -> Path:
    """Several files are a model with its buffers, materials and textures."""
    known = [path for path in dropped if path.suffix.lower() in SUFFIXES]
    models = [path for path in known if SUFFIXES[path.suffix.lower()] != "png"] or known or dropped
    if len(models) > 1:
        raise InputError(f"A token is made from one file, and these are {len(models)}. Drop one.")
    return models[0]


def _fields_for(path: Path, player: str, values: Values) -> Values:
    """A revised file keeps its settings. Those of another model would not suit this one."""
    source, pinned = f"{player}.source", f"{player}.sha256"
    if path.suffix.lower() in FONTS:
        if values[source] != TEXT_PREFIX:
            raise InputError(f"{path.name} is a font. Choose the shape “Text” first.")
        return {pinned: ""}
    if str(values[source]).partition("/")[2].casefold() != path.name.casefold():
        fresh = shape_values(player, TokenShape(source="ball"), str)
        del fresh[f"{player}.accent"]  # a filament, which suits any model
        return fresh
    return {pinned: ""}


def logo_from(dropped: list[Path], files: Files, cache: Cache) -> tuple[Values, tuple[str, ...]]:
    """The logo's field, and notes on what is taken from the picture."""
    from sogo_cad.readers.picture import read_picture
    from sogo_cad.readers.stripping import StrippedFile

    path = dropped[0]
    if len(dropped) > 1 or kind_of(path) not in ("svg", "png"):
        raise InputError("A logo is one picture: an SVG, PNG, JPEG, WebP, HEIC or AVIF file.")
    refuse_unclear(path, cache)
    notes = read_picture(StrippedFile(path, cache)).notes
    return {"case.logo": files.id_of(files.keep(path))}, notes


def font_from(dropped: list[Path], key: str, values: Values, files: Files) -> Values:
    """For one of FONT_TEXTS."""
    from sogo_cad.readers.font import kept_font

    path = dropped[0]
    if len(dropped) > 1 or path.suffix.lower() not in FONTS:
        raise InputError("A font is one TTF, OTF or TTC file.")
    for text in FONT_TEXTS[key]:  # refuses what it cannot read, or what lacks a letter
        kept_font(values[text], path, key, f"<{text}>")
    return {key: files.id_of(files.keep(path))}


def looks(
    design: Design, player: str, by_look: list[str], cache: Cache, progress: Progress
) -> list[dict[str, object]]:
    """The same few, whichever of them is chosen now. The first is what "auto" gives.

    `by_look` are the settings that an earlier look made.
    """
    progress("Looking for other ways to make the token")
    shape, size = design.tokens.shapes[PLAYERS.index(player)], design.dimensions.token
    usual = {name: TokenShape.model_fields[name].default for name in LOOK}
    own = {name: getattr(shape, name) for name in KEPT if name not in by_look}
    own = {name: value for name, value in own.items() if value != usual[name]}
    shape = resolve(shape.model_copy(update=usual | own | {"fit": "auto"}), allow_code=True)[0]
    best, *others = dict.fromkeys(
        look.model_copy(update=own)
        for look in candidates(shape, size, cache, MAX_LOOKS + 1)
        if look.up == own.get("up", look.up) or look.up is None
    )
    found = [best, *(look for look in others if _shows(look, size, cache, progress))][:MAX_LOOKS]
    axes_differ = len({look.up for look in found} - {None}) > 1
    names = [name for name in LOOK if name not in own]
    return [
        {
            "title": _title(look, axes_differ),
            "changes": {f"{player}.{name}": shown(getattr(look, name)) for name in names}
            | {f"{player}.look": names},
        }
        for look in found
    ]


def _shows(look: TokenShape, size: TokenDimensions, cache: Cache, progress: Progress) -> bool:
    if look.fit == "relief":
        return True
    try:
        return bare_share(make_token(look, size, cache, progress).mesh.manifold, size) <= MAX_BARE
    except SogoError:
        return False


def _title(shape: TokenShape, with_axis: bool) -> str:
    axis = f"{shape.up.upper()} up" if with_axis and shape.up else None
    side = shape.view and f"{shape.view} only"
    return ", ".join(word for word in (str(shape.fit).capitalize(), side, axis) if word)


def portrait(design: Design, player: int, cache: Cache, progress: Progress) -> views.View:
    shape = resolve(design.tokens.shapes[player], allow_code=True)[0]
    token = make_token(shape, design.dimensions.token, cache, progress)
    # Bare copies: a mesh that has been used in a boolean cannot go to another process.
    whole, *two = (Mesh(m.vertices, m.faces) for m in (token.mesh, *(token.accent or ())))
    accent = Accent(two[0], two[1], shape.accent) if two and shape.accent else None
    return views.portrait(whole, design.tokens.colors[player], accent)
