"""The rule sheets: a page with the pocket card on it, for each language and paper.

`language` and `content` fill in the texts, `figures` plays the pictured positions, and `layout`
picks the card, the text size and the columns from heights that Typst measures. Text reaches Typst
as JSON, never as markup. `sheet` runs these steps, and parts/case/card.py sizes the card.
"""

from sogo_cad.sheets.figures import TokenPictures
from sogo_cad.sheets.language import known_languages
from sogo_cad.sheets.sheet import Sheets

__all__ = ["Sheets", "TokenPictures", "known_languages"]
