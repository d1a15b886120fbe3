"""What the page can ask for. Each public coroutine of `Actions` is a route under /api/."""

import inspect
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sogo_cad.design import Design, paths, presets
from sogo_cad.geometry import Cache
from sogo_cad.output.card import token_pictures
from sogo_cad.problems import InputError, Problem
from sogo_cad.processes import ChildError
from sogo_cad.readers.header import FORMATS, SUFFIXES
from sogo_cad.remix.token import shape_names
from sogo_cad.sheets import Sheets
from sogo_cad.studio import coupon, form, printer, tokens, verdict, views, words
from sogo_cad.studio.design_files import Opened, design_file, open_design, zip_file
from sogo_cad.studio.fields import ANSWERS, FIELDS, PLAYERS
from sogo_cad.studio.files import ABSENT, Drops, Files, is_code
from sogo_cad.studio.model import Model
from sogo_cad.studio.saved import Saved
from sogo_cad.studio.scene import Scenes
from sogo_cad.studio.worker import Progress, Result, SecondProcess, StoppedError, Worker

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    sent: Json
    is_abandoned: Callable[[], Awaitable[bool]]

    @property
    def values(self) -> form.Values:
        return form.read_values(self.sent.get("values"))

    def one_of(self, key: str, known: Any) -> str:
        if self.sent.get(key) not in list(known):
            raise InputError(f"The studio has no such {key}. Reload the page.")
        return str(self.sent[key])

    async def in_turn(self, worker: Worker, job: Callable[[], Result]) -> Result:
        """However many changes come during one build, only the newest is built next."""
        await worker.run(lambda: None)  # wait for the jobs ahead of this one
        if await self.is_abandoned():
            raise StoppedError
        return await worker.run(job)


