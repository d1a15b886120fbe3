"""The web server: its page, its routes, and its guards."""

import json
import re
import traceback
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sogo_cad.problems import InputError, SogoError
from sogo_cad.studio.actions import Actions, Call
from sogo_cad.studio.worker import StoppedError

PAGE = Path(__file__).with_name("page")
# Windows may have other types on record for these, and a browser runs no script of a wrong type.
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MAX_REQUEST = 5_000_000  # bytes, but for an upload
REFUSED = 422


def application(actions: Actions) -> ASGIApp:
    page = {path.name: path for path in PAGE.iterdir() if path.suffix in TYPES}

    async def page_file(request: Request) -> Response:
        path = page.get(request.path_params.get("name", "index.html"))
        if path is None:
            return Response(status_code=404)
        return Response(path.read_bytes(), media_type=TYPES[path.suffix])

    async def mesh(request: Request) -> Response:
        data = actions.scenes.mesh(request.path_params["digest"])
        return Response(data, 404 if data is None else 200, media_type="application/octet-stream")

    async def act(request: Request) -> Response:
        name = request.path_params["name"]
        if name != "upload" and name not in actions.by_name:
            return Response(status_code=404)
        try:
            if name == "upload":
                size = int(request.headers.get("content-length", 0))
                drop, file = (request.query_params.get(key, "") for key in ("drop", "name"))
                await actions.drops.receive(drop, file, size, request.stream())
                return _json({})
            result = await actions.by_name[name](
                Call(await _sent(request), request.is_disconnected)
            )
        except (StoppedError, ClientDisconnect):
            return Response(status_code=503)
        except Exception as error:  # noqa: BLE001 - shown, and the studio lives on
            return _json({"problems": list(map(actions.tell, _problems(error)))}, REFUSED)
        if isinstance(result, bytes):
            return Response(result, media_type="application/zip")
        return _json(result)

    routes = [
        Route("/", page_file),
        Route("/{name}", page_file),
        Route("/mesh/{digest}", mesh),
        Route("/api/{name}", act, methods=["POST"]),
    ]
    return _guarded(Starlette(routes=routes))


def _guarded(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        is_own = is_own_page(headers.getlist("host"), headers.getlist("origin"))
        answer = app if is_own else PlainTextResponse("The studio answers its own page.\n", 403)
        await answer(scope, receive, send_with_headers)

    return guarded


def _json(data: object, status: int = 200) -> Response:
    """In ASCII, since typed text can hold half a character, which UTF-8 cannot."""
    return Response(json.dumps(data), status, media_type="application/json")


async def _sent(request: Request) -> dict[str, object]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST:
            raise InputError("The form holds far too much text. Undo the last change.")
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError, RecursionError):
        raise InputError("The studio cannot read this request. Reload the page.") from None


def _problems(error: Exception) -> tuple[str, ...]:
    if isinstance(error, SogoError):
        return error.problems
    if isinstance(error, OSError):
        return (f"A file cannot be read or written: {error.strerror}.",)
    traceback.print_exception(error)
    return ("This went wrong in a way that it should not. The terminal has details.",)


def is_own_page(hosts: list[str], origins: list[str]) -> bool:
    """By a request's Host and Origin headers.

    Any page may send a request to this machine, but its browser says where the page is from.
    A page that points its own name at 127.0.0.1 shows in the Host. The port is left open, since
    an SSH tunnel may change it.
    """
    return (
        len(hosts) == 1
        and re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?", hosts[0]) is not None
        and origins in ([], [f"http://{hosts[0]}"])
    )
