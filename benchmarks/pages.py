"""Seeded pages. Each function takes a `Prose` and a number, and gives one page's markup."""

import json
import random
from html import escape

SYLLABLES = [start + end for start in "bdfgklmnprstv" for end in ("a", "e", "or", "in", "ul")]
RARE_WORDS = ["café", "Zürich", "R&amp;D", '"new"', "it’s", "東京", "3&lt;4", "harbour", "1987"]


class Prose(random.Random):
    """Text cut from one long run of invented words, which is quicker than drawing each word."""

    def __init__(self, seed):
        super().__init__(seed)
        words = ["".join(self.choices(SYLLABLES, k=self.randint(1, 3))) for _ in range(3000)]
        self._plain = self.choices(words, k=50_000)
        self._mixed = self.choices(words + RARE_WORDS * 10, k=50_000)

    def text(self, count):
        start = int(self.random() * (len(self._mixed) - count))
        return " ".join(self._mixed[start : start + count])

    def plain(self, count, between=" "):
        start = int(self.random() * (len(self._plain) - count))
        return between.join(self._plain[start : start + count])


def document(prose, body, head=""):
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f"<title>{prose.text(4)}</title>{head}</head>\n<body>{body}</body></html>\n"
    )


def menu(prose, links):
    items = "\n".join(
        f'<li class="menu-item"><a href="/topic/{prose.plain(2, "-")}">{prose.text(2)}</a></li>'
        for _ in range(links)
    )
    return f'<nav aria-label="Topics"><ul class="menu">{items}</ul></nav>\n'


def listing(prose, number):
    cards = "".join(
        f'<article class="card tile" data-sku="S{number}-{place}">'
        f'<img src="/img/{number}/{place}.jpg" alt="" loading="lazy">\n'
        f'<h3 class="title"><a href="/item/{number}/{place}">{prose.text(3)}</a></h3>\n'
        f'<p class="summary">{prose.text(14)} <em>{prose.text(2)}</em><br>\n{prose.text(10)}</p>'
        f'<div class="buy"><span class="price">£{prose.random() * 300:.2f}</span> '
        f"<button>Add to basket</button></div></article>\n"
        for place in range(20)
    )
    head = f'<script>window.shop = {{"terms": "{prose.plain(250)}"}};</script>'
    return document(prose, f"{menu(prose, 50)}<main>{cards}</main>", head)


def table(prose, rows):
    header = "".join(f"<th>{name}</th>" for name in ("Code", "Station", "Riders", "Km", "Opened"))
    body = "".join(
        f'<tr><td>R{row}</td><td><a href="/station/{row}">{prose.text(2)}</a> {prose.text(1)}</td>'
        f"<td>{prose.randrange(3_000_000):,}</td><td>{prose.random() * 90:.2f}</td>"
        f"<td>{1900 + row % 120}-{1 + row % 12:02}-{prose.randint(1, 28):02}</td></tr>\n"
        for row in range(rows)
    )
    return document(
        prose, f'<table id="stations"><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>'
    )


def paragraph(prose):
    return (
        f'<p>{prose.text(prose.randint(5, 40))} <a href="/story/{prose.plain(3, "-")}">'
        f"{prose.text(3)}</a>,\n    {prose.text(12)} <strong>{prose.text(2)}</strong> "
        f"{prose.text(prose.randint(1, 30))}.</p>\n"
    )


def teaser(prose):
    image = f"https://cdn.example/{prose.plain(4, '/')}"
    sources = ", ".join(f"{image}-{width}.webp {width}w" for width in (320, 640, 960, 1280))
    tracking = escape(json.dumps({"module": prose.plain(2), "slot": prose.randrange(99)}))
    return (
        f'<div class="{prose.plain(4)}"><div class="{prose.plain(3)}" data-track="{tracking}">\n'
        f'  <picture><source srcset="{sources}"><img src="{image}.jpg" alt=""></picture>\n'
        f'  <h3><a href="/{prose.randint(2015, 2025)}/{prose.plain(4, "-")}.html">'
        f"<span>{prose.text(7)}</span></a></h3>\n"
        f'  <svg viewBox="0 0 24 24"><path d="M4 12h16M12 4l8 8-8 8"></path></svg>'
        f'<span class="byline">{prose.text(2)}</span><!-- slot --></div></div>\n'
    )


