"""PRINTING.md: what to open and what to look for, step by step, for someone without sogo-cad.

It has at most 650 words for any design. What fewer people need is in reference.py.
"""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from sogo_cad.design import presets
from sogo_cad.output import inputs, layout, ring_tokens
from sogo_cad.output.manifest import Entry
from sogo_cad.output.notes.facts import Facts, table
from sogo_cad.parts.catalog import catalog
from sogo_cad.parts.part import Part, TokenRecipe
from sogo_cad.slicers import SLICERS

MAX_CARDS = 4  # that are named
IN_YOUR_FOLDER = " in **your ring's folder**"
YOUR_VERSION = "your slicer's version, such as"

TEST_PRINT = """\
Use the filament and settings that you will use for the set.

- Press the smallest piece into the tall snap, its ledge towards the hook. It should click and
  hold. If the snap cracks, print hotter.
- Run each of the numbered rings down the pole and up again ten times.
- Hold the pole upright. Set each ring on the tip and let go; if it stays there, turn it a little.

Of the rings that spin all the way down by themselves, the one with the lowest number is
**your ring**. If none spins, see $details."""

LOOK_FOR = {
    "board": "Pull off any strings. Every pole should be straight, with a clean thread.",
    "case": "It should click onto the board and hold. The signs on its snaps show how to open it.",
}


def guide(facts: Facts) -> str:
    steps = layout.steps(facts.design, facts.files)
    paragraphs = list(_opening(facts, steps))
    if not any(step.part.group == "coupon" for step in steps) and _rings(facts):
        paragraphs += ["Your ring is the test print's tightest that spins.", *_your_ring(facts)]
    for step in steps:
        paragraphs += _step(facts, step)
    paragraphs += _card(facts, len(steps) + 1)
    if "pole" not in (plate for step in steps for plate in step.plates):
        paragraphs += _spare_pole(facts)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _opening(facts: Facts, steps: list[layout.Step]) -> Iterator[str]:
    printer, details = facts.design.printer, _page(facts, facts.details)
    yield "# Printing your Score Four set"
    if not facts.report.ok:
        yield (
            "**Do not print this set yet.** It has a fault: "
            f"{details} says which, and how to mend it."
        )
    if preview := facts.path(layout.PREVIEW):
        yield f"![The set]({preview})"
    size, total = presets.name_of(facts.design), facts.estimate.total
    name = f"the *{size}* set" if size else "a set of its own size"
    said = [f"This is a part of {name}."]
    if total:
        where = f"on a {printer.speed_class} printer{', with purge' if total.changes else ''}"
        said = [f"This is {name}. It takes about **{total}** {where}."]
    if facts.design.is_calibrated:
        said.append("It is fitted to one printer: keep to the same filament and settings.")
        if facts.is_zip:
            said.append(f"**On another printer,** start as {details} says.")
    elif facts.report.ok and any(step.part.group == "coupon" for step in steps):
        said.append("It should fit, and the test print makes sure.")
    if facts.warnings or any(check.warning for check in facts.report.checks):
        said.append(f"**First read the warnings** in {details}.")
    yield " ".join([*said, "Keep the tokens from children under three."])
    if not steps:
        return
    supports = "Use no supports."
    if facts.has_supports or facts.overhangs:
        supports = f"For supports, see {details}."
    said = [
        f"Open each file in your slicer, and print it as it lies, with a {printer.nozzle:g} mm "
        f"nozzle. **Never mirror or scale a part.** {supports}"
    ]
    if facts.is_zip:
        said.insert(0, "Unpack the zip.")
    if any(file.path.endswith(".3mf") for file in facts.files):
        said.append("The 3MF files bring their own settings.")
    if any(file.path.endswith(".stl") for file in facts.files):
        settings = _page(facts, layout.SETTINGS) if facts.is_zip else details
        said.append(f"STL files need those in {settings}.")
    if project := facts.path("set.3mf"):
        but = ", but not your ring's" if _rings(facts) else ""
        said.append(f"`{project}` has all plates in one project{but}.")
    yield " ".join(said)


