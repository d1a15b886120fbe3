"""What a build uses of the user's files, stored in the output folder so that it rebuilds anywhere.

The folder is meant to be published, so a model, a picture or a font is stored in stripped form.
Letters from the machine's fonts are stored too, and the stored design names them as its font.
Python and language files are the user's own text, and are stored as they are.
"""

import ast
import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, count
from pathlib import Path
from typing import Literal, NamedTuple

from sogo_cad.cache import ByteCache
from sogo_cad.design import Design, paths
from sogo_cad.parts.case.text import case_font
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.problems import InputError
from sogo_cad.readers.companions import linked_files
from sogo_cad.readers.stripping import StrippedFile
from sogo_cad.remix.resolving import font_of
from sogo_cad.sheets.sheet import card_font
from sogo_cad.slicers.projects import STORED_NAME, read_project
from sogo_cad.text import read_text

FOLDER = "sources"

Role = Literal["shape", "font", "found font", "project", "text"]
ROLES: dict[str, Role] = {"case.logo": "shape", paths.PROJECT: "project"}
OTHER_KEYS = [key for key in paths.KEYS if key not in (paths.SHAPES, "case.font", paths.CARD_FONT)]


class Use(NamedTuple):
    """One file is stored once for each use, since each takes something else from it."""

    path: Path
    role: Role
    object: str | None = None
    letters: bytes = b""  # of a font: what its text takes from it


@dataclass(frozen=True)
class Sources:
    places: dict[Use, Path]  # where the folder has each file that the design names
    copies: dict[Path, bytes]  # what must be written for that
    in_place: list[Path]  # those that are in the folder already, and what they need beside them

    def moved(self, design: Design) -> Design:
        """The design that builds the same parts from the folder's files."""
        shapes = [self._moved(shape).to_data() for shape in design.tokens.shapes]
        changes: dict[str, object] = {paths.SHAPES: shapes}
        for key in OTHER_KEYS:
            changes[key] = paths.changed(key, design.value(key), self._mover(key))
        for key, use in _font_uses(design).items():
            changes[key] = use and str(self.places[use])
        return design.changed(changes)

    @cached_property
    def _checksums(self) -> dict[Path, str]:
        return {place: hashlib.sha256(data).hexdigest() for place, data in self.copies.items()}

    def _mover(self, key: str) -> Callable[[str], str]:
        return lambda name: str(self.places[Use(Path(name), ROLES.get(key, "text"))])

    def _moved(self, shape: TokenShape) -> TokenShape:
        if (use := _use_of(shape)) is None:
            return shape.model_copy(update={"font": None}).unpinned() if shape.font else shape
        place = self.places[use]
        changes: dict[str, str | None] = {"font" if use.letters else "source": str(place)}
        if place in self.copies:  # which holds the chosen object and no other
            changes |= {"sha256": self._checksums[place], "object": None}
        return shape.model_copy(update=changes)

    def without_paths(self, text: str, folder: Path) -> str:
        """A message that names the files as the folder does, and not as this machine does."""
        named = (use for use in self.places if use.role != "found font")
        for use in sorted(named, key=lambda use: -len(str(use.path))):
            name = self.places[use].relative_to(folder).as_posix()
            for spelling in dict.fromkeys((str(use.path), use.path.as_posix())):
                text = name.join(part.replace(spelling, name) for part in text.split(name))
        return text


