"""Putting a build's files in their folder, which then holds that design and no other."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sogo_cad.design import Design
from sogo_cad.design import file as design_file
from sogo_cad.geometry import Cache
from sogo_cad.output import changes, earlier, inputs, layout, manifest, record, sources
from sogo_cad.output.costs import PlateCost, costs_in
from sogo_cad.output.earlier import Replaced
from sogo_cad.output.folder import leftovers, write_files
from sogo_cad.output.manifest import Entry, Output, purpose
from sogo_cad.problems import InputError

GCODE = "gcode"  # where `slice` writes, in the usual folder


@dataclass(frozen=True)
class Destination:
    folder: Path
    rules_folder: Path


@dataclass(frozen=True)
class Delivered:
    written: list[Path]
    removed: list[Path]
    warnings: list[str]
    replaced: Replaced | None


class Delivery:
    """Make and use it within `reserved`, since it goes by what the folders hold.

    In the folder of an earlier release or an unpacked zip, a new file replaces the one of its
    name wherever that lies. A `whole` build also moves the others to their places.
    """

    def __init__(self, design: Design, to: Destination, cache: Cache, whole: bool = False) -> None:
        self._design, self._to, self._whole = design, to, whole
        self._manifest = manifest.read(to.folder / manifest.FILE_NAME)
        self._ours = {entry.path: entry for entry in self._unchanged_entries()}
        self._old: Design | None = None
        self._changed_plates: list[str] = []
        before: dict[str, str] = {}
        with tempfile.TemporaryDirectory() as scratch:
            new = _stored(design, Path(scratch, "new"), cache)
            self._digests = inputs.digests(new)
            # Both are worked out now, since another release would have written other digests.
            with suppress(InputError):
                self._old = Design.load(to.folder / manifest.FILE_NAME)
                old = _stored(self._old, Path(scratch, "old"), cache)
                before, self._changed_plates = inputs.digests(old), changes.changed_plates(old, new)
        self._same = {s for s, digest in before.items() if self._digests.get(s) == digest}
        self.sources = sources.gather(design, to.folder, cache, self._may_strip)

    @property
    def outdated(self) -> set[str]:
        """The subjects of the folder's files that this design would make differently."""
        return {entry.subject for entry in self._ours.values() if not self._stays(entry)}

    @property
    def earlier_costs(self) -> list[PlateCost]:
        costs = costs_in(self._manifest.plates)
        return [cost for cost in costs if inputs.cost(cost.plate) in self._same]

    def moved(self, outputs: list[Output]) -> list[Output]:
        """The folder's files that still hold and are not made anew, but lie in the wrong place."""
        made, folder = {output.name for output in outputs}, self._to.folder
        return [
            Output(e.name, e.subject, (folder / e.path).read_bytes(), **purpose(e))
            for e in self._ours.values()
            if self._stays(e) and self._must_move(e) and e.name not in made
            if e.name and manifest.is_inside(e.name) and e.subject != inputs.TYPESET
        ]

    def contents(self, outputs: list[Output]) -> list[Entry]:
        """The files that the folder will hold."""
        made = {output.name: output.sha256 for output in outputs if output.name}
        ours = self._ours.values()
        same_guide = any(e.name == layout.GUIDE and e.sha256 == made.get(e.name) for e in ours)
        in_use = {self._name(path) for path in self.sources.in_place}
        entries = {
            e.path: replace(e, inputs=self._digests[e.subject])
            for e in ours
            if e.path in in_use
            or (self._stays(e) and not self._must_move(e) and e.name not in made)
            if same_guide or e.subject != inputs.TYPESET
        }
        for new in outputs:
            path, digest = self._name(self._path(new)), self._digests[new.subject]
            entries[path] = Entry(path, new.sha256, new.subject, digest, new.name, **purpose(new))
        return sorted(entries.values(), key=lambda entry: entry.path)

    def write(self, outputs: list[Output], estimate: dict[str, Any]) -> Delivered:
        folder, saved = self._to.folder, self.sources.moved(self._design)
        design_outputs, warnings = self._design_file(saved)
        made = [*outputs, *design_outputs]
        _refuse_to_replace_sources(self._design, map(self._path, made))
        copies = self.sources.copies.items()
        made[:0] = (Output(self._name(path), inputs.DESIGN, data) for path, data in copies)
        files = {self._path(output): output.data for output in made}
        entries = {entry.path: entry for entry in self.contents(made)}
        files[folder / manifest.FILE_NAME] = manifest.to_bytes(
            saved, folder, entries.values(), estimate
        )
        loose = record.read().loose_files(folder, folder / GCODE, self._to.rules_folder)
        removed = [folder / name for name in self._ours if name not in entries]
        removed += self._misfits(loose, files)
        replaced = self._keep_earlier(entries)
        if replaced and inputs.DESIGN in self._same:  # the same design, with its sources stripped
            warnings.append(
                f"{folder / sources.FOLDER} now holds only what the build uses. The whole files "
                f"are kept in {replaced.kept_as.parent}."
            )
            replaced = None

        def is_ours(path: Path) -> bool:
            if path == folder / manifest.FILE_NAME:
                return not self._manifest.damaged
            return self._name(path) in self._ours or path.resolve() in loose

        warnings += write_files(files, removed, is_ours)
        return Delivered(list(files), removed, warnings, replaced)

    def _may_strip(self, source: Path) -> bool:
        """Not the user's own file, nor one whose checksum their own sogo.toml may hold."""
        design = self._to.folder / design_file.FILE_NAME
        return all(self._name(path) in self._ours for path in (source, design) if path.exists())

    def _stays(self, entry: Entry) -> bool:
        if entry not in self._manifest.entries:  # from a build that was killed
            return entry.inputs == self._digests.get(entry.subject)
        return entry.subject in self._same or entry.inputs == self._digests.get(entry.subject)

    def _unchanged_entries(self) -> list[Entry]:
        folder, entries = self._to.folder, list(self._manifest.entries)
        # A build that was killed has moved some files in already, and left its manifest hidden.
        for path in leftovers(folder):
            if path.name.startswith(f".{manifest.FILE_NAME}."):
                with suppress(InputError):
                    entries += manifest.read(path).entries
        cards = [self._name(path) for path in self._to.rules_folder.glob("rules-*.pdf")]
        inside = (e for e in reversed(entries) if manifest.is_inside(e.path) or e.path in cards)
        return [entry for entry in inside if manifest.checksum(folder / entry.path) == entry.sha256]

    def _misfits(self, loose: dict[Path, record.Written], files: dict[Path, bytes]) -> list[Path]:
        """Cards from `rules` and G-code from `slice` that are not for this design's parts."""
        fit, written = changes.fit_of(self._design), {path.resolve() for path in files}
        return [
            Path(os.path.relpath(path))
            for path, entry in loose.items()
            if entry.fit and path not in written
            if entry.fit != fit or (path.suffix == ".gcode" and self._changed_plates)
        ]

    def _keep_earlier(self, entries: dict[str, Entry]) -> Replaced | None:
        folder = self._to.folder
        copies = [e for e in self._ours.values() if e.path.startswith(f"{sources.FOLDER}/")]
        all_stay = all(e.path in entries and entries[e.path].sha256 == e.sha256 for e in copies)
        if not self._manifest.entries or (inputs.DESIGN in self._same and all_stay):
            return None
        kept = [folder / entry.path for entry in copies]
        return earlier.keep(self._old, self._design, folder, kept, self._changed_plates)

    def _design_file(self, saved: Design) -> tuple[list[Output], list[str]]:
        """A sogo.toml that the user wrote or edited stays where it is."""
        folder = self._to.folder
        path = folder / design_file.FILE_NAME
        if design_file.FILE_NAME in self._ours or not os.path.lexists(path):
            text = design_file.to_toml(saved.to_data(folder)).encode(errors="replace")
            return [Output(design_file.FILE_NAME, inputs.DESIGN, text)], []
        if not (difference := changes.difference(path, self._design)):
            return [], []
        return [], [
            f"{path} is yours, so it was kept, but it is not what was built: {difference}. "
            f"To build it, use --config {path}; for what was built, --config "
            f"{folder / manifest.FILE_NAME}."
        ]

    def _path(self, output: Output) -> Path:
        return self._folder_for(output.subject) / (output.path or output.name)

    def _must_move(self, entry: Entry) -> bool:
        return self._whole and entry.path != self._name(
            self._folder_for(entry.subject) / entry.name
        )

    def _folder_for(self, subject: str) -> Path:
        return self._to.rules_folder if subject == inputs.RULES else self._to.folder

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self._to.folder)).as_posix()


def _stored(design: Design, folder: Path, cache: Cache) -> Design:
    """As a folder holds it, so that the user's own file and its copy count as one source."""
    copies = sources.gather(design, folder, cache)
    for path, data in copies.copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return copies.moved(design)


def _refuse_to_replace_sources(design: Design, files: Iterable[Path]) -> None:
    named = {path.resolve() for path in design.files}
    for path in files:
        if path.resolve() in named:
            raise InputError(
                f"The build would replace {path}, which the design is made from. Move it first."
            )
