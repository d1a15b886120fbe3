"""Measuring G-code against the design: any slicer's in `verify`, and PrusaSlicer's in `slice_set`.

`inspection` takes a plate apart into `islands`, `matching` finds each among the `targets`, `gauge`
measures it, and `findings` names the cause of what disagrees. What is no size is checked in
`commands` for the plate, in `layers` for any object, and in `makeup` for a part.
"""
