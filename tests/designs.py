"""For tests whose expected figures are those of one preset."""

from sogo_cad import Design
from sogo_cad.design.presets import preset

CLASSIC = Design().changed(preset("classic"))
