"""What one change of colour costs, on each kind of printer.

The volumes and the times to load are those of the stock profiles of Bambu Studio 2.7 and
PrusaSlicer. `moves` and `flow` were set by hand, from one token sliced for each kind.
"""

from dataclasses import dataclass, replace

from sogo_cad.parameters.printer import Printer
from sogo_cad.parameters.towers import usual_rules


@dataclass(frozen=True, kw_only=True)
class Changer:
    name: str
    loading: float  # seconds to unload one filament and load the other, or to switch nozzles
    moves: float  # seconds to cut, wipe and travel
    prime: float  # mm³ that always go into the wipe tower
    purge: float = 0  # mm³ more, to clear a nozzle that both colours pass. Infill can take them
    least_purge: float = 0  # unless the infill takes it all
    flow: float  # mm³/s, on average
    into_any_infill: bool = False  # a project may ask for that on every part
    tower_to_the_top: bool = False  # and for this, as for a timelapse. Else up to the last change


AMS = Changer(
    name="a filament changer", loading=57, moves=18, prime=30, purge=280, least_purge=100, flow=11
)
TWO_NOZZLES = Changer(name="two nozzles", loading=5.6, moves=7, prime=40, flow=11)
MMU2 = Changer(name="a filament changer", loading=27, moves=26, prime=28, purge=125, flow=5)
MMU3 = Changer(name="a filament changer", loading=19, moves=20, prime=65, purge=50, flow=11)
TOOL_CHANGER = Changer(name="a tool changer", loading=0, moves=8, prime=25, flow=11)

_BY_PRINTER = {
    # These count the 42 mm³ with which they test the new filament as a part of the purge.
    "bambu-a1": replace(AMS, loading=54, purge=238),
    "bambu-a1-mini": replace(AMS, loading=62, purge=238),
    "bambu-a2l": replace(AMS, loading=23, purge=238, moves=44, flow=21),
    # The newer printers purge at the filament's full flow.
    "bambu-p2s": replace(AMS, moves=14, flow=21),
    "bambu-h2s": replace(AMS, moves=14, flow=21),
    "bambu-h2d": TWO_NOZZLES,
    "bambu-h2c": TWO_NOZZLES,
    "prusa-mk3s": MMU2,
    "prusa-xl": TOOL_CHANGER,
    "snapmaker-u1": TOOL_CHANGER,
}


def usual_changer(printer: Printer) -> Changer | None:
    """None if none is made for this printer. Most makers' changers work like Bambu Lab's AMS."""
    if not usual_rules(printer):
        return None
    return _BY_PRINTER.get(printer.name, MMU3 if printer.name.startswith("prusa") else AMS)
