"""Designs that tests share, so that their parts are made once."""

from sogo_cad import Design
from sogo_cad.design.presets import preset

CLASSIC = Design().changed(preset("classic"))
SMALL = Design(board={"size": 3})  # nine poles are quicker to make, to draw and to slice
