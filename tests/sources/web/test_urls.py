import asyncio
import time
from email.utils import formatdate
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from html2rdf import iris
from html2rdf.sources.responses import page_from_body
from html2rdf.sources.web import retrying, transport
from html2rdf.sources.web.addresses import is_private
from html2rdf.sources.web.urls import web_url


def test_spellings_of_one_url_share_a_key():
    spellings = [
        "HTTP://Bücher.example:80/a/../é%7e?q=%2f#x",
        "http://u:p@xn--bcher-kva.example/%c3%a9~?q=%2F",
    ]
    assert {web_url(text).key for text in spellings} == {
        "http://xn--bcher-kva.example/%C3%A9~?q=%2F"
    }
    assert web_url("http://a.example/a%2Fb").key != web_url("http://a.example/a/b").key


@given(st.text("ab1:/?#@[]%.\\ é\t-"), st.sampled_from(["", "//", "https://"]))
def test_any_link_is_refused_or_gives_a_stable_iri_without_a_login(text, start):
    if url := web_url(start + text, "http://a.example/b/c"):
        assert iris.is_absolute_iri(url.text)
        assert "@" not in url.text.split("/")[2]
        assert web_url(url.text).key == web_url(url.key).key == url.key


@given(st.lists(st.sampled_from([*"a/?#.~'%@:é", ";jsessionid=1", "PHPSESSID=2", "%7e"])))
def test_the_short_cuts_for_plain_urls_change_nothing(pieces):
    link = "http://a.example:8080/" + "".join(pieces)
    # A leading space, which browsers drop, keeps a link off the short cuts.
    assert (url := web_url(link)) == web_url(f" {link}")
    assert url.key == web_url(url.text.replace("~", "%7E")).key


@given(st.text())
def test_any_header_gives_a_bounded_pause_and_a_content_type(text):
    assert 0 < retrying.pause_before_retry(0, text) <= retrying.LONGEST_PAUSE
    assert page_from_body(b"", f"Text/HTML; charset={text}", "urn:a", "").media_type == "text/html"


def test_retry_after_is_seconds_or_a_date():
    assert retrying.pause_before_retry(0, "12") == 12
    assert retrying.pause_before_retry(0, formatdate(time.time() + 3600, usegmt=True)) == 60
    assert retrying.parse_retry_after(formatdate(0, usegmt=True)) == 0


def test_private_addresses():
    assert all(map(is_private, ["127.0.0.1", "0.0.0.0", "10.0.0.1", "169.254.0.1", "100.64.0.1"]))
    assert all(map(is_private, ["::1", "fd00::1", "fe80::1%lo", "::ffff:10.0.0.1"]))
    assert all(map(is_private, ["64:ff9b::a00:1", "2002:a00:1::"]))


def test_public_addresses():
    assert not any(map(is_private, ["93.184.215.14", "2606:2800::1", "64:ff9b::5db8:d70e"]))


def test_requests_to_an_origin_take_turns(monkeypatch):
    clock = [0]

    async def sleep(seconds):
        clock[0] += seconds

    async def turns():
        limiter, times = transport.RateLimiter(), []
        for pause in (0, 0, 10, 0):
            limiter.pause(pause)
            await limiter.wait(2)
            times.append(clock[0])
        return times

    monkeypatch.setattr(transport, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(asyncio, "sleep", sleep)
    assert asyncio.run(turns()) == [0, 2, 12, 14]