def gather(
    design: Design,
    folder: Path,
    cache: ByteCache,
    may_replace: Callable[[Path], bool] = lambda place: True,
) -> Sources:
    """Each file keeps its name, which may name a token. A second of one name goes into 2/.

    A file in the folder stays in its place. One in sources/ is stripped there if `may_replace`.
    """
    uses = [use for shape in design.tokens.shapes if (use := _use_of(shape))]
    uses += filter(None, _font_uses(design).values())
    for key in OTHER_KEYS:
        uses += [Use(path, ROLES.get(key, "text")) for path in paths.named(key, design.value(key))]
    places: dict[Use, Path] = {}
    copies: dict[Path, bytes] = {}
    in_place: list[Path] = []
    taken: dict[str, Use] = {}  # by each place in lower case, as some file systems compare them

    def take(files: dict[Path, Use], home: Path) -> bool:
        wanted = {str(home / name).casefold(): use for name, use in files.items()}
        if is_free := all(taken.get(place, use) == use for place, use in wanted.items()):
            taken.update(wanted)
        return is_free

    for use in sorted(dict.fromkeys(uses), key=lambda use: not _is_in(use.path, folder)):
        files = _files_for(use)
        homes: Iterator[Path] = (folder / FOLDER / ("" if n == 1 else str(n)) for n in count(1))
        if use.role not in ("project", "found font") and _is_in(use.path, folder):
            place = folder / use.path.resolve().relative_to(folder.resolve())
            if not (use.role != "text" and _is_in(place, folder / FOLDER) and may_replace(place)):
                buffers = linked_files(place) if use.role == "shape" else []
                beside = [*(place.parent / name for name in files), *buffers]
                taken.update(
                    {str(file).casefold(): Use(file.absolute(), "text") for file in beside}
                )
                places[use] = place
                in_place += beside
                continue
            homes = chain([place.parent], homes)
        home = next(home for home in homes if take(files, home))
        places[use] = home / next(iter(files))
        copies |= {home / name: _content(part, cache) for name, part in files.items()}
    return Sources(places, copies, in_place)


def _use_of(shape: TokenShape) -> Use | None:
    if shape.path is None:
        return _font_use("token", shape.font, partial(font_of, shape)) if shape.text else None
    return (
        Use(shape.path, "text") if _is_code(shape.path) else Use(shape.path, "shape", shape.object)
    )


def _font_uses(design: Design) -> dict[str, Use | None]:
    text, name = design.case.text, design.case.font
    for_case = partial(case_font, text, Path(name) if name else None)
    return {
        "case.font": _font_use("case", name, for_case) if text.strip() else None,
        paths.CARD_FONT: _font_use("card", design.rules.font, partial(card_font, design)),
    }


def _font_use(part: str, name: str | None, kept: Callable[[], bytes | None]) -> Use | None:
    """None if the bundled fonts do."""
    if name:
        return Use(Path(name), "font", letters=letters) if (letters := kept()) else None
    with suppress(InputError):  # only a build of that part is refused for a missing letter
        if letters := kept():
            return Use(Path(f"{part}-letters.ttf"), "found font", letters=letters)
    return None


def _files_for(use: Use) -> dict[Path, Use]:
    """The file, and those that a script needs beside it, each by its path from their folder."""
    if use.role != "text":
        return {Path(STORED_NAME if use.role == "project" else use.path.name): use}
    files = [use.path]
    for file in files:  # the list grows as scripts name further scripts
        if _is_code(file):
            files += dict.fromkeys(f for f in _named_in(file, use.path.parent) if f not in files)
    return {file.relative_to(use.path.parent): Use(file.absolute(), "text") for file in files}


def _content(use: Use, cache: ByteCache) -> bytes:
    if use.role == "shape":
        return StrippedFile(use.path, cache, use.object).data
    if use.letters:
        return use.letters
    if use.role == "project":
        return read_project(use.path).to_bytes()
    try:
        return use.path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {use.path}: {error.strerror}.") from None


def _is_code(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def _is_in(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _named_in(script: Path, folder: Path) -> Iterator[Path]:
    """The files in `folder` that a script imports, or whose name it holds as a string."""
    try:
        nodes = list(ast.walk(ast.parse(read_text(script))))
    except (SyntaxError, ValueError, RecursionError):
        return  # running it will say what is wrong
    for node in nodes:
        candidates: list[Path] = []
        if isinstance(node, ast.Import):
            candidates = [f for alias in node.names for f in _module_files(folder, alias.name)]
        elif isinstance(node, ast.ImportFrom):
            home = script.absolute().parents[node.level - 1] if node.level else folder
            modules = (f"{node.module or ''}.{alias.name}" for alias in node.names)
            candidates = [f for module in modules for f in _module_files(home, module)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            candidates = [folder / node.value]
        for file in candidates:
            with suppress(OSError, ValueError):  # most strings are no file's name
                if file.is_file() and _is_in(file, folder):
                    yield folder / file.resolve().relative_to(folder.resolve())


def _module_files(folder: Path, module: str) -> Iterator[Path]:
    for name in filter(None, module.split(".")):
        folder /= name
        yield from (folder.with_name(f"{name}.py"), folder / "__init__.py")
