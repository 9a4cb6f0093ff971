"""The services here have names that never resolve, so only a proxy on this machine can answer for them."""

import socket

import pytest
from yarl import URL

from evalcite.web.proxies import proxy_for
from support.tls import SocksTunnel, isolate


@pytest.fixture(autouse=True)
def _no_other_proxy(monkeypatch):
    isolate(monkeypatch)


def test_all_proxy_is_used(project, service, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", service.url)
    project.aim("http://service.invalid/ask")
    assert project.stages()["metrics"]["pass"]["value"] == 1
    assert service.requests[0].path == "http://service.invalid/ask"


def test_a_socks_proxy_is_given_the_name(project, service, monkeypatch):
    with SocksTunnel() as proxy:
        monkeypatch.setenv("all_proxy", f"socks5h://127.0.0.1:{proxy.server_port}")
        project.aim(f"http://service.invalid:{service.server_port}/ask")
        assert project.stages()["metrics"]["pass"]["value"] == 1
    assert set(proxy.requests) == {"service.invalid"}


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_proxy_that_is_down_is_named_without_its_password(project, monkeypatch, scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:hunter2-0123@{address}")
        project.aim("http://service.invalid/ask")
        said = project.call(code=2).err
    assert f"the proxy {scheme}://{address}. To do without it, add the service's host to NO_PROXY" in said
    assert "hunter2" not in said


def test_which_proxy_a_url_gets(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "all.invalid:1")
    monkeypatch.setenv("HTTPS_PROXY", "http://secure.invalid:2")
    monkeypatch.setenv("NO_PROXY", ".inside.invalid")
    assert proxy_for(URL("http://a.invalid")) == URL("http://all.invalid:1")
    assert proxy_for(URL("https://a.invalid")) == URL("http://secure.invalid:2")
    for host in ("a.inside.invalid", "localhost", "127.0.0.1", "[::1]"):
        assert proxy_for(URL(f"http://{host}")) is None