def _step(facts: Facts, step: layout.Step) -> Iterator[str]:
    part, details = step.part, _page(facts, facts.details)
    titles = [parts[0].title for parts in step.plates.values()]
    title = " and ".join([titles[0], *map(str.lower, titles[1:])])
    yield f"## {step.number}. {'The test print, or coupon' if part.group == 'coupon' else title}"
    pictures = [file.path for p in step.plates for file in _ends(facts.of_plate(p, ".png"))]
    yield " ".join(f"![Plate]({path})" for path in pictures)
    if part.group == "tokens":
        yield _one_token(facts, part)
    for plate, parts in step.plates.items():
        yield " ".join(_what_to_open(facts, plate, parts[0]))
    size = facts.design.dimensions.board
    if part.group == "coupon":
        yield TEST_PRINT.replace("$details", details)
        yield from _your_ring(facts)
    elif part.group == "board" and (size.screw_in or size.rod):
        jobs = ["Glue in the steel rods"] if size.rod else []
        jobs += ["screw in the poles finger-tight"] if size.screw_in else []
        yield f"Pull off any strings. {' and '.join(jobs).capitalize()}, as {details} says."
    elif part.group != "tokens":
        yield LOOK_FOR.get(part.group, part.remark)


def _rings(facts: Facts) -> list[str]:
    return sorted({file.ring for file in facts.files if file.ring})


def _your_ring(facts: Facts) -> Iterator[str]:
    def folder(ring: str) -> str:
        if ring not in _rings(facts):
            return "None fits: tune the flow, and test again"
        name = layout.ring_folder(ring)
        fails = facts.path(f"{name}/{layout.WARNING}")
        return f"`{name}`" + (": read its warning" if fails else "")

    if _rings(facts):
        rows = ((ring, folder(ring)) for ring in ring_tokens.marks(facts.design))
        yield table(("Your ring", "Your ring's folder"), rows)
        yield "Print the tokens from that folder. The token files outside it may not fit."
    else:
        yield (
            "To fit the tokens to your printer, click that number in the studio, under *Printer*. "
            f"Or use the command in {_page(facts, facts.details)}."
        )


def _one_token(facts: Facts, part: Part) -> str:
    """Once for each shape."""
    tokens = [p for p in catalog(facts.design) if p.group == "tokens"]
    single, first, *_ = (token for token in tokens if token.name == part.name)
    if part != first:
        return ""
    ring = next(iter(_rings(facts)), "")
    common = [file for file in facts.of_plate(str(single.plate), ".3mf", ring) if not file.slicer]
    named = f", {_names(common, ring)}" if common else ""
    colors = " in one colour" if _has_accent(part) else ""
    said = f"First print one alone{colors}{named}{IN_YOUR_FOLDER if ring and common else ''}."
    if single != tokens[0]:
        return f"{said} Try it likewise."
    said += " After a few runs it should spin down the board's poles."
    return said + (" If not, take the next ring's folder." if ring else "")


