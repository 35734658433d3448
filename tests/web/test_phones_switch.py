"""Letting phones in from the page. 127.0.0.2 is this machine too, but reaches only an open server."""

import socket
import ssl
from urllib.parse import urlsplit

import httpx
import pytest

from tablekeeper.app.certificate import certificate_file
from tests.support import xactika
from tests.support.server import server_thread


@pytest.fixture
def server():
    with server_thread() as running:
        yield running


def switch(server, on, **headers):
    return server.client.post("/page/phones/switch", json={"on": on}, headers=headers)


def phone_of(server):
    return httpx.Client(base_url=server.url.replace("127.0.0.1", "127.0.0.2"), trust_env=False, timeout=30)


def test_phones_get_in_while_the_switch_is_on_and_the_tables_own_page_never_notices(server):
    server.start(xactika.header())
    with phone_of(server) as phone, server.client.stream("GET", "/page/stream") as own:
        own_updates = (line for line in own.iter_lines() if "data-match" in line)
        for _ in range(2):
            assert any("let-phones-in" in line for line in own_updates)
            with pytest.raises(httpx.ConnectError):
                phone.get("/")
            assert [switch(server, True).status_code for _ in range(2)] == [200, 200]
            assert any("Join with a phone" in line for line in own_updates)
            secure = f"https://127.0.0.1:{server.app.https_port}/"
            trusting = ssl.create_default_context(cafile=certificate_file())
            assert httpx.get(secure, verify=trusting, trust_env=False).status_code == 200
            with phone.stream("GET", "/page/stream") as stream:
                assert switch(server, False).status_code == 200
                with pytest.raises(httpx.TransportError, match=r"closed|reset"):
                    stream.read()
            with pytest.raises(httpx.ConnectError):
                httpx.get(secure, verify=trusting, trust_env=False)


def test_only_this_machine_shuts_phones_out(server):
    elsewhere = {"X-Forwarded-For": "192.0.2.7"}
    assert switch(server, True, **elsewhere).status_code == 403
    switch(server, True)
    server.client.get(f"/pair/{server.app.access.pairing.code()}", headers=elsewhere)
    assert switch(server, False, **elsewhere).json()["code"] == "not_local"
    assert server.app.lan


def test_a_port_that_cannot_be_opened_leaves_the_table_as_it_was(server):
    with socket.create_server(("127.0.0.2", urlsplit(server.url).port)):
        assert "Cannot listen" in switch(server, True).json()["message"]
    assert not server.app.lan
    assert httpx.get(server.url, trust_env=False).status_code == 200
