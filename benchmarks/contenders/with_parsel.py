"""parsel, the selectors of Scrapy."""

import job
from parsel import Selector


def pages(folder):
    return (Selector(path.read_text("utf-8")) for path in folder.iterdir())


def texts(selection):
    return [" ".join(match.root.text_content().split()) for match in selection]


def links(folder, output):
    found = (page.css("a[href]::attr(href)").getall() for page in pages(folder))
    job.write_json_lines(found, output)


def product(card):
    return {
        "@type": "Product",
        "name": texts(card.css(".title")),
        "summary": texts(card.css(".summary")),
        "price": texts(card.css(".price")),
        "link": card.css("a::attr(href)").getall(),
    }


def records(folder, output):
    found = ({"product": list(map(product, page.css("article.card")))} for page in pages(folder))
    job.write_json_lines(found, output)


job.run(links, records)
