"""The real server, in this process or in one of its own, on a free loopback port."""

import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
from fastapi import FastAPI
from fastapi.testclient import TestClient

from tablekeeper.app.assembly import App, open_app
from tablekeeper.records.tables import MAIN_TABLE
from tablekeeper.web import routes
from tablekeeper.web.app import create_app
from tablekeeper.web.server import Server, listen

PATIENCE_S = 30


def wait_until(condition):
    give_up_s = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < give_up_s, "still not true"
        time.sleep(0.005)
    return value


@dataclass
class Running:
    url: str
    client: httpx.Client
    app: App | None = None
    web: FastAPI | None = None
    process: subprocess.Popen | None = None

    hosted = property(lambda self: self.app.tables[MAIN_TABLE])
    loop = property(lambda self: self.hosted.loop)
    devices = property(lambda self: self.hosted.devices)
    rig = property(lambda self: self.hosted.virtual.rig)
    store = property(lambda self: self.app.store)

    def settled(self):
        """The snapshot, once the loop has done all that was queued."""
        self.loop.call(lambda table: None).result()
        return self.loop.snapshot

    def session(self, kind):
        return self.web.state.sessions[self.hosted, kind]

    def start(self, header):
        answer = self.client.post("/api/matches", json=header)
        assert answer.status_code == 201, answer.text
        return answer.json()["id"]

    def send(self, match_id, *events):
        """Each must be accepted."""
        for event in events:
            answer = self.client.post(f"/api/matches/{match_id}/events", json=event)
            assert answer.status_code == 200, (event, answer.text)
        return answer.json()

    def result(self, match_id):
        return self.client.get(f"/api/matches/{match_id}").json()


def client_of(app, address="127.0.0.1"):
    """Calls the application directly, as if from that address. No socket is opened."""
    return TestClient(create_app(app), base_url="http://localhost", client=(address, 50000))


def all_routes(client):
    """As (method, path), once every module of routes has been asked for."""
    for word in routes.MODULES:
        client.options(f"/{word}")
    return list(_routes_of(client.app))


def _routes_of(router):
    for route in router.routes:
        nested = getattr(route, "original_router", None)
        if nested:
            yield from _routes_of(nested)
        for method in getattr(route, "methods", ()):
            yield method, route.path


@contextmanager
def application(**options):
    with open_app(**options) as app, client_of(app) as client:
        yield Running("http://localhost", client, app, client.app)


@contextmanager
def server_thread(port=0, https_port=None, **options):
    with open_app(**options) as app, listen(port, lan=False) as listener:
        server = Server(app)
        if https_port is not None:
            server.add_https(listen(https_port, lan=False), listener.getsockname()[1])
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=url, timeout=PATIENCE_S, trust_env=False) as client:
                yield Running(url, client, app, server.config.app)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def server_process(*options, command=(sys.executable, "-m", "tablekeeper"), **popen):
    arguments = [*command, "serve", "--port", "0", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            url = re.search(r"http://\S+(?=/)", process.stdout.readline())[0]
            with httpx.Client(base_url=url, timeout=PATIENCE_S, trust_env=False) as client:
                yield Running(url, client, process=process)
        finally:
            process.kill()
