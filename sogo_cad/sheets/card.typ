// How each kind of block looks. content.py says what they hold, and layout.py where they go.

#let ink = rgb("#1d2b3a")
#let accent = rgb("#a3420e")
#let cream = rgb("#fbf3e2")
#let hairline = 0.25pt + black
#let kept = json(bytes(sys.inputs.families)) // the fonts of the title and the owner
#let margin = 4mm // as in parts/case/card.py

#let runs(pieces) = for (piece, bold) in pieces { if bold { strong(piece) } else { piece } }
#let plain(pieces) = pieces.map(piece => piece.first()).sum(default: "")

// Typst lets a word that is too long run over the edge, so each block names the texts that could.
// A glyph is seldom wider than an em, which spares measuring the short words.
#let words-fit(words, width, style: it => it) = {
  let size = measure(style(h(1.2em))).width
  words
    .split(regex(" \\b")) // a line does not break before every punctuation mark
    .all(word => word.len() * size <= width or measure(style(word)).width <= width)
}

// Plain, round letters, for a child.
#let display(size, it, first: ()) = {
  text(size, font: (..first, "DejaVu Sans", "Noto Emoji", "Libertinus Serif"), weight: "bold", it)
}

// Neither is given when blocks are only measured.
#let figures = json(bytes(sys.inputs.at("figures", default: "{}")))
#let tokens = {
  let given = json(bytes(sys.inputs.at("tokens", default: "{}")))
  given.pairs().map(((name, png)) => (name, bytes(png))).to-dict()
}

// A picture from figures.py, as large as fits, in the middle of its box.
#let drawing(name, width, height) = block(width: width, height: height, if name in figures {
  let (box: (left-edge, top-edge, across, down), shapes) = figures.at(name)
  let unit = calc.min(width / across, height / down)
  let (dx, dy) = ((width - across * unit) / 2, (height - down * unit) / 2)
  let at((x, y)) = (dx + (x - left-edge) * unit, dy + (y - top-edge) * unit)
  pdf.artifact(for shape in shapes {
    if "token" in shape {
      let ((x, y), side) = (at(shape.centre), shape.side * unit)
      let picture = image(tokens.at(shape.token), width: side, height: side)
      place(top + left, dx: x - side / 2, dy: y - side / 2, picture)
    } else {
      let steps = for (first, ..rest) in shape.parts {
        (curve.move(at(first)), ..rest.map(point => curve.line(at(point))))
        if shape.fill != none { (curve.close(mode: "straight"),) }
      }
      let pen = (paint: rgb(shape.color), thickness: shape.width * unit)
      let fill = if shape.fill != none { rgb(shape.fill) }
      place(top + left, curve(stroke: pen + (cap: "round", join: "round"), fill: fill, ..steps))
    }
  })
})

#let heading-style(it) = text(fill: ink, display(1em, it))

#let section-heading(it) = if "heading" in it {
  block(below: 0.25em, width: 100%, stroke: (bottom: 0.5pt + accent), inset: (bottom: 0.1em), {
    box(heading-style(it.heading)) // a long note moves to the next line, and the heading stays whole
    if "note" in it { h(0.3em); h(1fr); box(text(fill: accent, style: "italic", it.note)) }
  })
}

#let heading-fits(it, width) = (
  words-fit(it.at("heading", default: ""), width, style: heading-style)
    and words-fit(it.at("note", default: ""), width)
)

#let paragraph(it, width) = {
  let indent = if it.mark == "" { 0pt } else { 1em.to-absolute() }
  let mark = text(fill: accent, weight: "bold", it.mark)
  (
    fits: heading-fits(it, width) and words-fit(plain(it.text), width - indent, style: strong),
    body: {
      section-heading(it)
      if it.mark == "" { par(runs(it.text)) } else {
        grid(columns: (indent, 1fr), mark, par(runs(it.text)))
      }
    },
  )
}

#let illustrated(it, width) = {
  let side = calc.min(0.42 * width, (1.2em * it.ems).to-absolute())
  let rest = width - side - 0.8em.to-absolute()
  (
    fits: heading-fits(it, width) and words-fit(plain(it.text), rest, style: strong),
    body: {
      section-heading(it)
      v(0.15em)
      grid(
        columns: (side, 1fr, rest),
        align: horizon,
        drawing(it.figure, side, side / 1.2), [], par(runs(it.text)),
      )
    },
  )
}

#let mills(it, width) = {
  let cell = width / it.across
  let side = calc.min(0.94 * cell, 7.4em.to-absolute())
  let small = text.with(calc.max(7pt, 0.85em.to-absolute()))
  let caption(kind) = small[#kind.name #text(fill: accent, weight: "bold", str(kind.count))]
  let (about, words) = (it.at("about", default: ""), it.at("text", default: ()))
  (
    fits: words-fit(about + " " + plain(words), width, style: strong)
      and it.kinds.all(kind => words-fit(kind.name, cell, style: small)),
    body: {
      set align(center)
      if words != () { par(text(fill: accent, emph(about))); par(runs(words)); v(0.3em) }
      grid(
        columns: (cell,) * it.kinds.len(),
        row-gutter: 0.15em,
        ..it.kinds.map(kind => drawing(kind.figure, side, side)),
        ..it.kinds.map(caption),
      )
    },
  )
}