def article(prose, number):
    """As on news sites, most bytes are scripts, styles and furniture. One page in ten is huge."""
    weight = 5 if number % 10 == 9 else 1
    styles = "".join(f".{prose.plain(2, '-')}{{margin:0 auto;color:#333}}" for _ in range(300))
    state = json.dumps([{"id": n, "html": f"<p>{prose.plain(60)}</p>"} for n in range(90 * weight)])
    story = "".join(
        f"<h2>{prose.text(5)}</h2>" + "".join(paragraph(prose) for _ in range(7))
        for _ in range(5 * weight)
    )
    teasers = "".join(teaser(prose) for _ in range(40))
    body = (
        f"<header>{menu(prose, 80)}</header>{'<div class=wrap>' * 12}<article>"
        f"<h1>{prose.text(8)}</h1>{story}</article><aside>{teasers}</aside>{'</div>' * 12}"
        f"<footer>{menu(prose, 40)}</footer>"
    )
    return document(prose, body, f"<style>{styles}</style><script>var state = {state}</script>")


def detail(prose, number):
    """An article with its byline and metadata, among four times as many teasers."""
    head = (
        f'<meta name="description" content="{prose.plain(20)}">'
        f'<link rel="canonical" href="https://site.example/story/{number}">'
    )
    byline = (
        f'<p>By <a class="author" href="/staff/{number}">{prose.plain(2)}</a> '
        f'<time datetime="2024-{1 + number % 12:02}-{prose.randint(1, 28):02}">today</time></p>'
    )
    teasers = "".join(teaser(prose) for _ in range(120))
    page = article(prose, number).replace("</head>", f"{head}</head>")
    return page.replace("</h1>", f"</h1>{byline}").replace("</aside>", f"{teasers}</aside>")


def manual(prose, headings):
    sections = (
        f"<h2>{prose.text(4)}</h2>\n{paragraph(prose)}{paragraph(prose)}" for _ in range(headings)
    )
    return document(prose, f"<main>{''.join(sections)}</main>")


def product(prose, number):
    """One product and its reviews, as JSON-LD, as microdata, as RDFa and in Open Graph."""
    name, sku = prose.plain(3), f"S{number}"
    reviews = [{"name": prose.plain(4), "reviewBody": prose.plain(30)} for _ in range(8)]
    data = {"@context": "https://schema.org", "@type": "Product", "name": name, "sku": sku}
    data["review"] = [{"@type": "Review", **review} for review in reviews]
    head = (
        f'<script type="application/ld+json">{json.dumps(data)}</script>'
        f'<meta property="og:title" content="{name}">'
        '<meta property="og:site_name" content="Shop">'
    )
    marked = "".join(
        '<div itemprop="review" itemscope itemtype="https://schema.org/Review" '
        'property="schema:review" typeof="schema:Review">'
        + "".join(
            f'<p itemprop="{key}" property="schema:{key}">{text}</p>' for key, text in one.items()
        )
        + "</div>\n"
        for one in reviews
    )
    body = (
        f'{menu(prose, 80)}<main itemscope itemtype="https://schema.org/Product" '
        f'typeof="schema:Product"><h1 itemprop="name" property="schema:name">{name}</h1>{marked}'
        f"</main>{''.join(teaser(prose) for _ in range(10))}"
    )
    return document(prose, body, head)


def description(prose):
    """The fragment in one cell of a product feed."""
    return (
        f"<div><h2>{prose.plain(3)}</h2>{paragraph(prose)}<ul><li>{prose.plain(2)}</li>"
        f'<li class="weight">Weight: {prose.random() * 20:.1f} kg</li></ul></div>'
    )


def maker(number):
    """The name and the IRI of one entry in a code list."""
    return f"Works {number}", f"https://id.example/maker/{number}"


def catalogue(prose, number, makers):
    """Each `data-` attribute holds what a conversion or a lookup must make of the text."""
    parts = []
    for _ in range(20):
        grams = prose.randrange(200) * 10 + prose.randint(1, 9)
        weight = f"{grams} g" if grams < 1000 else f"{grams / 1000} kg"
        name, iri = maker(prose.randrange(makers))
        steps = "".join(f"<li>{step}. {prose.plain(4)}</li>" for step in range(1, 4))
        parts.append(
            f'<div class="part"><h2 class="name">{prose.plain(3)}</h2>'
            f'<span class="weight" data-kg="{grams / 1000}">{weight}</span> '
            f'<span class="maker" data-iri="{iri}">{name}</span><ol>{steps}</ol></div>\n'
        )
    return document(prose, f"{menu(prose, 30)}<main>{''.join(parts)}</main>")


def redesigned(page):
    for old, new in {"part": "tile", "name": "tile-title", "weight": "tile-mass"}.items():
        page = page.replace(f'class="{old}"', f'class="{new}"')
    return page


