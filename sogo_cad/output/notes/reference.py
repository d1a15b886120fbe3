"""The pages for look-up: DETAILS.md, the settings for STL files, and DESCRIPTION.md."""

import posixpath
import re
from collections import Counter
from importlib.resources import files
from itertools import groupby
from string import Template

from sogo_cad.design import Design
from sogo_cad.output import layout, ring_tokens
from sogo_cad.output.notes.facts import Facts, table
from sogo_cad.parts.board.fit_code import fit_code
from sogo_cad.parts.catalog import catalog
from sogo_cad.parts.printing import Zone
from sogo_cad.parts.token.entry import BUILT_IN, TokenShape
from sogo_cad.text import markdown

NO_RING_SPINS = """\
## If no ring spins

Look for bumps at the seam, strings and a squashed first layer. Check the flow, dry the filament,
and repeat the test print. If still none spins, make a looser one: in the studio, raise *Clearance*
to {} mm, and download the coupon again."""

ANOTHER_PRINTER = """\
## On another printer

The tokens may be too tight there. Print {}, and run each ring down its pole
and up again ten times. Your ring is the lowest number that then spins down by itself. Fit the set
to it with sogo-cad, as below, or ask the set's maker to."""

CALIBRATING = """\
| Fit the set to your ring, such as 0.35 | `sogo-cad calibrate --ring 0.35`, where you ran `build` or in an unpacked zip; then `sogo-cad build` |
| Fit it with calipers | `sogo-cad calibrate --template` writes a sheet of what to measure, and `--measurements FILE` reads it |
| Make a looser test print | `sogo-cad build --config sogo.toml --out looser --only coupon --clearance {}` |
"""  # noqa: E501

ACCENTS = """\
The accent is filament 2 in the files that name a slicer, and needs a filament changer. Add that
filament before you open one, or the accent prints in the first. The plates leave room for the wipe
tower; if it stands on a part, move one of them. Each change of colour purges filament, as much for
one token as for a whole plate. So try a token in one colour, and print whole plates."""


def details(facts: Facts) -> str:
    design = facts.design
    looser = float(ring_tokens.marks(design)[-1]) + 0.15
    warnings = (f"**Warning:** {markdown(warning)}" for warning in facts.warnings)
    fitting = NO_RING_SPINS.format(f"{looser:.2f}")
    if design.is_calibrated:  # only a zip is likely to meet another printer
        coupon = f"`{path}`" if (path := facts.path("coupon.3mf")) else "the coupon"
        fitting = ANOTHER_PRINTER.format(coupon) if facts.is_zip else ""
    return _filled(
        "details.md",
        verdict="\n\n".join([markdown(facts.verdict), *warnings]),
        cost=_cost(facts),
        fitting=fitting,
        supports=_supports(facts),
        first_layer=f"{design.printer.first_layer_height:g}",
        bed=design.printer.print_bed,
        settings=_by_hand(facts),
        remarks="\n\n".join(_remarks(facts)),
        calibrating=CALIBRATING.format(f"{looser:.2f}{facts.allow_code}") if fitting else "",
        allow_code=facts.allow_code,
        code=fit_code(design.dimensions.board),
        rings=" For a ring's files, calibrate first" if any(f.ring for f in facts.files) else "",
        summary=facts.summary_table,
    )


def stl_settings(facts: Facts) -> str:
    copies: Counter[str] = Counter()
    for part in catalog(facts.design):
        if part.purpose == "set":
            copies[part.name] += part.copies
    rows = [(f"`{name}.stl`", str(n)) for name, n in copies.items() if facts.path(f"{name}.stl")]
    if facts.path("coupon/coupon-pole.stl"):
        rows.insert(0, ("The test print: each file that starts with `coupon`", "1"))
    paragraphs = ["# Printing from STL files", table(("File", "Copies"), rows) if rows else ""]
    if any(file.ring for file in facts.files):
        paragraphs.append("Where your ring's folder has an STL file of the same name, take that.")
    paragraphs += [_by_hand(facts), _supports(facts)]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def description(facts: Facts) -> str:
    design, folder = facts.design, posixpath.dirname(layout.DESCRIPTION)
    pictures = {layout.PREVIEW: "The set", "case.png": "The case", layout.PLATES: "The plates"}
    materials = {
        material.upper() for material in (design.printer.material, *design.token_materials)
    }
    needs_supports = facts.has_supports or facts.overhangs
    return _filled(
        "description.md",
        title=markdown(design.rules.title) or "Score Four (Sogo)",
        pictures="\n\n".join(
            f"![{title}]({posixpath.relpath(path, folder)})"
            for name, title in pictures.items()
            if (path := facts.path(name))
        ),
        size=design.board.size,
        start=layout.START,
        cost=_cost(facts),
        material=" and ".join(sorted(materials)),
        nozzle=f"{design.printer.nozzle:g}",
        bed=design.printer.print_bed,
        supports="Some parts need supports." if needs_supports else "No supports.",
        settings=_settings_table(facts),
        summary=facts.summary_table,
        verdict=markdown(facts.verdict),
        allow_code=facts.allow_code,
        sources=_sources(design),
    )


