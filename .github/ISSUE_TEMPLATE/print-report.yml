name: Print report
description: Tell us how a print came out, good or bad. The test print alone is enough.
title: "Print report: "
body:
  - type: input
    id: printer
    attributes:
      label: Printer and nozzle
      placeholder: Prusa MINI, 0.4 mm
    validations:
      required: true
  - type: input
    id: filament
    attributes:
      label: Filament
      description: The material and the brand, and whether it is matte or silk.
    validations:
      required: true
  - type: input
    id: slicer
    attributes:
      label: Slicer, its version and the profile
  - type: input
    id: set
    attributes:
      label: Which set
      description: The preset's name, or the code under the board. Leave it empty for the default set.
  - type: input
    id: ring
    attributes:
      label: The ring that spun
      description: The lowest number among the test print's rings that spin down by themselves, or "none".
      placeholder: "0.35"
    validations:
      required: true
  - type: textarea
    id: result
    attributes:
      label: How it came out
      description: >-
        What did you print? Do the tokens spin down, and does the case click and hold? Did anything
        break, or come off the bed? Add any caliper readings.
  - type: textarea
    id: photograph
    attributes:
      label: A photograph
      description: Drop it here. A close view of a ring or a token on its pole shows the most.
