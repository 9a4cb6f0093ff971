import gzip
import threading

import pytest

from evalcite.core.errors import InputError
from evalcite.features.claims.sources.addresses import is_public, may_follow
from evalcite.features.claims.sources.fetch import Limits
from evalcite.features.claims.sources.load import load
from support.pages import pdf
from support.site import Site, reply
from support.tls import isolate

CHINESE = "模型在测试集上的准确率达到92.1%。"


def fetch(source, root=None, **limits):
    """The page's text, or the reason why there is none."""
    page = load(root, [source], Limits(**limits))[source]
    if isinstance(page, InputError):
        return f"unreachable: {page}"
    return page.obstacle or " ".join(block.text for block in page.blocks)


@pytest.mark.parametrize(
    ("text", "encoding", "header", "meta"),
    [
        (CHINESE, "gbk", "; charset=gbk", ""),
        (CHINESE + "镕", "gbk", "", "gb2312"),
        (CHINESE, "gbk", "", ""),
        (CHINESE, "gbk", "; charset=utf-8", "utf-8"),
        (CHINESE, "gbk", "; charset=iso-8859-1", ""),
        ("准确率 92.1%", "gbk", "; charset=utf-8", ""),
        (CHINESE, "utf-8", "; charset=gbk", "gbk"),
        (CHINESE, "utf-8", "; charset=nonsense", ""),
        (CHINESE, "utf-16", "; charset=utf-8", ""),
        ("模型在測試集上的準確率達到92.1%。", "big5", "; charset=big5", ""),
        ("正解率は92.1%です。", "shift_jis", "", "Shift_JIS"),
        ("Η ακρίβεια είναι 92.1%", "cp1253", "; charset=iso-8859-1", "windows-1253"),
        ("Précision: 92.1 ± 0.2", "cp1252", "; charset=iso-8859-1", ""),
    ],
)
def test_encodings(site, text, encoding, header, meta):
    html = f'<html><head><meta charset="{meta}"></head><body><p>{text}</p></body></html>'
    assert fetch(site.serve("/", html.encode(encoding), Content_Type=f"text/html{header}")) == text


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ('<html><body><div id="root"></div><script src="a.js"></script>', 200, "JavaScript. Save a copy"),
        (
            "<html><noscript>Please enable JavaScript</noscript><p>Acme Inc, all rights reserved",
            200,
            "JavaScript",
        ),
        ("<html><title>Just a moment...</title><p>Checking your browser", 200, "bot wall"),
        ("<html><p>请完成人机验证", 200, "bot wall"),
        ("<html><title>Just a moment...</title>", 503, "HTTP 503: a bot wall"),
        ("no", 403, "Save a copy"),
        ("no", 404, "HTTP 404"),
        ("no", 500, "HTTP 500"),
        ("", 200, "it is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\xff\xfe\x90\0\0", 200, "not PDF, .docx"),
        (b"%PDF-1.4 and no more", 200, "PDF is damaged"),
        (pdf([]), 200, "PDF has no text"),
    ],
)
def test_what_is_not_the_page_is_named(site, body, status, words):
    assert words in fetch(site.serve("/", body, status))


def test_a_page_that_is_cut_short_is_not_read(site):
    assert "fetch failed" in fetch(site.serve("/", "<p>half", Content_Length=1000))


def test_the_size_limit_counts_unpacked_bytes(site):
    address = site.serve("/", gzip.compress(b"a" * 2**21), Content_Encoding="gzip")
    assert "larger than 1 MB" in fetch(address, size=2**20)


def test_the_time_limit(site):
    released = threading.Event()
    assert "timed out after 0.05 s" in fetch(site.serve("/", lambda _: released.wait(30)), seconds=0.05)
    released.set()


def test_redirects(site):
    site.serve("/new", "here")
    assert fetch(site.serve("/old", "", 301, Location="new#top")) == "here"
    assert "more than 5 times" in fetch(site.serve("/loop", "", 302, Location="/loop"))
    assert "not http(s)" in fetch(site.serve("/file", "", 302, Location="file:///nowhere"))
    assert "holds credentials" in fetch(
        site.serve("/u", "", 302, Location=site.address.replace("//", "//a:b@"))
    )


def test_a_public_host_cannot_redirect_to_a_private_one(site):
    with Site() as inner:
        # Both are on loopback. The classifier calls the first address that it is asked about public.
        answers = iter([True])
        address = site.serve("/", "", 302, Location=inner.serve("/", "secret"))
        assert "private address" in fetch(address, public=lambda _: next(answers, False))
        assert inner.requests == []
        assert fetch(address) == "secret"


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
        *("::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "224.0.0.1"),
    ],
)
def test_the_redirect_rule(address):
    public = "93.184.216.34"
    assert is_public(public)
    assert not may_follow([public], [address])
    assert not may_follow([address, public], [public, address])
    assert may_follow([], [address])
    assert may_follow([address], [address, public])


def test_no_credentials_are_sent(site, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    site.serve("/next", "here")
    fetch(site.serve("/", "", 302, Location="/next", Set_Cookie="id=1"))
    assert [(h["Authorization"], h["Cookie"], h["User-Agent"][:8]) for _, h in site.requests] == [
        (None, None, "evalcite")
    ] * 2


def test_a_page_is_fetched_through_the_same_proxies_as_a_target(site, monkeypatch):
    isolate(monkeypatch)
    site.serve("http://page.invalid/", "here")
    monkeypatch.setenv("ALL_PROXY", site.address)
    assert fetch("http://page.invalid/") == "here"
    monkeypatch.setenv("ALL_PROXY", "gopher://127.0.0.1")
    assert fetch("http://page.invalid/").startswith("unreachable: the proxy in HTTP_PROXY or ALL_PROXY")


@pytest.mark.parametrize("pause", [0, "Thu, 01 Jan 1970 00:00:00 GMT"])
def test_a_busy_server_is_asked_once_more(site, pause):
    answers = iter([reply("", 429, Retry_After=pause), reply("here")])
    assert fetch(site.serve("/", lambda request: next(answers)(request))) == "here"


def test_two_fetches_at_a_time_from_one_host_and_each_address_once(site):
    pair, inside, most = threading.Barrier(2), [], []

    def answer(request):
        inside.append(request)
        most.append(len(inside))
        pair.wait(30)
        inside.remove(request)
        reply("here")(request)

    addresses = [site.serve(f"/{number}", answer) for number in range(6)]
    pages = load(None, addresses * 2, Limits())
    assert (len(pages), len(site.requests), max(most)) == (6, 6, 2)


def test_only_the_projects_own_files_are_read(repo, tmp_path):
    outside = tmp_path / "outside.md"
    outside.write_text("secret")
    (repo.path / "link.md").symlink_to(outside)
    for name in ("../outside.md", str(outside), "link.md", ".git/config", "docs/../../outside.md"):
        assert "outside the project" in fetch(name, repo.path)
    assert "not http(s)" in fetch(outside.as_uri(), repo.path)
    assert "no such file" in fetch("absent.md", repo.path)


def test_a_server_that_has_stopped():
    with Site() as stopped:
        address = stopped.serve("/", "here")
    assert "fetch failed" in fetch(address)
