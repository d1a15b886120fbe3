"""What is assumed of a printer and its materials. The sources: docs/evidence/simulator.md."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from sogo_cad.parts.sections import Sections

PART_SPREAD = 0.04
HIGHEST_FRICTION = 0.76  # published for printed PLA


class Normal(NamedTuple):
    mean: float
    spread: float  # the standard deviation, from one printer and spool to the next


# The errors that all prints in one material share, by their keys in [printer].
SHARED = {
    "hole_error": "hole size",
    "outer_error": "outer size",
    "height_error": "height offset",
    "z_scale_error": "Z scale",
    "shrinkage": "shrinkage",
    "elephant_foot": "elephant foot",
    "friction": "friction",
    "thread_error": "thread roughness",
}
LAYERS, PARTS = "layer_height", "part_spread"
ERROR_NAMES = SHARED | {LAYERS: "layer steps", PARTS: "part to part"}


@dataclass(frozen=True)
class Material:
    errors: Mapping[str, Normal]
    modulus: float  # MPa, across layers
    strength: float  # MPa, across layers
    strain_limit: float  # %, for an upright arm that bends again and again


_PLA = {
    "hole_error": Normal(-0.2, 0.1),
    "outer_error": Normal(0.1, 0.05),
    "height_error": Normal(0.0, 0.05),
    "z_scale_error": Normal(0.0, 0.1),
    "shrinkage": Normal(0.2, 0.1),
    "elephant_foot": Normal(0.1, 0.05),
    "friction": Normal(0.38, 0.1),
    "thread_error": Normal(0.0, 0.0),
}
_PETG = _PLA | {"hole_error": Normal(-0.22, 0.1), "shrinkage": Normal(0.4, 0.15)}
_ABS = _PLA | {
    "z_scale_error": Normal(-0.2, 0.2),
    "shrinkage": Normal(0.7, 0.25),
    "elephant_foot": Normal(0.15, 0.05),
}
PRESETS = {
    "pla": Material(_PLA, modulus=1600, strength=12, strain_limit=0.5),
    "petg": Material(_PETG, modulus=1500, strength=14, strain_limit=0.7),
    "abs": Material(_ABS, modulus=1500, strength=11, strain_limit=0.5),
    "asa": Material(_ABS, modulus=1500, strength=11, strain_limit=0.5),
}


@dataclass(frozen=True)
class Assumptions:
    shared: Mapping[str, Mapping[str, Normal]]  # by material; the board's comes first
    part_spread: float
    layered: bool = True

    @classmethod
    def of(cls, design: Sections) -> Self:
        """The material's presets. An error that the design sets is taken as known exactly."""
        printer = design.printer
        shared = {}
        for material in (printer.material, *design.token_materials):
            errors = dict(PRESETS[material].errors)
            for key in SHARED:
                applies = key != "shrinkage" or material == printer.material
                if applies and (known := getattr(printer, key)) is not None:
                    errors[key] = Normal(known, 0.0)
            shared[material] = errors
        return cls(shared, printer.part_spread or PART_SPREAD)

    def with_error(self, key: str, error: Normal) -> Self:
        shared = {material: {**errors, key: error} for material, errors in self.shared.items()}
        return replace(self, shared=shared)

    def only(self, kept: str) -> Self:
        """A printer whose only error is this key of ERROR_NAMES."""
        shared = {
            material: {key: e if key == kept else Normal(0.0, 0.0) for key, e in errors.items()}
            for material, errors in self.shared.items()
        }
        part_spread = self.part_spread if kept == PARTS else 0.0
        return replace(self, shared=shared, part_spread=part_spread, layered=kept == LAYERS)

    def nominal(self) -> Self:
        """Every size as drawn. Friction is not a size, so it keeps its mean."""
        shared = {
            material: {**errors, "friction": Normal(errors["friction"].mean, 0.0)}
            for material, errors in self.only("friction").shared.items()
        }
        return replace(self.only("friction"), shared=shared)
