"""A running studio, and a client that makes the requests of its page."""

import http.client
import io
import json
import secrets
import threading
import tomllib
import zipfile
from contextlib import closing, contextmanager
from urllib.parse import urlencode

import numpy as np

from sogo_cad.design import Design
from sogo_cad.studio.app import Studio, listen
from sogo_cad.studio.design_files import Opened

TIMEOUT_SECONDS = 150


@contextmanager
def running(design, second_process=False, port=0):
    """A second process would load the CAD kernel once more for each studio."""
    done = threading.Event()
    with listen(port) as listening, Studio(Opened(design), listening, second_process) as studio:
        thread = threading.Thread(target=studio.worker.work, args=(done.is_set,))
        thread.start()
        try:
            yield studio
        finally:
            done.set()
            thread.join()


class RefusedError(Exception):
    def __init__(self, problems):
        super().__init__("\n".join(problem["text"] for problem in problems))
        self.problems = problems
        self.keys = [next(iter(problem["keys"]), None) for problem in problems]


class Client:
    def __init__(self, studio):
        self.url = studio.url
        self.setup = self.request("POST", "/api/start", b"{}")
        self.values = dict(self.setup["start"])

    def send(self, method, path, body=None, headers=None):
        """Returns the connection, without waiting for the answer."""
        address = self.url.removeprefix("http://")
        connection = http.client.HTTPConnection(address, timeout=TIMEOUT_SECONDS)
        connection.request(method, path, body, headers or {})
        return connection

    def status(self, method, path, body=None, **headers):
        with closing(self.send(method, path, body, headers)) as connection:
            return connection.getresponse().status

    def request(self, method, path, body=None, headers=None):
        with closing(self.send(method, path, body, headers)) as connection:
            response = connection.getresponse()
            data = response.read()
        if response.status == 422:
            raise RefusedError(json.loads(data)["problems"])
        assert response.status == 200
        return json.loads(data) if "json" in response.headers["Content-Type"] else data

    def ask(self, action, changes=None, **data):
        """`changes` hold for this request only."""
        body = json.dumps({"values": self.values | (changes or {}), **data})
        return self.request("POST", f"/api/{action}", body)

    def drop(self, action, files, **data):
        """`files` has each one's content by its name. The form takes the changes that come back."""
        drop = secrets.token_hex(8)
        for name, content in files.items():
            self.request("POST", f"/api/upload?{urlencode({'drop': drop, 'name': name})}", content)
        result = self.ask(action, drop=drop, **data)
        self.values |= result.get("changes", {})
        return result

    def token(self, name, content, player="player1"):
        return self.drop("token", {name: content}, player=player)

    def design(self, changes=None):
        return Design.model_validate(tomllib.loads(self.ask("toml", changes)["text"]))

    def mesh(self, digest):
        data = self.request("GET", f"/mesh/{digest}")
        count = int.from_bytes(data[:4], "little")
        vertices = np.frombuffer(data, "<f4", 3 * count, 4).reshape(-1, 3)
        return vertices, np.frombuffer(data, "<u4", offset=4 + vertices.nbytes).reshape(-1, 3)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
