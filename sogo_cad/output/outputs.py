"""The files of each part, made in memory so that nothing is written until all are checked."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from sogo_cad.geometry import Cache, Mesh
from sogo_cad.maker import Maker, exact_model
from sogo_cad.output import inputs, layout, ring_tokens, scenes
from sogo_cad.output.card import token_pictures
from sogo_cad.output.manifest import Output, sha256
from sogo_cad.output.part_files import step, stl
from sogo_cad.output.pictures import Painter, Picture
from sogo_cad.parts.part import Part, TokenRecipe
from sogo_cad.plates import Plate, lay_out, pose
from sogo_cad.sheets import Sheets
from sogo_cad.slicers import SLICERS
from sogo_cad.slicers.config import Config
from sogo_cad.slicers.projects import tower_rules
from sogo_cad.slicers.threemf import own_name, plate_files
from sogo_cad.slicers.whole_set import plate_as_project

# The pictures' sizes. A plate's is both in the guide and in its 3MF files.
PLATE, TOKEN, CASE, BOTH_SIDES, PREVIEW = (
    (300, 300),
    (400, 400),
    (720, 600),
    (900, 500),
    (1200, 675),
)


class Outputs:
    def __init__(
        self, maker: Maker, formats: Collection[str], painter: Painter, project: Config | None
    ) -> None:
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.plates: list[Plate] = []
        self._maker, self._formats, self._painter = maker, formats, painter
        self._project = project if project and project.is_complete else None
        self._towers = tower_rules(maker.design.printer)
        self._bodies: set[str] = set()
        # Written in `finish`, so that no part waits for its picture.
        self._writers: list[tuple[str, Callable[[], Iterable[Output]]]] = []

    @property
    def subjects(self) -> set[str]:
        return {subject for subject, _ in self._writers}

    def add_rules(self) -> None:
        maker = self._maker
        sheets = Sheets(maker.design, maker.cache)  # refuses a text before any token is made
        maker.choose_shapes()

        def write() -> Iterable[Output]:
            for name, pdf in sheets.pdfs(token_pictures(maker.design, maker.cache)).items():
                yield Output(name, inputs.RULES, pdf)

        self._writers.append((inputs.RULES, write))

    def add_parts(self, parts: Sequence[Part]) -> None:
        for part in parts:
            if part.name not in self._bodies:
                self._bodies.add(part.name)
                self._add_body(part, _plates_of(part, parts))
        for plate in lay_out(self._maker, parts, towers=self._towers):
            self.warnings += plate.warnings
            self.plates.append(plate)
            listed, picture = str(plate.parts[0].plate), self._picture_of(plate)
            subject = inputs.plate(listed)
            self._add_plate(plate, subject, picture)
            if not _is_one_token(plate):
                self._add(f"pictures/plate-{plate.name}.png", subject, picture.result, (listed,))

    def add_ring_parts(self) -> None:
        maker = self._maker
        if maker.design.is_calibrated:
            self.notes.append("This set is calibrated, so it needs no parts for other rings.")
            return
        for row in ring_tokens.ring_table(maker):
            folder = layout.ring_folder(row.mark)
            for plate in row.plates:
                self._add_plate(plate, inputs.RINGS, None, row.mark)
            for part in {part.name: part for part in row.parts}.values():
                if "stl" in self._formats:
                    name, plates = f"{folder}/{part.name}.stl", _plates_of(part, row.parts)
                    write = partial(stl, row.maker.make(part).mesh)
                    self._add(name, inputs.RINGS, write, plates, row.mark)
            if row.failing:
                text = f"By simulation, the set with these parts fails {', '.join(row.failing)}.\n"
                text += "Tune the printer's flow and repeat the test print, for a tighter ring.\n"
                self._add(f"{folder}/{layout.WARNING}", inputs.RINGS, text.encode, ring=row.mark)

    def add_picture_of_plates(self) -> None:
        design = self._maker.design
        if plates := [plate for plate in self.plates if plate.parts[0].purpose == "set"]:
            scene = scenes.on_beds(plates, design.printer.print_bed)
            picture = self._painter.paint(self._with_accents(scene), PREVIEW)
            self._add(layout.PLATES, inputs.DESIGN, picture.result)

    def add_preview(self) -> None:
        maker = self._maker
        tokens = [token.mesh for token in maker.tokens]
        scene = scenes.whole_set(maker.design, maker.assembled_board(), maker.mesh("case"), tokens)
        picture = self._painter.paint(self._with_accents(scene), PREVIEW)
        self._add(layout.PREVIEW, inputs.PREVIEW, picture.result)

    def _with_accents(self, scene: list[scenes.Group]) -> list[scenes.Group]:
        """With each part that has a second colour in both. A swap of spools goes first."""
        maker, groups = self._maker, []
        made = (p for p in maker.parts if p.purpose == "set" and maker.has_made(p.group))
        parts = {maker.make(part).mesh: part for part in made}
        for group in scene:
            pieces, part = [(group.mesh, group.color)], parts.get(group.mesh)
            if part and part.swap:
                pieces = part.swap.split(group.mesh)
            elif part and (accent := maker.make(part).accent):
                pieces = [(accent.main, group.color), (accent.mesh, accent.color)]
            groups += [replace(group, mesh=mesh, color=color) for mesh, color in pieces]
        return groups

    def finish(self, before_rules: Callable[[], None]) -> list[Output]:
        """The rules come last, since another process may still be setting them."""
        for plate in self.plates:
            for item in plate.items:
                item.mesh.free_solid()
        rules = [write for subject, write in self._writers if subject == inputs.RULES]
        files = [file for _, write in self._writers if write not in rules for file in write()]
        before_rules()
        return [*(file for write in rules for file in write()), *files]

    def _add(
        self,
        name: str,
        subject: str,
        write: Callable[[], bytes | None],
        plates: tuple[str, ...] = (),
        ring: str = "",
    ) -> None:
        def outputs() -> Iterable[Output]:
            if data := write():
                yield Output(name, subject, data, plates=plates, ring=ring)

        self._writers.append((subject, outputs))

    def _add_body(self, part: Part, plates: tuple[str, ...]) -> None:
        made, subject = self._maker.make(part), inputs.body(part)
        self.notes += made.notes
        self.warnings += made.warnings
        if picture := self._close_up(part):
            self._add(f"{part.name}.png", inputs.picture(part), picture.result)
        if "stl" in self._formats:
            self._add(layout.part_file(part, ".stl"), subject, partial(stl, made.mesh), plates)
        # A part without a plate is for other CAD tools, so STEP stands in for its 3MF.
        if "step" in self._formats or ("3mf" in self._formats and not part.plate):
            # The mesh follows from all of the model's inputs, so it can stand for them.
            cache, key = self._maker.cache, ("step", part.name, made.mesh.digest)
            if data := cache.data(key, partial(_step, part, made.mesh, cache)):
                self._add(layout.part_file(part, ".step"), subject, lambda: data, plates)
            else:
                self.notes.append(
                    f"There is no {part.name}.step, because that token exists only as a mesh."
                )

    def _close_up(self, part: Part) -> Picture | None:
        """Of a part that is the user's own, since its plate's picture may hide just that."""
        design, mesh = self._maker.design, self._maker.make(part).mesh
        if isinstance(part.recipe, TokenRecipe):
            return self._portrait(part)
        if part.recipe.edit:
            scene = scenes.from_both_sides(mesh, part.color)
            return self._painter.paint(self._with_accents(scene), BOTH_SIDES)
        if part.name == "case" and (design.case.text or design.case.logo or part.swap):
            closed = scenes.Group(
                mesh, part.color, [pose(0, 0, 0, 180) @ scenes.closed_case_pose(design)]
            )
            return self._painter.paint(self._with_accents([closed]), CASE)
        return None

    def _portrait(self, part: Part) -> Picture:
        made = self._maker.make(part)
        accent = (made.accent.main, made.accent.mesh, made.accent.color) if made.accent else None
        return self._painter.paint(scenes.portrait(made.mesh, part.color, accent), TOKEN)

    def _picture_of(self, plate: Plate) -> Picture:
        if _is_one_token(plate):
            return self._portrait(plate.parts[0])
        return self._painter.paint(self._with_accents(scenes.on_bed(plate)), PLATE)

    def _add_plate(
        self, plate: Plate, subject: str, picture: Picture | None, ring: str = ""
    ) -> None:
        def write() -> Iterable[Output]:
            folder = f"{layout.ring_folder(ring)}/" if ring else ""
            plates = (str(plate.parts[0].plate),)
            slicers = {own_name(plate, slicer): slicer for slicer in SLICERS}
            slicers[f"{plate.name}.3mf"] = ""
            files = _cached_files(plate, picture, self._maker.cache)
            if self._project:
                files |= plate_as_project(
                    self._project, plate, picture.result() if picture else None
                )
            for name, data in files.items():
                yield Output(
                    folder + name, subject, data, plates=plates, slicer=slicers[name], ring=ring
                )

        if "3mf" in self._formats:
            self._writers.append((subject, write))


def _cached_files(plate: Plate, picture: Picture | None, cache: Cache) -> dict[str, bytes]:
    thumbnail = picture.result() if picture else None
    key = ("plate files", plate.name, plate.items, plate.tower, thumbnail and sha256(thumbnail))
    if names := cache.get(key):
        stored = {name: cache.get((key, name)) or b"" for name in json.loads(names)}
        if all(stored.values()):
            return stored
    files = plate_files(plate, thumbnail)
    for name, data in files.items():
        cache.put((key, name), data)
    cache.put(key, json.dumps(list(files)).encode())
    return files


def _is_one_token(plate: Plate) -> bool:
    return plate.parts[0].group == "tokens" and plate.parts[0].purpose == "spare"


def _plates_of(part: Part, parts: Iterable[Part]) -> tuple[str, ...]:
    return tuple(other.plate for other in parts if other.name == part.name and other.plate)


def _step(part: Part, mesh: Mesh, cache: Cache) -> bytes:
    body = exact_model(part, cache)
    if body is None:
        return b""
    return step(part.name, body, mesh)