def _filled(template: str, **values: object) -> str:
    text = files(__package__).joinpath(template).read_text("utf-8")
    return re.sub(r"\n{3,}", "\n\n", Template(text).substitute(values))


def _cost(facts: Facts) -> str:
    total, assumption = facts.estimate.total, facts.estimate.assumption
    return f"The set takes about **{total}**, by estimate. {assumption}" if total else ""


def _remarks(facts: Facts) -> list[str]:
    design, built = facts.design, {plate for file in facts.files for plate in file.plates}
    parts = (p for p in catalog(design) if not p.optional or p.plate in built)
    remarks = [part.remark for part in parts if part.remark]
    if any(part.inlay for part in catalog(design)) or any(s.accent for s in design.tokens.shapes):
        remarks.append(ACCENTS)
    if facts.is_zip and any(file.path.startswith(layout.SPARES) for file in facts.files):
        remarks.append(
            f"Spares are in `{layout.SPARES}`. Where your ring's folder has one, take that."
        )
    return list(dict.fromkeys(remarks))


def _supports(facts: Facts) -> str:
    if facts.has_supports:
        return (
            "The token files turn supports on where a shape asks for them, and keep them out of "
            "the bore. From the STL, or after Bambu Studio's *Import geometry only*, turn on "
            "*normal* supports in the style *snug*, and block them in the bore. Trees can grow "
            "through it."
        )
    if facts.overhangs:
        return "Some parts overhang too far. Keep any supports out of the threads."
    return "Use no supports."


def _by_hand(facts: Facts) -> str:
    parts = catalog(facts.design)
    brims = "".join(
        dict.fromkeys(
            f"\n\nGive a plate of `{part.name}` a brim of {brim:g} mm, so that none comes loose."
            for part in parts
            if (brim := facts.brims.get(str(part.plate)))
        )
    )
    return (
        "The 3MF files set the following, whatever your profile says. **From an STL, set them by "
        "hand**, and choose *aligned* seams (in Cura, *sharpest corner* with *hide seam*), which "
        "stay off the flanks that tokens slide on. Poles break at the root, so their walls matter "
        "most: if your slicer cannot change settings by height, give a part its highest infill "
        f"and most walls throughout.\n\n{_settings_table(facts)}{brims}"
    )


def _settings_table(facts: Facts) -> str:
    rows: dict[str, tuple[str, ...]] = {}
    tokens = [facts.design.printing.token.for_body(body) for body in facts.bodies]
    players, layer, thickest = iter(tokens), facts.design.printer.layer_height, 0.0
    for part in (part for part in catalog(facts.design) if part.purpose == "set"):
        name, zones = part.title, part.zones
        if part.group == "tokens":
            name, zones = "Tokens" if len(set(tokens)) == 1 else name, (next(players),)
        # By hand, the case's thick layers would miss the heights that must fit.
        thickest = max([thickest, *(zone.layer_height for zone in zones)])
        zones = tuple(zone for zone in zones if zone.layer_height == layer)
        bottoms = (0, *(zone.top for zone in zones))
        cells = [(z, _zone_cells(zone)) for z, zone in zip(bottoms, zones, strict=False)]
        for _, alike in groupby(cells, lambda pair: pair[1]):
            bottom, row = next(alike)
            rows[f"{name}, from {bottom:g} mm up" if bottom else name] = row
    header = ("Part", "Layers", "Infill", "Walls", "Solid top and bottom")
    thick = f"\n\nIn its 3MF file, the case saves time with layers of up to {thickest:.2f} mm."
    settings = table(header, ((name, *cells) for name, cells in rows.items()))
    return settings + thick if thickest > layer else settings


def _zone_cells(zone: Zone) -> tuple[str, ...]:
    walls = f"{zone.walls} of {zone.line_width:.2f} mm" if zone.line_width else str(zone.walls)
    skins = f"{zone.top_skin:g} and {zone.bottom_skin:g} mm"
    return f"{zone.layer_height:g} mm", f"{zone.infill:g}%", walls, skins


def _sources(design: Design) -> str:
    lines = [
        f"- Player {player}'s tokens: {_origin(shape)}."
        for player, shape in enumerate(design.tokens.shapes, 1)
    ]
    files = {"The case's logo": design.case.logo, "Changes to the case": design.case.edit}
    files |= {
        "The case's font": design.case.font,
        "The card's font": design.rules.font,
        "Changes to the board": design.board.edit,
    }
    own = [f"- {what}: {markdown(name)}." for what, name in files.items() if name]
    if own or any(shape.path or shape.font for shape in design.tokens.shapes):
        own.append("- The files named here keep their own authors' licences.")
    return "\n".join(lines + own)


def _origin(shape: TokenShape) -> str:
    if shape.source in BUILT_IN:
        return f"sogo-cad's {shape.source}"
    if shape.text is None:
        return markdown(shape.source)
    font = f", set in {markdown(shape.font)}" if shape.font else ""
    return f"the text “{markdown(shape.text)}”{font}"
