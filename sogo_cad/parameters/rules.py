"""The [rules] section."""

from typing import Annotated

from pydantic import BeforeValidator

from sogo_cad.parameters.declaration import parameter
from sogo_cad.parameters.values import FileName, Line, Section, read_choice, read_names

PAPERS = ("a4", "letter")
Paper = Annotated[str, BeforeValidator(read_choice(PAPERS))]


class Rules(Section):
    title: Line = parameter("", "Card title", "On the rule card. Empty: the game's name", "text")
    owner: Line = parameter("", "Owner", "Whose set it is, for the rule card", "text")
    font: FileName | None = parameter(
        None, "Card font", "A TTF or OTF file for the title and the owner", "file"
    )
    languages: Annotated[tuple[str, ...], BeforeValidator(read_names)] = parameter(
        ("en", "de"),
        "Languages",
        "There is a rule card in each: a language's code, or your own .ini file",
        "choices",
    )
    papers: Annotated[tuple[Paper, ...], BeforeValidator(read_names)] = parameter(
        PAPERS, "Papers", "There is each rule card on each paper", "choices", choices=PAPERS
    )
