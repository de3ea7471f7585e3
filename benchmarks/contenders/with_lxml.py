"""A typical script: lxml, selectors compiled once by cssselect, and one rdflib graph."""

from itertools import count, takewhile
from urllib.parse import urljoin

import job
import lxml.html
from lxml.cssselect import CSSSelector
from rdflib import RDF, XSD, Graph, Literal, Namespace, URIRef

EX = Namespace(f"{job.BASE}ns#")
LINK = CSSSelector("a")
ROW = CSSSelector("#stations tbody tr")
CELL = CSSSelector("td")
numbers = count()


def text(element):
    return " ".join(element.text_content().split())


def converts_pages(describe):
    """Make a job of a function that yields a class and its values for each thing in a page."""

    def convert(folder, output):
        graph = Graph()
        for path in folder.iterdir():
            page = URIRef(job.BASE + path.name)
            for kind, values in describe(lxml.html.parse(path).getroot()):
                subject = URIRef(f"{page}#h2r-{next(numbers)}")
                graph.add((page, EX[kind.lower()], subject))
                graph.add((subject, RDF.type, EX[kind]))
                for name, value in values.items():
                    term = Literal(value) if type(value) is str else value
                    graph.add((subject, EX[name], term))
        job.keep_graph(graph, output)

    convert.__name__ = describe.__name__
    return convert


CARD = CSSSelector("article.card")
CARD_FIELDS = {
    "name": CSSSelector(".title"),
    "summary": CSSSelector(".summary"),
    "price": CSSSelector(".price"),
}


@converts_pages
def listing(root):
    for card in CARD(root):
        values = {name: text(select(card)[0]) for name, select in CARD_FIELDS.items()}
        yield "Product", values | {"link": LINK(card)[0].get("href")}


def stations(root):
    for row in ROW(root):
        cells = zip(("code", "name", "riders", "km", "opened"), map(text, CELL(row)), strict=True)
        yield dict(cells, link=LINK(row)[0].get("href"))


@converts_pages
def table(root):
    return (("Station", values) for values in stations(root))


@converts_pages
def typed(root):
    for values in stations(root):
        values["riders"] = Literal(int(values["riders"].replace(",", "")))
        values["km"] = Literal(values["km"], datatype=XSD.decimal)
        values["opened"] = Literal(values["opened"], datatype=XSD.date)
        values["link"] = URIRef(urljoin(job.BASE, values["link"]))
        yield "Station", values


ANCHOR, HEADING, PARAGRAPH = map(CSSSelector, ("a[href]", "h1, h2, h3", "p"))


@converts_pages
def articles(root):
    for link in ANCHOR(root):
        yield "Link", {"label": text(link), "target": link.get("href")}
    for heading in HEADING(root):
        yield "Heading", {"title": text(heading)}
    for paragraph in PARAGRAPH(root):
        yield "Paragraph", {"text": text(paragraph)}


@converts_pages
def sections(root):
    for heading in root.iter("h2"):
        members = takewhile(lambda element: element.tag != "h2", heading.itersiblings())
        yield "Section", {"title": text(heading), "text": " ".join(map(text, members))}


@converts_pages
def cells(root):
    header, *rows = root.iter("tr")
    for row in rows:
        for year, cell in zip(header[1:], row[1:], strict=True):
            riders = Literal(int(text(cell).replace(",", "")))
            yield "Count", {"code": text(row[0]), "year": text(year), "riders": riders}


@converts_pages
def searches(root):
    edition, last = text(root.find_class("edition")[0]), text(root.findall(".//dd")[-1])
    for term in root.iter("dt"):
        meaning = term.getnext()
        values = {"edition": edition, "printing": edition, "last": last, "key": text(meaning[0])}
        yield "Term", values | {"meaning": text(meaning), "sense": text(meaning)}


def reference(folder, output):
    graph, entry = Graph(), Namespace(f"{job.BASE}entry/")
    for path in folder.iterdir():
        for section in lxml.html.parse(path).iter("section"):
            subject = entry[text(section[0])]
            graph.add((subject, RDF.type, EX.Entry))
            graph.add((subject, EX.name, Literal(text(section[0]))))
            for mention in section.iter("code"):
                graph.add((subject, EX.mentions, entry[text(mention)]))
    job.keep_graph(graph, output)


job.run(listing, table, typed, articles, sections, cells, searches, reference)