// The largest of a few sizes at which each text stays in its (width, height), or none.
#let largest(texts, rooms, from, to, display: display) = {
  let sizes = range(6, -1, step: -1).map(n => to + calc.max(from - to, 0pt) * n / 6)
  sizes.find(size => texts.zip(rooms).all(((words, (width, height))) => (
    words-fit(words, width, style: display.with(size))
      and measure(block(width: width, display(size, words))).height <= height
  )))
}

// The band across the top of the front, or none if a word is too long for it.
#let title-band(it, width, u) = {
  let display = display.with(first: if it.is_own_title { kept } else { () })
  let largest = largest.with(display: display)
  let room = width - 2 * margin
  let small = calc.max(7pt, 3 * u)
  let owner = if it.owner != "" {
    let font = ("Libertinus Serif", ..kept, "DejaVu Sans", "Noto Emoji")
    text(1.1 * small, font: font, weight: "bold", fill: cream, it.owner)
  }
  let notes = (if it.large { text(small, emph(it.about)) }, owner).filter(note => note != none)
  let notes = notes.map(par).join()
  let beside = room - measure(notes).width - 4 * u
  let one-line(width, to) = largest((it.title,), ((width, 8 * u),), 7 * u, to)
  let size = if it.large and beside > 0pt { one-line(beside, 4.8 * u) }
  let body = if size != none {
    let title = display(size, it.title)
    grid(columns: (1fr, auto), align: (horizon + left, horizon + right), title, notes)
  } else {
    size = largest((it.title,), ((room, 9 * u),), if it.large { 6.4 * u } else { 8 * u }, calc.max(8pt, 3.8 * u))
    if size == none { size = calc.max(8pt, 3.4 * u) }
    par(display(size, it.title))
    notes
  }
  let words = it.owner + " " + it.about
  if (
    words-fit(it.title, room, style: display.with(size))
      and words-fit(words, room, style: word => text(1.1 * small, strong(word)))
  ) {
    let inset = (x: margin, top: calc.max(2mm, 2.2 * u), bottom: 1.4 * u)
    block(width: width, fill: ink, inset: inset, text(fill: white, body))
  }
}

#let badge(number, size) = box(width: size, height: size, radius: size, fill: accent, {
  let digit = display(0.68 * size, str(number))
  align(center + horizon, text(fill: white, top-edge: "cap-height", bottom-edge: "baseline", digit))
})

#let tile(width, height, inset, body) = block(
  width: width, height: height, inset: inset, radius: 2 * inset, fill: cream, body,
)

// The three steps fill (width, height) in one of three ways. Each gives none if it cannot.
// `u` is 1 mm on a front of the usual size.

// Two steps side by side, and below them each way to win.
#let large-steps(it, width, height, u) = {
  let (gap, inset, dot, caption) = (1.5 * u, 1.2 * u, 5.5 * u, calc.max(7pt, 2.9 * u))
  let (half, cell) = ((width - gap) / 2, (width - 2 * inset) / 5)
  let upper = 0.35 * height
  let (first, second) = (calc.min(0.52 * half, 2 * upper), 0.72 * upper)
  let rooms = (first, second).map(w => (half - w - dot - 2 * inset - gap, upper - 2 * inset))
  let size = largest(it.steps.slice(0, 2), rooms, 4.4 * u, 7pt)
  let line = (width - 3 * dot - 2 * inset - 2 * gap, 1.25 * dot)
  let headline = largest(it.steps.slice(2), (line,), 5.6 * u, 7pt)
  let name(kind) = text(caption, weight: "bold", kind.name)
  let names = calc.max(..it.kinds.map(kind => measure(block(width: cell, name(kind))).height))
  let pictures = height - upper - gap - 2 * inset - dot - names
  let fits(kind) = words-fit(kind.name, cell, style: word => text(caption, strong(word)))
  if none in (size, headline) or pictures < 13 * u or not it.kinds.all(fits) { return }
  let step(n, figure, across) = tile(half, upper, inset, grid(
    columns: (dot, gap, 1fr, across),
    rows: 100%,
    align: horizon,
    badge(n + 1, dot), [], display(size, it.steps.at(n)), drawing(figure, across, upper - 2 * inset),
  ))
  grid(columns: 2, gutter: gap, step(0, "pick", first), step(1, "turns", second))
  v(gap)
  tile(width, height - upper - gap, inset, {
    grid(
      columns: 3, rows: dot, column-gutter: gap, align: horizon,
      badge(3, dot), display(headline, it.steps.last()), drawing("star", dot, dot),
    )
    grid(
      columns: (cell,) * 5,
      align: center,
      ..it.kinds.map(kind => drawing(kind.figure, 0.97 * cell, pictures)),
      ..it.kinds.map(name),
    )
  })
}

