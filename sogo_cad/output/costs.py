"""The estimate of a build: filament and time for each plate, and for the set."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from sogo_cad.design import Design, migrations
from sogo_cad.estimate import Cost, Setup, plate_cost
from sogo_cad.estimate.machines import machine_for
from sogo_cad.geometry import Cache
from sogo_cad.parameters.changers import usual_changer
from sogo_cad.parameters.printer import Printer
from sogo_cad.parts.catalog import catalog
from sogo_cad.plates import Plate, by_plate
from sogo_cad.problems import Problem
from sogo_cad.slicers.projects import read_project


@dataclass(frozen=True)
class PlateCost:
    name: str
    in_set: bool
    grams: float
    seconds: int
    plate: str  # in the catalog; several share one where the bed is small
    purge: float = 0
    changes: int = 0


def setup_of(printer: Printer) -> Setup:
    changer = usual_changer(printer)
    if printer.project:
        changer = read_project(Path(printer.project)).config.changer(changer)
    return Setup(machine_for(printer), printer.nozzle, changer)


def plate_costs(plates: Iterable[Plate], design: Design, cache: Cache) -> list[PlateCost]:
    setup, costs = setup_of(design.printer), []
    for plate in plates:
        cost, part = asdict(plate_cost(plate, setup, cache)), plate.parts[0]
        costs.append(PlateCost(plate.name, part.purpose == "set", plate=str(part.plate), **cost))
    return costs


class Estimate:
    """`earlier` is from the last build's manifest. It fills in what --only did not make."""

    def __init__(
        self, design: Design, costs: Collection[PlateCost], earlier: Collection[PlateCost] = ()
    ) -> None:
        self._design = design
        self._by_plate: dict[str, list[PlateCost]] = {}
        self._in_set = []
        for name, parts in by_plate(catalog(design)).items():
            now, before = ([c for c in some if c.plate == name] for some in (costs, earlier))
            self._by_plate[name] = now or before
            if parts[0].purpose == "set":
                self._in_set.append(name)

    def of(self, *plates: str) -> Cost | None:
        """Of these plates of the catalog. None unless all of them were built."""
        found = [self._by_plate[name] for name in plates]
        if not all(found):
            return None
        costs = [cost for some in found for cost in some]
        grams, purge = round(sum(c.grams for c in costs), 1), round(sum(c.purge for c in costs), 1)
        return Cost(grams, sum(c.seconds for c in costs), purge, sum(c.changes for c in costs))

    @property
    def total(self) -> Cost | None:
        return self.of(*self._in_set)

    @cached_property
    def assumption(self) -> str:
        """A sentence to follow the total."""
        printer, shapes, total = self._design.printer, self._design.tokens.shapes, self.total
        setup = setup_of(printer)
        said = f"That is for a printer like {setup.machine.example}"
        if printer.name == "generic":
            said += f" (<printer.speed> is {printer.speed_class})"
        if setup.changer and total and total.changes:
            said += f" with {setup.changer.name}"
        if not setup.changer and any(shape.accent for shape in shapes):
            said += ", with tokens in one colour"
        if total and total.purge >= 1:
            said += f", and includes {total.purge:.0f} g of purge"
        supports = " Supports come on top." if any(shape.supports for shape in shapes) else ""
        return Problem(f"{said}.{supports}", ["printer.speed"])

    def to_data(self) -> dict[str, Any]:
        plates = [asdict(cost) for some in self._by_plate.values() for cost in some]
        total = asdict(self.total) if self.total else dict.fromkeys(f.name for f in fields(Cost))
        return {**total, "assumes": self.assumption, "plates": plates}


def costs_in(plates: Any) -> list[PlateCost]:
    """Read back a manifest's `estimate.plates`. None of them if it has another form."""
    try:
        stored = TypeAdapter(list[dict[str, Any]]).validate_python(plates)
        return TypeAdapter(list[PlateCost]).validate_python([*map(migrations.listed_cost, stored)])
    except ValidationError:
        return []