class Actions:
    """`data` is the folder that outlasts the studio, and `scratch` one that does not."""

    def __init__(
        self, start: Opened, worker: Worker, second: SecondProcess | None, data: Path, scratch: Path
    ) -> None:
        self._worker, self._second, self._scratch, self._home = worker, second, scratch, Path.cwd()
        self._cache, self._files = Cache.usual(), Files(data / "uploads", start.design)
        self._start, self._left_out = start.values(self._files.id_of), start.left_out
        self._saved = Saved(data / "designs", self._start)
        self._last: tuple[object, Model] | None = None
        self.scenes, self.drops = Scenes(), Drops(scratch)
        found = inspect.getmembers(self, inspect.iscoroutinefunction)
        self.by_name = {name: action for name, action in found if not name.startswith("_")}
        with suppress(OSError):
            self._files.remove_unused(self._saved.all_text())

    def tell(self, message: str) -> Json:
        """A problem for the page: its text, the same in parts that may be links, and its fields."""
        parts = [(self._with_short_paths(text), key) for text, key in words.parts(message)]
        keys = dict.fromkeys(map(words.field_key, Problem.of(message).keys))
        return {"text": "".join(text for text, _ in parts), "parts": parts, "keys": list(keys)}

    def say(self, message: str) -> str:
        return str(self.tell(message)["text"])

    def _with_short_paths(self, text: str) -> str:
        """Users know an upload by its name, not by where it is kept."""
        for folder in (self._files.folder, self._scratch):
            text = re.sub(
                re.escape(str(folder)) + r"[/\\][0-9a-f]{16}[/\\](zip-\d+[/\\])?", "", text
            )
        return text

    def _design(self, call: Call) -> Design:
        values = call.values
        return form.design_of(values | coupon.fit_changes(values, self._files), self._files)

    def _model(self, design: Design) -> Model:
        """Several requests follow each change, so the last one is kept. For the worker only."""
        key = design, [path.exists() and path.stat().st_mtime_ns for path in design.files]
        if self._last is None or self._last[0] != key:
            self._last = key, Model.of(design, self._cache, self._worker.progress)
        return self._last[1]

    async def _aside(self, call: Call, job: Callable[[Progress], Result]) -> Result:
        """In the second process, if there is one."""
        if self._second:
            with suppress(ChildError):
                return await call.in_turn(self._second.worker, partial(self._second.call, job))
        return await call.in_turn(self._worker, partial(job, self._worker.progress))

    async def _with_model(self, call: Call, job: Callable[[Model], Result]) -> Result:
        design = self._design(call)
        return await call.in_turn(self._worker, lambda: job(self._model(design)))

    async def _with_drop(self, call: Call, job: Callable[[list[Path]], Result]) -> Result:
        with self.drops.taken(call.sent.get("drop")) as dropped:
            return await self._worker.run(lambda: job(dropped))

    def _changes(self, design: Design, changes: Json) -> form.Values:
        """Changes to a design, as the fields that they change."""
        pair = design, design.changed(changes)
        before, after = (form.values_of(each, self._files.id_of) for each in pair)
        return {key: value for key, value in after.items() if value != before[key]}

    # The page and its form.

    async def start(self, call: Call) -> Json:
        return {
            "fields": [asdict(field) | {"title": field.title} for field in FIELDS.values()],
            "shapes": shape_names(),
            "shapeKeys": form.SHAPE_KEYS,
            "views": list(views.VIEWS),
            "presets": {
                name: {key: form.shown(value) for key, value in presets.preset(name).items()}
                for name in presets.NAMES
            },
            "machineFields": printer.MACHINE_FIELDS,
            "formats": FORMATS,
            "suffixes": [suffix for suffix in SUFFIXES if not is_code(f"file{suffix}")],
            "defaults": form.values_of(Design(), str),
            "start": self._start,
            "name": self._saved.name,
            "leftOut": self._left_out,
            "answers": ANSWERS,
            "saved": self._saved.all(),
        }

    async def save(self, call: Call) -> Json:
        work = {key: call.sent.get(key) for key in ("name", "time", "done", "undone", "good")}
        replaces = list(call.sent.get("replaces", ()))
        self._saved.save(work | {"values": call.values}, call.sent.get("id"), replaces)
        return {}

    async def saved(self, call: Call) -> Json:
        """All saved work, but for one that is to be removed."""
        self._saved.remove(call.sent.get("remove"))
        return {"saved": self._saved.all()}

    async def progress(self, call: Call) -> Json:
        second_step = self._second.worker.step if self._second else ""
        return {"step": self.say(self._worker.step or second_step)}

    async def read(self, call: Call) -> Json:
        """It does not wait for the worker, so a wrong field is marked at once."""
        changes = coupon.fit_changes(call.values, self._files)
        if changes:
            return {"changes": changes}  # the page takes them, and asks again
        return {"coupon": coupon.described(self._design(call), call.values)}

    # What follows each change.

    async def verdict(self, call: Call) -> Json:
        return await self._with_model(call, partial(verdict.verdict, tell=self.tell))

    async def view(self, call: Call) -> Json:
        name = call.one_of("view", views.VIEWS)
        show = views.VIEWS[name]
        if name == "Plates" and call.sent.get("quick"):
            show = partial(views.on_beds, with_coupon=False)
        return await self._with_model(call, lambda model: self.scenes.describe(show(model)))

    async def card(self, call: Call) -> Json:
        self._design(call)  # refuses a wrong form before its values are used
        chosen = call.values[paths.LANGUAGES]
        language = call.one_of("language", chosen)
        language = language if "/" not in language else str(self._files.path(language))

        def draw(model: Model) -> bytes:
            sheets = Sheets(model.design, self._cache, [language])
            return sheets.picture(token_pictures(model.design, self._cache))

        return {"picture": printer.picture_address(await self._with_model(call, draw))}

    async def fix(self, call: Call) -> Json:
        design = self._design(call)
        fix = await self._with_model(call, partial(verdict.working_fix, design))
        return {"changes": fix and self._changes(design, fix)}

    async def estimate(self, call: Call) -> Json:
        result = await self._aside(call, partial(verdict.estimate, self._design(call), self._cache))
        return result | {"assumption": self.say(result["assumption"])}

    async def warnings(self, call: Call) -> Json:
        job = partial(verdict.late_warnings, self._design(call), self._cache)
        found = await self._aside(call, job)
        return {zone: list(map(self.tell, warnings)) for zone, warnings in found.items()}

    # Tokens.

    async def looks(self, call: Call) -> Json:
        design, player = self._design(call), call.one_of("player", PLAYERS)
        find = partial(tokens.looks, design, player, call.values[f"{player}.look"], self._cache)
        return {"looks": await self._aside(call, find)}

    async def portrait(self, call: Call) -> Json:
        design, number = self._design(call), PLAYERS.index(call.one_of("player", PLAYERS))
        scene = await self._aside(call, partial(tokens.portrait, design, number, self._cache))
        return self.scenes.describe(scene)

    # Dropped files. Each gives the fields to change, and changes nothing itself.

    async def token(self, call: Call) -> Json:
        given = call.one_of("player", PLAYERS), call.values, self._files, self._cache

        def job(dropped: list[Path]) -> form.Values:
            return tokens.token_from(dropped, *given, self._worker.progress)

        return {"changes": await self._with_drop(call, job)}

    async def logo(self, call: Call) -> Json:
        job = partial(tokens.logo_from, files=self._files, cache=self._cache)
        changes, notes = await self._with_drop(call, job)
        return {"changes": changes, "notes": list(map(self.say, notes))}

    async def font(self, call: Call) -> Json:
        key = call.one_of("key", tokens.FONT_TEXTS)
        job = partial(tokens.font_from, key=key, values=call.values, files=self._files)
        return {"changes": await self._with_drop(call, job)}

    async def open(self, call: Call) -> Json:
        values = call.values
        ids = [str(values[key]) for key, f in FIELDS.items() if f.kind in ("shape", "file")]
        on_tiles = (source for player in PLAYERS for source in values[f"{player}.shapes"])
        ids = [*on_tiles, *ids]  # a field's file wins
        at_hand = {id.partition("/")[2]: id for id in ids if not id.startswith(ABSENT)}
        job = partial(open_design, files=self._files, at_hand=at_hand)
        changes, left_out = await self._with_drop(call, job)
        return {"changes": changes, "leftOut": left_out}

    async def project(self, call: Call) -> Json:
        job = partial(printer.from_project, files=self._files)
        changes, warnings = await self._with_drop(call, job)
        return {"changes": changes, "warnings": list(map(self.say, warnings))}

    async def verify(self, call: Call) -> Json:
        def job(dropped: list[Path]) -> Json:
            return printer.verified(dropped, self._design(call), self._worker.progress, self.say)

        return await self._with_drop(call, job)

    # Downloads.

    async def zip(self, call: Call) -> bytes:
        only = ["coupon"] if call.sent.get("coupon") else []
        force = bool(call.sent.get("force"))  # the page has asked
        return await self._aside(call, partial(zip_file, self._design(call), only, force))

    async def toml(self, call: Call) -> Json:
        design = self._design(call)
        await self._with_model(call, lambda model: None)  # refuses what could not be built
        text, expected = design_file(design, self._home, self._files.folder)
        return {"text": text, "expects": expected}