def reference(prose, number, pages):
    """Ten entries, each of which mentions ten others from anywhere on the site."""
    entries = []
    for own in range(number * 10, number * 10 + 10):
        mentions = (f"<code>call_{key}</code>" for key in prose.sample(range(pages * 10), 10))
        entries.append(
            f"<section><h2>call_{own}</h2><p>{prose.text(12)} {', '.join(mentions)}.</p></section>"
        )
    return document(prose, "\n".join(entries))


def cross_table(prose, rows):
    years = range(2015, 2025)
    header = "".join(f"<th>{year}</th>" for year in years)
    body = "".join(
        f"<tr><th>R{row}</th>{''.join(f'<td>{prose.randrange(90_000):,}</td>' for _ in years)}</tr>"
        for row in range(rows)
    )
    return document(prose, f"<table><tr><th>Code</th>{header}</tr>{body}</table>")


def glossary(prose, rows):
    terms = "".join(
        f"<dt>{prose.plain(2)}</dt><dd>{prose.plain(6)} <b>{prose.plain(1)}</b></dd>\n"
        for _ in range(rows)
    )
    return document(prose, f'<p class="edition">{prose.plain(2)}</p><dl>{terms}</dl>')


def products(prose, number):
    """The ten products of one page of a shop, as its API would give them."""
    return [
        {
            "url": f"https://site.example/item/{number}/{place}",
            "name": prose.plain(3),
            "price": f"{prose.randrange(3000)}.{prose.randrange(10)}5",
        }
        for place in range(10)
    ]


def shop(prose, number, pages):
    """A small page of a shop, with one sold product and links to up to ten further pages.

    Each `data-` attribute holds what a conversion must make of the text.
    """
    cards = []
    for product in products(prose, number):
        day, kind = prose.randint(1, 28), "product" if cards else "product sold"
        cards.append(
            f'<div class="{kind}"><a href="{product["url"]}"><h3>{product["name"]}</h3>'
            f'<span class="note">new</span></a><p class="summary">{prose.text(12)}</p>'
            f'<span class="price" data-value="{product["price"]}">'
            f"£{float(product['price']):,.2f}</span> "
            f'<span class="since" data-value="2024-03-{day:02}">{day} March 2024</span> '
            f'<span class="stock">{"In stock" if cards else "Sold"}</span></div>\n'
        )
    further = range(10 * number + 1, min(10 * number + 11, pages))
    links = "".join(f'<a class="more" href="{page}.html">{page}</a> ' for page in further)
    body = f"{menu(prose, 10)}<main>{''.join(cards)}</main><footer>{links}</footer>"
    return document(prose, body, "<style>.product .note { display: none }</style>")


def shop_data(prose, number):
    """The same products three times: as cards, as JSON-LD, and in the packed form of Nuxt."""
    listed = products(prose, number)
    cards = "".join(
        f'<div class="product"><a href="{one["url"]}">{one["name"]}</a><b>{one["price"]}</b></div>'
        for one in listed
    )
    linked = {
        "@context": "https://schema.org",
        "@graph": [{"@type": "Product"} | p for p in listed],
    }
    packed = [["ShallowReactive", 1], {"products": 2}, []]
    for product in listed:
        packed[2].append(start := len(packed))
        packed += [{key: start + place for place, key in enumerate(product, 1)}, *product.values()]
    head = (
        f'<script type="application/ld+json">{json.dumps(linked)}</script>'
        f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(packed)}</script>'
    )
    return document(prose, menu(prose, 10) + cards, head)


def events(prose, number):
    """Ten events in Berlin. The `data-` attributes hold what their times mean."""
    entries = []
    for _ in range(10):
        day, start, end = prose.randint(1, 28), prose.randint(1, 5), prose.randint(6, 9)
        entries.append(
            f"<li><b>{prose.plain(3)}</b> "
            f'<i data-start="2024-05-{day:02}T{start + 12}:00:00+02:00" '
            f'data-end="2024-05-{day:02}T{end + 12}:30:00+02:00">'
            f"{day} May 2024, {start}:00 – {end}:30 pm</i></li>"
        )
    return document(prose, f"<ul>{''.join(entries)}</ul>")


def long_list(prose, records):
    cards = "".join(
        f'<div class="product"><h3><a href="/item/{record}">{prose.plain(3)}</a></h3>'
        f'<p>{prose.plain(12)}</p><span class="price">£{prose.random() * 300:.2f}</span></div>\n'
        for record in range(records)
    )
    return document(prose, f"{menu(prose, 10)}<main><h1>Products</h1>{cards}</main>")
