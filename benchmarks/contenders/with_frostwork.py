"""frostwork, tuned: one scan of each page's bytes, all cores, and N-Triples written as text."""

from functools import partial
from multiprocessing import Pool

import job
from frostwork import Page

EX = f"{job.BASE}ns#"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"


def text_of(selector):
    return f"{selector} ::text", "join", ""


def literal(text):
    return " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"')


def resources(schema, path):
    """A resource for each match of a group, whose name starts with the class."""
    page, lines = job.BASE + path.name, []
    for group, rows in schema.extract(path.read_bytes(), "utf-8").to_dict().items():
        kind = group.split()[0]
        link, typed = f"<{page}> <{EX}{kind.lower()}>", f"{TYPE} <{EX}{kind}>"
        for row in rows:
            subject = f"<{page}#h2r-{len(lines)}>"
            lines.append(f"{link} {subject} .\n{subject} {typed} .\n")
            for name, text in row.items():
                lines.append(f'{subject} <{EX}{name}> "{literal(text)}" .\n')
    return "".join(lines).encode()


CARD = {"name": text_of(".title"), "summary": text_of(".summary"), "price": text_of(".price")}
LISTING = Page().many("Product", "article.card", CARD | {"link": "a::attr(href)"})

ARTICLE = Page().many("Link", "a[href]", {"label": text_of("a"), "target": "a::attr(href)"})
ARTICLE.many("Paragraph", "p", {"text": text_of("p")})
for tag in ("h1", "h2", "h3"):
    ARTICLE.many(f"Heading {tag}", tag, {"title": text_of(tag)})

# Every match, as a rule gives. With only the first of each, the scan could stop early.
DETAIL = (
    Page()
    .field_all("title", "head > title::text")
    .field_all("headline", "article h1::text")
    .field_all("summary", "meta[name=description]::attr(content)")
    .field_all("address", "link[rel=canonical]::attr(href)")
    .field_all("author", ".author::text")
    .field_all("published", "time::attr(datetime)")
)


def listing_page(path):
    return resources(LISTING, path)


def article_page(path):
    return resources(ARTICLE, path)


def detail_page(path):
    fields = DETAIL.extract(path.read_bytes(), "utf-8").to_dict()
    return "".join(
        f'<{job.BASE}{path.name}> <{EX}{name}> "{literal(text)}" .\n'
        for name, texts in fields.items()
        for text in texts
    ).encode()


def convert(convert_page, folder, output):
    with Pool() as pool, open(output, "wb") as file:
        file.writelines(pool.imap(convert_page, folder.iterdir(), chunksize=32))


if __name__ == "__main__":
    pages = {"listing": listing_page, "articles": article_page, "details": detail_page}
    job.run(**{name: partial(convert, function) for name, function in pages.items()})
