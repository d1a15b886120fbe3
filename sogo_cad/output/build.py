"""`build`: make every file in memory, check it, and only then put it in its folder."""

import io
import os
import tempfile
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from sogo_cad import preflight, simulation
from sogo_cad.design import Design, paths
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker
from sogo_cad.output import inputs, layout, manifest, notes, ring_tokens
from sogo_cad.output.costs import Estimate, plate_costs
from sogo_cad.output.delivery import Delivery, Destination
from sogo_cad.output.earlier import Replaced
from sogo_cad.output.folder import refuse_unless_folder, reserved
from sogo_cad.output.manifest import Output
from sogo_cad.output.outputs import Outputs
from sogo_cad.output.pictures import NO_OPENGL, Painter
from sogo_cad.output.second_core import SecondCore
from sogo_cad.parameters.values import read_words
from sogo_cad.parts.catalog import catalog, groups
from sogo_cad.plates import with_brim
from sogo_cad.problems import BuildError, InputError
from sogo_cad.slicers.projects import read_project
from sogo_cad.slicers.whole_set import SET_NAME, whole_set
from sogo_cad.tolerance import Report

RULES, GUIDE = "rules", "guide"  # for --only, beside the catalog's groups
FORMATS = ("stl", "3mf", "step")
USUAL_FORMATS = ("stl", "3mf")
ALWAYS_BUILT = {"coupon", RULES, GUIDE}  # the coupon finds out what a printer needs

Progress = Callable[[str], None]


@dataclass(frozen=True)
class BuildResult:
    folder: Path
    files: tuple[Path, ...]  # written now
    removed: tuple[Path, ...]  # files of the design before
    notes: tuple[str, ...]  # what was done to remixed models
    warnings: tuple[str, ...]
    report: Report  # the simulator's
    estimate: Estimate
    replaced: Replaced | None  # the design that the folder held before, if it was another


@dataclass(frozen=True)
class _Order:
    """What to make."""

    groups: Collection[str]
    formats: Collection[str]
    allow_code: bool
    force: bool
    partial: bool  # with --only
    is_zip: bool = False

    @property
    def to_publish(self) -> bool:
        """With a picture of the plates and a description."""
        return self.is_zip and not self.partial


def build(
    design: Design | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    only: Iterable[str] = (),
    formats: Iterable[str] = USUAL_FORMATS,
    cache: bool = True,
    allow_code: bool = False,
    force: bool = False,
    progress: Progress = lambda step: None,
) -> BuildResult:
    """Write the set into `out`; without it, into exports/ and rules_pdf/.

    `only` names parts, and `allow_code` lets the design name Python files. Raises InputError for a
    design that cannot be built, and BuildError if a part fails its check or, without `force`, if
    under half of the printed sets would work. Then no file has changed.
    """
    design = design or Design()
    chosen = _read_groups(only, design)
    wanted = chosen or _usual_groups(design)
    order = _Order(wanted, _read_formats(formats), allow_code, force, partial=bool(chosen))
    usual = Destination(manifest.USUAL_FOLDER, manifest.USUAL_RULES_FOLDER)
    to = usual if out is None else Destination(Path(out), Path(out))
    with _cache(cache) as store:
        return _build(design, order, to, store, progress)


def pack(
    design: Design,
    *,
    only: Iterable[str] = (),
    formats: Iterable[str] = USUAL_FORMATS,
    cache: bool = True,
    allow_code: bool = False,
    force: bool = False,
    progress: Progress = lambda step: None,
) -> bytes:
    """A zip of what `build` writes, to give away or publish."""
    chosen = _read_groups(only, design)
    wanted = chosen or {*_usual_groups(design), ring_tokens.GROUP, "pole"}
    order = _Order(wanted, _read_formats(formats), allow_code, force, bool(chosen), is_zip=True)
    with tempfile.TemporaryDirectory() as name, _cache(cache) as store:
        to = Destination(Path(name), Path(name))
        _build(design, order, to, store, progress)
        return _zipped(to.folder)


def _zipped(folder: Path) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            # Undated, so that one design gives one zip.
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, 3)
    return data.getvalue()


@contextmanager
def _cache(usual: bool) -> Iterator[Cache]:
    """Without the usual cache, one that lasts for this build alone."""
    if usual:
        yield Cache.usual()
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield Cache(Path(folder))


def _read_groups(only: Iterable[str], design: Design) -> set[str]:
    return read_words("--only", only, (*groups(design), ring_tokens.GROUP, RULES, GUIDE))


def _usual_groups(design: Design) -> set[str]:
    return {RULES, *(part.group for part in catalog(design) if not part.optional)}


def _read_formats(formats: Iterable[str]) -> set[str]:
    if not (chosen := read_words("--format", formats, FORMATS)):
        raise InputError("--format names no format. Use --format stl,3mf.")
    return chosen


