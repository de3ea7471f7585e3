"""Passwords and tokens reach no message, IRI or stored file."""

import pytest
from sources.web.titles import YAML, page, run


def files_with_secret(folder):
    return [path for path in folder.rglob("*") if path.is_file() and b"s3same" in path.read_bytes()]


@pytest.mark.parametrize(
    "call",
    [
        "http://u:s3same@HOST/",
        "run u:s3same@HOST/p a.html",
        "run http://u:s3same@HOST/p a.html",
        "run p.yaml u:s3same@HOST",
        "run p.yaml htp://u:s3same@HOST",
        "run p.yaml http:/u:s3same@HOST",
        "run p.yaml http://u:s3same/s3same@HOST",
        "run p.yaml HOST/?t=s3same",
        "run p.yaml a.html --store-auht u:s3same",
        "run p.yaml a.html --store-auht=s3same",
        "run p.yaml a.html --workers http://u:s3same@HOST/",
        "run p.yaml a.html --header Cookie: id=s3same",
    ],
)
def test_a_wrong_call_does_not_repeat_a_secret(cli, serve, tmp_path, call):
    (tmp_path / "p.yaml").write_text(YAML)
    (tmp_path / "a.html").write_text(page("A"))
    done = cli(*call.replace("HOST", serve({}).url.removeprefix("http://")).split())
    assert done.returncode == 2 and "s3same" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "base", ["https://u:s3same@mill.example/", "https://mill.example/?token=1"]
)
def test_the_base_loses_its_secrets(tmp_path, base):
    (tmp_path / "a.html").write_text(page("A"))
    assert run(tmp_path, base=base).pages == [("https://mill.example/a.html", "A")]


def test_a_sitemaps_token_is_stored_nowhere(cli, serve, tmp_path):
    site = serve({"/a": page("A")})
    children = "".join(f"<sitemap><loc>{site.url}/{n}?token=s3same</loc></sitemap>" for n in "12")
    site.pages["/map?token=s3same"] = f"<sitemapindex>{children}</sitemapindex>"
    site.pages["/1?token=s3same"] = f"{site.url}/a"
    (tmp_path / "p.yaml").write_text(YAML)
    stored = ["--cache", "c", "--state", "s", "--report", "r.json", "-o", "o.nq", "--rate", "0"]
    done = cli("run", "p.yaml", "--sitemap", f"{site.url}/map?token=s3same", *stored)
    assert done.returncode == 1 and "/2?token=…" in done.stderr
    assert "s3same" not in done.stderr and not files_with_secret(tmp_path)


def test_a_token_in_a_pages_url_gives_a_warning(serve):
    site = serve({"/a?token=s3same": page("A"), "/b?key=oats": page("B")})
    [warning] = run([site.url + path for path in site.pages]).warnings
    assert "--header" in warning and warning.endswith("/a?token=…")


@pytest.mark.parametrize("name", ["api_key", "apiKey", "access_token"])
def test_an_api_key_is_sent_but_stored_nowhere(cli, serve, tmp_path, name):
    site = serve({f"/l?{name}=s3same&page={n}": page(title) for n, title in enumerate("AB", 1)})
    (tmp_path / "p.yaml").write_text(f"paging: page\n{YAML}")
    stored = ["--cache", "c", "--state", "s", "--report", "r.json", "-o", "o.nq", "--rate", "0"]
    done = cli("run", "p.yaml", f"{site.url}/l?{name}=s3same&page=1", *stored)
    assert done.returncode == 0 and f"<{site.url}/l?page=2>" in (tmp_path / "o.nq").read_text()
    assert "s3same" not in done.stderr and not files_with_secret(tmp_path)


def test_each_api_key_has_its_own_pages_in_the_cache(serve, tmp_path):
    site = serve({f"/me?api_key={key}": page(key) for key in "AB"})
    for key in "AB":
        assert run(f"{site.url}/me?api_key={key}", cache=tmp_path, max_age=60).titles == [key]
