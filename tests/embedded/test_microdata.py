import pytest

THING = 'itemscope itemtype="http://schema.org/Thing"'


@pytest.mark.parametrize(
    ("element", "value"),
    [
        ("<div itemprop=p> a<p>b</div>", '"a b"'),
        ("<b itemprop=p lang=de>a</b>", '"a"@de'),
        ("<a itemprop=p href='a b'>c</a>", "<a%20b>"),
        ("<a itemprop=p href=a content=b>c</a>", '"b"'),
        ("<object itemprop=p data=/a></object>", "</a>"),
        ("<link itemprop=p href=https://www.schema.org/New>", ":New"),
        ("<time itemprop=p datetime=2024-02-29>a</time>", '"2024-02-29"^^xsd:date'),
        ("<time itemprop=p>2023-02-29</time>", '"2023-02-29"'),
        ("<time itemprop=p>2024-01-02T03:04:05Z</time>", '"2024-01-02T03:04:05Z"^^xsd:dateTime'),
        ("<time itemprop=p content=PT5M>a</time>", '"PT5M"^^xsd:duration'),
        ("<data itemprop=p value=007>a</data>", '"007"^^xsd:integer'),
        ("<meter itemprop=p value=0.50></meter>", '"0.50"^^xsd:double'),
        ("<data itemprop=p value=A7 lang=en>a</data>", '"A7"'),
    ],
)
def test_values(extract, element, value):
    page = extract("microdata", f"<div {THING}>{element}<img itemprop=q src=''></div>")
    page.check(f"[] a :Thing ; :p {value} .")


def test_types_names_and_vocabularies(extract):
    markup = """<div itemscope itemid=#a itemtype="http://ex.example/A http://schema.org/B">
      <b itemprop="p q http://schema.org/r">x</b>
      <p itemprop=s itemscope><b itemprop=t>y</b></p>
      <link itemprop-reverse=u href=#b></div>
      <p itemprop=stray itemscope><b itemprop=v>z</b></p>"""
    extract("microdata", markup).check(
        """<#a> a ex:A, :B ; ex:p "x" ; ex:q "x" ; :r "x" ; ex:s [ ex:t "y" ] .
        <#b> ex:u <#a> . [] <#v> "z" ."""
    )


def test_references_are_shared_and_cycles_end(extract):
    markup = f"""<p id=a itemprop=p itemscope itemref="b gone"></p>
      <div id=b><p itemprop=q itemscope itemref=a><b itemprop=name>x</b></p></div>
      <p {THING} itemref=a></p><p {THING} itemref="a a"></p>"""
    extract("microdata", markup).check(
        '[] a :Thing; :p _:a . [] a :Thing; :p _:a . _:a :q [ :p _:a ; :name "x" ] .'
    )


def test_problems(extract):
    markup = """<p itemscope itemtype="Thing schema.org/Thing" itemid="http://[">
      <b itemprop=p lang="not a tag">x</b>"""
    extract("microdata", markup).check(
        '[] a :Thing ; :p "x" .', "not a valid IRI", "not an absolute IRI", "not a language tag"
    )


def test_deepest_page(extract):
    page = extract("microdata", f"<div itemprop=p {THING}>" * 510)
    assert page.lines.count("schema.org/p>") == 509