def _build(
    design: Design, order: _Order, to: Destination, cache: Cache, progress: Progress
) -> BuildResult:
    design, warnings = preflight.resolved(design, order.allow_code)
    preflight.refuse_too_large(design, order.groups)
    project = read_project(Path(design.printer.project)) if design.printer.project else None
    for folder in (to.folder, to.rules_folder):
        refuse_unless_folder(folder)
    held = manifest.read(to.folder / manifest.FILE_NAME)  # refuses a foreign one before the work

    maker = Maker(design, cache, progress)
    with Painter(cache) as painter:
        drawn = ("drawn", inputs.digests(design)[inputs.PREVIEW], sorted(order.groups))
        if set(order.groups) - {RULES, GUIDE} and not cache.has(drawn):
            painter.warm_up()  # on another core, while the kernel loads
        # With the board the case is made too, to try the one on the other.
        with SecondCore(maker, RULES in order.groups, "board" in order.groups) as second_core:
            outputs = Outputs(maker, order.formats, painter, project.config if project else None)
            _make(maker, order, outputs, second_core, progress)
            design = maker.design
            if order.partial and held.entries:
                _renew_cards_and_preview(outputs, Delivery(design, to, cache).outdated)
            costs = plate_costs(outputs.plates, design, cache)
            files = outputs.finish(before_rules=second_core.wait_for_paperwork)
        report = simulation.report_on(maker)
        cache.put(drawn, b"")
    if report.is_hopeless and not order.force and not set(order.groups) <= ALWAYS_BUILT:
        advice = "Nothing was written. To build it all the same, add --force."
        raise BuildError(report.problem.replaced(terminal=advice))
    cautions = [*outputs.warnings, *preflight.look_alike(design)]
    if project:
        cautions += project.warnings
        if "3mf" in order.formats and not order.partial:
            data, about_set = whole_set(project, design, outputs.plates)
            cautions += about_set
            if data:
                files.append(Output(SET_NAME, inputs.DESIGN, data))

    with reserved(lambda: progress("Waiting for another build to write its files")):
        delivery = Delivery(design, to, cache, whole=not order.partial)
        copies, estimate = delivery.sources, Estimate(design, costs, delivery.earlier_costs)
        files = layout.in_zip(design, files) if order.is_zip else files + delivery.moved(files)
        facts = notes.Facts(
            design=copies.moved(design).with_paths(lambda name: paths.relative(name, to.folder)),
            files=delivery.contents(files),
            estimate=estimate,
            bodies=[token.body for token in maker.tokens if token.body],
            report=report,
            verdict=copies.without_paths(report.verdict, to.folder),
            warnings=[copies.without_paths(caution, to.folder) for caution in cautions],
            has_supports=any(s.supports for s in design.tokens.shapes)
            and any(token.support_blocker for token in maker.tokens),
            brims=_token_brims(maker),
            is_zip=order.is_zip,
        )
        files += notes.pages(facts, order.to_publish)
        if order.is_zip or GUIDE in order.groups:
            files += notes.typeset_pages(facts, files, to.folder)
        done = delivery.write(files, estimate.to_data())

    warnings += [*cautions, *report.warnings(), *done.warnings]
    if painter.failed:
        warnings.append(NO_OPENGL)
    return BuildResult(
        to.folder,
        tuple(done.written),
        tuple(done.removed),
        tuple(outputs.notes),
        tuple(warnings),
        report,
        estimate,
        done.replaced,
    )


def _token_brims(maker: Maker) -> dict[str, float]:
    tokens = (with_brim(p, maker.make(p).mesh) for p in maker.parts if p.group == "tokens")
    return {str(part.plate): part.brim for part in tokens if part.brim}


def _renew_cards_and_preview(outputs: Outputs, outdated: set[str]) -> None:
    """They show the parts, so --only would otherwise take them away with the old ones."""
    outdated -= outputs.subjects
    with suppress(InputError):  # they were not asked for, so they must not stop the build
        if inputs.RULES in outdated:
            outputs.add_rules()
        if inputs.PREVIEW in outdated and not outdated & {"body board", "body case"}:
            outputs.add_preview()


def _make(
    maker: Maker, order: _Order, outputs: Outputs, second_core: SecondCore, progress: Progress
) -> None:
    """What a user's text or model may have refused comes first."""
    wanted = order.groups
    if RULES in wanted:
        progress("Making the rules")
        outputs.add_rules()
    maker.choose_shapes()
    # The coupon is made while the preview is drawn.
    turn = {"tokens": 0, "case": 2, "coupon": 3}
    parts = [part for part in maker.parts if part.group in wanted]
    parts.sort(key=lambda part: turn.get(part.group, 1))
    for group, members in groupby(parts, lambda part: part.group):
        progress(f"Making the {group}")
        if group == "case":
            second_core.wait_for_case()
        outputs.add_parts(list(members))
        if group == "tokens":
            second_core.tokens_are_made()
        if group == "case" and {"board", "tokens"} <= set(wanted):
            outputs.add_preview()
    second_core.wait_for_case()
    if "board" in wanted or "case" in wanted:
        maker.check_closed_set()
    if ring_tokens.GROUP in wanted:
        progress("Making the parts for each ring of the coupon")
        outputs.add_ring_parts()
    if order.to_publish:
        outputs.add_picture_of_plates()
