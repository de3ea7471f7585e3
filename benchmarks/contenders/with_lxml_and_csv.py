"""A typical loop over a feed: the csv module, and lxml for each row."""

import csv
import re

import job
import lxml.html
from lxml.cssselect import CSSSelector


def text(element):
    return " ".join(element.text_content().split())


def feed(source, output):
    name, material, weight = map(CSSSelector, ("h2", "ul > li", ".weight"))
    with (
        open(source, encoding="utf-8", newline="") as rows,
        open(output, "w", encoding="utf-8", newline="") as file,
    ):
        reader, writer = csv.reader(rows), csv.writer(file)
        writer.writerow([*next(reader), "name", "material", "kilograms"])
        for row in reader:
            root = lxml.html.fromstring(row[1])
            kilograms = re.search(r"([\d.]+) kg", text(weight(root)[0]))[1]
            writer.writerow([*row, text(name(root)[0]), text(material(root)[0]), kilograms])


job.run(feed)
