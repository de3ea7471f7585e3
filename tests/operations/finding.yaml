- name: each never matches the element of its parent, and a value rule can
  html: <div id=a><div id=b></div></div>
  pipeline: |
    properties:
      ex:outer:
        each: "#a"
        properties:
          ex:id: {select: div, attribute: id}
          ex:inner: {each: {select: div, index: 0}, properties: {ex:id: {attribute: id}}}
  graph: <> ex:outer [ ex:id "a", "b" ; ex:inner [ ex:id "b" ] ] .

- name: from page, several rules under one predicate, and several classes
  html: <html lang=sv><h1>Quay</h1><li><b>1</b><i>2</i>
  pipeline: |
    properties:
      ex:lang: {attribute: lang}
      ex:item:
        each: li
        class: [ex:A, ex:B]
        properties:
          ex:v: [b, i, {select: h1, from: page}, {xpath: //h1/text(), from: page}]
  graph: <> ex:lang "sv" ; ex:item [ a ex:A, ex:B ; ex:v "1", "2", "Quay" ] .

- name: index and slice
  html: <i>a</i><i></i><i>c</i><i>d</i>
  pipeline: |
    properties:
      ex:blank: {select: i, index: 1}
      ex:last: {select: i, index: -1}
      ex:far: {select: i, index: -9}
      ex:tail: {select: i, slice: [-2]}
      ex:item: {each: i, slice: [2, null], properties: {ex:n: {position: true}, ex:t: i}}
  graph: <> ex:last "d" ; ex:tail "c", "d" ; ex:item [ ex:n 1 ; ex:t "c" ], [ ex:n 2 ; ex:t "d" ] .

- name: XPath gives elements, texts, attributes, numbers and booleans
  html: <html lang=de><dl><dt>Tiefe<dd data-m="1.250">1.250 <b>m</b></dl>
  pipeline: |
    properties:
      ex:element: {xpath: //dd}
      ex:text: {xpath: //dd/text(), as: integer}
      ex:attribute: {xpath: //dd/@data-m, as: decimal}
      ex:string: {xpath: string(//dd/@data-m), as: decimal}
      ex:number: {xpath: 5 div 4, as: decimal}
      ex:boolean: {xpath: count(//dd) = 1, as: boolean}
      ex:both: {xpath: //dt | //@data-m}
      ex:term:
        each: {xpath: //dt}
        properties:
          ex:next: {xpath: "following-sibling::dd[1]/b"}
          ex:parent: {xpath: name(parent::node())}
  graph: |
    <> ex:element "1.250 m" ; ex:text 1250 ; ex:attribute "1.250"^^xsd:decimal ;
      ex:string "1.250"^^xsd:decimal ; ex:number "1.25"^^xsd:decimal ; ex:boolean true ;
      ex:both "Tiefe", "1.250" ; ex:term [ ex:next "m" ; ex:parent "dl" ] .

- name: an XPath string has the language of the node that it comes from
  html: <html lang=en><i lang=de> Nr 1.234 </i>
  pipeline: |
    properties:
      ex:n: {xpath: "substring-after(normalize-space(//i), ' ')", as: decimal}
      ex:t: {xpath: string(//i/text()), lang: auto}
  graph: <> ex:n "1234"^^xsd:decimal ; ex:t "Nr 1.234"@de .

- name: sections nest, keep bare text and the language, and leave the page whole
  html: |
    <main lang=fr><h2 id=a class=big>A</h2>un<h3>A1</h3><p>deux</p><h3>A2</h3>trois
    <h2 id=b>B</h2><p>quatre</p></main><p>hors</p>
  pipeline: |
    properties:
      ex:part:
        each: h2
        until: h2
        let: {id: {attribute: id}}
        iri: "#{id}"
        properties:
          ex:first: {select: "> *", index: 0, html: outer}
          ex:none: .big p
          ex:sub:
            each: h3
            until: h3
            properties: {ex:t: {exclude: h3, lang: auto}}
      ex:p: p
  graph: |
    <> ex:part <#a>, <#b> ; ex:p "deux", "quatre", "hors" .
    <#a> ex:first '<h2 id="a" class="big">A</h2>' ; ex:sub [ ex:t "deux"@fr ], [ ex:t "trois"@fr ] .
    <#b> ex:first '<h2 id="b">B</h2>' .

- name: a section's markup is that of its members
  html: <h2>A</h2>b<p>c<sup>1</sup></p><h2>D</h2>
  pipeline: |
    properties:
      ex:part: {each: "h2:first-child", until: h2, properties: {ex:h: {html: outer, exclude: "h2, sup"}}}
  graph: <> ex:part [ ex:h "b<p>c</p>" ] .

- name: first_of for values, with shared keys, and for each
  html: <meta name=w content="2.500"><img data-src=b.png><li>x
  pipeline: |
    locale: de
    properties:
      ex:image: {first_of: [{select: img, attribute: src}, {select: img, attribute: data-src}], as: iri}
      ex:weight: {first_of: [.gone, "[name=w]"], attribute: content, as: decimal}
      ex:mixed: {first_of: [{select: .gone, as: integer}, li]}
      ex:typed: {first_of: [{select: .gone, locale: fr}], as: integer, default: 0}
      ex:item: {each: {first_of: [tr, li]}, properties: {ex:t: {}}}
  graph: |
    <> ex:image <b.png> ; ex:weight "2.500"^^xsd:decimal ; ex:mixed "x" ; ex:typed 0 ;
      ex:item [ ex:t "x" ] .

- name: when limits a rule, with its default and its check, to some pages
  pipeline: |
    properties:
      ex:a: {when: {url: /dir/}, select: p}
      ex:b: {when: {url: /other/}, select: b, default: none, required: true}
      ex:c: {when: {select: table}, class: ex:C}
      ex:d: {when: {url: page, select: p}, select: b, default: none}
  graph: <> ex:a "x" ; ex:d "none" .

- name: the page's own IRI
  html: <link rel=canonical href=/c><h1>T</h1>
  pipeline: |
    root_class: ex:Page
    iri: {select: "link[rel=canonical]"}
    properties: {ex:t: h1, ex:at: {template: "{page}", as: iri}}
    actions: [{name: webPage, type: Subject}]
  graph: </c> a ex:Page ; ex:t "T" ; ex:at <> ; dcterms:hasPart [] .

- name: IRI templates encode values, and start from a link as it is
  html: <li data-k="a/b?é#"><a href="/p?x=1">n</a><b>1</b><b>2</b><li>none
  pipeline: |
    properties:
      ex:item:
        each: li
        let: {k: {attribute: data-k}, link: {select: a, attribute: href, as: iri}, b: b}
        iri: "ex:item/{k}"
        properties:
          ex:offer: {iri: "{link}#offer"}
          ex:clash: {iri: "/b/{b}"}
  graph: |
    <> ex:item <http://example.org/ns#item/a%2Fb%3Fé%23> .
    <http://example.org/ns#item/a%2Fb%3Fé%23> ex:offer </p?x=1#offer> .
  problems: ["ex:item … {k} has no value", "ex:clash … several values"]

- name: a required resource
  pipeline: "properties: {ex:item: {each: li, required: true}}"
  problems: ["page.html: ex:item (p.yaml:1): is required"]

- name: JSON under each, in an attribute, and as a fallback
  html: |
    <script type="application/ld+json">{"name": "A &amp;amp; B", "offers": [{"p": 1.500}, {"p": 2}]}</script>
    <div data-props='{"ids": [7, 8]}'></div>
  pipeline: |
    properties:
      ex:name: {first_of: [h1, {json: name}]}
      ex:id: {select: div, attribute: data-props, json: ids, as: integer}
      ex:offer:
        each: {json: offers, index: 0}
        properties:
          ex:p: {json: p, as: decimal, locale: de}
          ex:count: {select: div, from: page, count: true}
  graph: <> ex:name "A &amp; B" ; ex:id 7, 8 ; ex:offer [ ex:p "1.500"^^xsd:decimal ; ex:count "1" ] .

- name: Scrapy's selectors on libxml2's tree
  html: <table><tr><td class=A>1<b>2</b><td class=a><a HREF=x>3</a></table></html><p>late
  pipeline: |
    dialect: css
    parser: lxml
    properties:
      ex:own: table > tr > .A::text
      ex:deep: .A ::text
      ex:next: td + td a::attr(href)
      ex:late: p
      ex:class: {xpath: '//td[has-class("a")]'}
  graph: <> ex:own "1" ; ex:deep "1", "2" ; ex:next "x" ; ex:late "late" ; ex:class "3" .

- name: matchText selects text nodes, and leaves the page whole
  html: <p>one<br>two <b>bold</b></p>
  pipeline: |
    properties:
      ex:first: p:matchText:first-child
      ex:each: p:matchText
      ex:whole: p
  graph: <> ex:first "one" ; ex:each "one", "two" ; ex:whole "one two bold" .

- name: XHTML
  html: <html xmlns="http://www.w3.org/1999/xhtml" xml:lang="cy"><title/><p>a&nbsp;<![CDATA[<b>&eacute;]]></p></html>
  pipeline: |
    parser: xml
    properties: {ex:p: {xpath: /html/p, lang: auto}}
  graph: <> ex:p "a <b>&eacute;"@cy .