#let step-figures = ("pick", "turns", "win")

// Side by side, each picture above its words.
#let steps-across(it, width, height, u) = {
  let (gap, inset, dot) = (1.5 * u, 1.2 * u, 6 * u)
  let third = (width - 2 * gap) / 3
  let inner = third - 2 * inset
  let size = largest(it.steps, ((inner, 0.38 * height),) * 3, 5.6 * u, 8.5pt)
  if size == none or height > width { return }
  let words = it.steps.map(step => block(width: inner, align(center, display(size, step))))
  let rest = height - 2 * inset - gap - calc.max(..words.map(each => measure(each).height))
  grid(columns: 3, gutter: gap, ..range(3).map(n => tile(third, height, inset, {
    place(badge(n + 1, dot))
    drawing(step-figures.at(n), inner, rest)
    v(gap)
    words.at(n)
  })))
}

// One above another, each picture beside its words.
#let steps-down(it, width, height, u) = {
  let (gap, inset, dot) = (1.2 * u, 0.8 * u, calc.max(3.7mm, 6 * u))
  let third = (height - 2 * gap) / 3
  let (inner, across) = (third - 2 * inset, calc.min(0.27 * width, 1.3 * third))
  let room = (width - 2 * inset - dot - 2 * gap - across, inner)
  let size = largest(it.steps, (room,) * 3, calc.max(9pt, 6 * u), 7pt)
  if size == none or inner < 5mm { return }
  stack(spacing: gap, ..range(3).map(n => tile(width, third, inset, grid(
    columns: (dot, 1fr, across), column-gutter: gap, align: horizon,
    badge(n + 1, dot), display(size, it.steps.at(n)), drawing(step-figures.at(n), across, inner),
  ))))
}

// The title, and the fast game in three steps.
#let front(it, width) = {
  let height = it.height * 1mm
  let u = calc.min(width / 123, height / 72)
  let band = title-band(it, width, u)
  let (edge, gap) = (calc.min(3mm, 4 * u), 1.8 * u)
  let room = (width - 2 * edge, height - measure(band).height - gap - edge)
  let steps
  for way in if it.large { (large-steps,) } else { (steps-across, steps-down) } {
    if steps == none and room.last() > 0pt { steps = way(it, ..room, u) }
  }
  (
    fits: band != none and steps != none,
    body: { band; v(gap); pad(x: edge, text(fill: ink, steps)) },
  )
}

#let warning(it, width) = (
  fits: words-fit(plain(it.text), width - 3.2em.to-absolute(), style: strong),
  body: block(width: 100%, fill: cream, radius: 0.3em, inset: (x: 0.6em, y: 0.25em), grid(
    columns: (1.9em, 1fr),
    align: horizon,
    box(width: 1.3em, height: 1.15em, {
      place(polygon(fill: accent, (0em, 1.15em), (0.65em, 0em), (1.3em, 1.15em)))
      place(dx: 0.58em, dy: 0.38em, rect(width: 0.14em, height: 0.4em, fill: white))
      place(dx: 0.58em, dy: 0.88em, rect(width: 0.14em, height: 0.14em, fill: white))
    }),
    par(runs(it.text)),
  )),
)

#let ruler = {
  place(line(length: 50mm, stroke: 0.5pt))
  for n in range(51) {
    let (five, ten) = (calc.rem(n, 5) == 0, calc.rem(n, 10) == 0)
    let length = if ten { 3mm } else if five { 2.2mm } else { 1.3mm }
    place(dx: n * 1mm, line(length: length, angle: 90deg, stroke: hairline))
    if ten {
      place(dx: (n - 5) * 1mm, dy: 3.3mm, box(width: 10mm, align(center, text(8pt, str(n)))))
    }
  }
}

// Above the card: what to do with the page.
#let instructions(it, width) = (
  fits: words-fit((..it.steps, it.ruler).map(plain).join(" "), 50mm, style: text.with(9.5pt)),
  body: {
    set align(left)
    set text(9.5pt)
    grid(
      columns: (1fr, 50mm),
      column-gutter: 10mm,
      enum(spacing: 0.35em, ..it.steps.map(runs)),
      pad(top: 1mm, {
        ruler
        v(7.5mm)
        set align(center)
        par(runs(it.ruler))
        par(text(8pt, emph(runs(it.credit))))
      }),
    )
  },
)

#let kinds = (
  paragraph: paragraph,
  illustrated: illustrated,
  mills: mills,
  front: front,
  warning: warning,
  instructions: instructions,
)

// Needs a context. Returns whether every word `fits` the block's width, and its `body`.
#let typeset(it) = {
  let width = it.width * 1mm
  let (fits, body) = kinds.at(it.kind)(it, width)
  (fits: fits, body: block(width: width, body))
}