def _what_to_open(facts: Facts, plate: str, part: Part) -> Iterator[str]:
    """Sentence by sentence."""
    rings = _rings(facts)
    own = [r for r in rings if facts.of_plate(plate, ".3mf", r) or facts.of_plate(plate, ".stl", r)]
    ring = own[0] if own and own == rings else ""
    by_slicer: dict[str, list[Entry]] = {}
    for file in facts.of_plate(plate, ".3mf", ring):
        by_slicer.setdefault(file.slicer, []).append(file)
    common, bodies = by_slicer.pop("", []), facts.of_plate(plate, ".stl", ring)
    # Another slicer's file would print wrongly, so the example is the likeliest one.
    likeliest = "prusa" if facts.design.printer.name.startswith("prusa") else "bambu"
    example = by_slicer.get(likeliest) or next(iter(by_slicer.values()), [])
    if common or example:
        what = _names(common, ring) if common else f"{YOUR_VERSION} {_names(example, ring)}"
    elif len(bodies) > 1:
        what = f"all {len(bodies)} STL files like {_names(bodies[:1], ring)}"
    elif bodies:
        what = _names(bodies, ring) + (f", {part.copies} times" if part.copies > 1 else "")
    else:
        yield "It was built without a file to print."
        return
    estimate = facts.estimate.of(plate)
    cost = ", ".join(map(str, filter(None, (part.material.upper(), estimate))))
    where = IN_YOUR_FOLDER if ring else ""
    # The cost stands with the file that it is for. An inlay hardly adds to a case's.
    if common and example and estimate and estimate.changes and not part.swap:
        yield "With **two filaments** in your slicer, open its version, such as"
        yield f"{_names(example, ring)}{where} ({cost})."
        yield f"Without a filament changer, open {_names(common[:1], ring)}, in one colour."
        example = []
    else:
        yield f"Open {what}{where} ({cost})."
    if common and not _has_accent(part):
        for slicer, files in by_slicer.items():
            yield f"In {SLICERS[slicer].name}, open {_names(files, ring)} instead."
    if own and not ring:
        yield f"**If your ring is {_either(own)},** take it from your ring's folder."
    if swap := part.swap:
        yield f"Start with the {'top' if part.group == 'case' else 'plate'}'s colour, and"
        yield f"**swap spools before layer {swap.layer}**, after {swap.height:g} mm."
        yield "If the preview shows no stop there, as in Bambu Studio, add one."
    if example and _has_accent(part):
        purpose = "With a filament changer" if part.swap else "For two colours"
        yield f"{purpose}, first give your slicer **two filaments**" + (
            f", then open {YOUR_VERSION} {_names(example[:1], ring)}." if common else "."
        )
    if brim := facts.brims.get(plate):
        yield f"Peel off the {brim:g} mm brims; in Cura, set them yourself."


def _has_accent(part: Part) -> bool:
    return bool(part.recipe.shape.accent if isinstance(part.recipe, TokenRecipe) else part.inlay)


def _card(facts: Facts, number: int) -> Iterator[str]:
    cards = [PurePosixPath(f.path) for f in facts.files if f.subject == inputs.RULES]
    if not cards:
        return
    first, last = cards[0], cards[-1]
    names, others = _either([f"`{card}`" for card in cards]), ""
    if first.parent != last.parent or len(cards) > MAX_CARDS:
        where = f"in `{last.parent}`" if first.parent != last.parent else "beside it"
        names, others = f"`{first}`", f" Other languages or paper sizes are {where}."
    yield f"## {number}. The rule card"
    yield f"Print {names} on paper at 100%. Cut and fold it as its top line says.{others}"


def _spare_pole(facts: Facts) -> Iterator[str]:
    if files := facts.of_plate("pole", ".3mf") or facts.of_plate("pole", ".stl"):
        details = _page(facts, facts.details)
        yield f"If a pole breaks, print `{files[0].path}`, and fit it as {details} says."


def _either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _ends(files: Sequence[Entry]) -> Sequence[Entry]:
    """The plates between the first and the last are like the first."""
    return files if len(files) <= 2 else (files[0], files[-1])


def _names(files: Sequence[Entry], ring: str) -> str:
    """A ring's files have the same names in every ring's folder."""
    names = [f"`{PurePosixPath(f.path).name if ring else f.path}`" for f in _ends(files)]
    return " and ".join(names) if len(files) <= 2 else f"{' to '.join(names)}, {len(files)} plates"


def _page(facts: Facts, path: str) -> str:
    """A zip has each page as a PDF too, which any computer opens."""
    return f"`{PurePosixPath(path).with_suffix('.pdf') if facts.is_zip else path}`"
