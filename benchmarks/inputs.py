"""The inputs, written to a folder at a given scale."""

import csv
import gzip
import json
import os
import re
import time
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import pages

BASE = "https://site.example/"
CHANGE_EVERY = 100
"""One page in so many has changed since yesterday."""
DISTINCT_DETAILS = 200


@dataclass(frozen=True)
class Input:
    count: int
    """At the small size."""
    unit: str
    write: Callable
    grows: bool = True
    is_served: bool = False


def write_pages(make, folder, prose, count):
    for number in range(count):
        (folder / f"{number}.html").write_text(make(prose, number), "utf-8")


def write_one_page(make, folder, prose, count):
    (folder / "0.html").write_text(make(prose, count), "utf-8")


def write_listing_and_warc(folder, prose, count):
    write_pages(pages.listing, folder, prose, count)
    with folder.with_suffix(".warc.gz").open("wb") as archive:
        for number in range(count):
            body = (folder / f"{number}.html").read_bytes()
            response = (
                b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n"
                b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
            )
            head = (
                f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Date: 2025-01-01T00:00:00Z\r\n"
                f"WARC-Record-ID: <urn:uuid:00000000-0000-4000-8000-{number:012}>\r\n"
                f"WARC-Target-URI: {BASE}{number}.html\r\n"
                f"Content-Type: application/http; msgtype=response\r\n"
                f"Content-Length: {len(response)}\r\n\r\n"
            )
            archive.write(gzip.compress(head.encode() + response + b"\r\n\r\n", 3))


def write_feed(folder, prose, count):
    rows = [[f"S{row}", pages.description(prose)] for row in range(count)]
    _write_csv(folder.with_suffix(".csv"), [["sku", "html"], *rows])


def write_details(folder, prose, count):
    """Hard links keep this off the disk. A page that `yesterday` edits has a file of its own."""
    for number in range(count):
        path = folder / f"{number}.html"
        if number < DISTINCT_DETAILS or number % CHANGE_EVERY == 0:
            path.write_text(pages.detail(prose, number), "utf-8")
        else:
            path.hardlink_to(folder / f"{number % DISTINCT_DETAILS}.html")


def write_details_and_examples(folder, prose, count):
    write_details(folder, prose, count)
    rows = [["page", "summary", "author"]]
    for path in sorted(folder.iterdir())[:3]:
        fields = re.search(r'description" content="(.*?)".*/staff/\d+">(.*?)<', _text(path), re.S)
        rows.append([f"{folder.name}/{path.name}", *fields.groups()])
    _write_csv(folder.with_suffix(".csv"), rows)


def write_catalogue(folder, prose, count):
    makers = 5 * count
    write_pages(partial(pages.catalogue, makers=makers), folder, prose, count)
    _write_csv(folder.parent / "makers.csv", [("name", "iri"), *map(pages.maker, range(makers))])


def write_redesign(folder, prose, count):
    (old := folder.with_suffix(".old")).mkdir()
    write_catalogue(old, prose, count)
    for path in old.iterdir():
        (folder / path.name).write_text(pages.redesigned(_text(path)), "utf-8")


def write_reference(folder, prose, count):
    write_pages(partial(pages.reference, pages=count), folder, prose, count)


def write_shop(folder, prose, count):
    write_pages(partial(pages.shop, pages=count), folder, prose, count)


def write_api(folder, prose, count):
    for number in range(count):
        (folder / f"{number}.json").write_text(
            json.dumps({"products": pages.products(prose, number)})
        )


def _text(path):
    return path.read_text("utf-8")


def _write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


INPUTS = {
    "listing": Input(800, "pages", write_listing_and_warc),
    "table": Input(10_000, "rows", partial(write_one_page, pages.table)),
    "articles": Input(80, "pages", partial(write_pages, pages.article)),
    "details": Input(500, "pages", write_details),
    "manual": Input(2000, "headings", partial(write_one_page, pages.manual)),
    "products": Input(200, "pages", partial(write_pages, pages.product)),
    "rdfa": Input(20, "pages", partial(write_pages, pages.product)),
    "feed": Input(4000, "feed rows", write_feed),
    "catalogue": Input(200, "pages", write_catalogue),
    "reference": Input(500, "pages", write_reference),
    "cross table": Input(1000, "rows", partial(write_one_page, pages.cross_table)),
    "glossary": Input(2000, "rows", partial(write_one_page, pages.glossary)),
    "validation": Input(20, "pages", write_reference),
    "examples": Input(10, "pages", write_details_and_examples),
    "redesign": Input(30, "pages", write_redesign),
    "list": Input(50, "records", partial(write_one_page, pages.long_list)),
    "shop": Input(200, "pages", write_shop),
    "shop data": Input(150, "pages", partial(write_pages, pages.shop_data)),
    "events": Input(50, "pages", partial(write_pages, pages.events)),
    "graph": Input(100, "pages", write_shop),
    "site": Input(100, "pages", write_shop, is_served=True),
    "api": Input(100, "pages", write_api, is_served=True),
    "start-up": Input(1, "page", partial(write_pages, pages.listing), grows=False),
}


def write_input(name, folder, count, seed):
    folder.mkdir()
    INPUTS[name].write(folder, pages.Prose(f"{name} {seed}"), count)


@contextmanager
def yesterday(folder, every):
    """Meanwhile, one page in `every` has other headings."""
    numbers = range(0, len(os.listdir(folder)), every)
    today = {path: path.read_bytes() for path in (folder / f"{n}.html" for n in numbers)}
    for path, content in today.items():
        path.write_bytes(re.sub(rb"</h[13]>", rb" (draft)\g<0>", content))
        os.utime(path, (time.time() - 86_400,) * 2)
    yield
    for path, content in today.items():
        path.write_bytes(content)
