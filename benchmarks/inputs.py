"""The inputs, written to a folder at a given scale."""

import csv
import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pages

BASE = "https://site.example/"


@dataclass(frozen=True)
class Input:
    count: int
    """At the small size."""
    unit: str
    write: Callable
    grows: bool = True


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
    with folder.with_suffix(".csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["sku", "html"])
        writer.writerows([f"S{row}", pages.description(prose)] for row in range(count))


INPUTS = {
    "listing": Input(800, "pages", write_listing_and_warc),
    "table": Input(10_000, "rows", partial(write_one_page, pages.table)),
    "articles": Input(80, "pages", partial(write_pages, pages.article)),
    "manual": Input(3000, "headings", partial(write_one_page, pages.manual)),
    "products": Input(400, "pages", partial(write_pages, pages.product)),
    "rdfa": Input(20, "pages", partial(write_pages, pages.product)),
    "feed": Input(4000, "feed rows", write_feed),
    "graph": Input(150, "pages", partial(write_pages, pages.listing)),
    "site": Input(50, "pages", partial(write_pages, pages.listing)),
    "start-up": Input(1, "page", partial(write_pages, pages.listing), grows=False),
}


def write_input(name, folder, count, seed):
    folder.mkdir()
    INPUTS[name].write(folder, pages.Prose(f"{name} {seed}"), count)
