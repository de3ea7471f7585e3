- name: ways to read
  html: <p>a  <i hidden>b</i><br><u>c</u> d</p><p style="display:none">e</p><script>f  g</script>
  pipeline: |
    properties:
      ex:all: p
      ex:own: {select: p, text: own, index: 0}
      ex:raw: {select: "p:eq(0), script", text: raw}
      ex:visible: {select: p, text: visible, exclude: u}
      ex:others: {select: p, exclude: "[style]"}
      ex:inner: {select: p, html: inner, exclude: "i, br", index: 0}
  graph: |
    <> ex:all "a b c d", "e" ; ex:own "a d" ; ex:raw "a  b\nc d", "f  g" ; ex:visible "a d" ;
      ex:others "a b c d" ; ex:inner "a  <u>c</u> d" .

- name: keys apply in their order, however they are written
  html: "<p>Sizes: S-1 | M-22 || L-3</p>"
  pipeline: |
    properties:
      ex:a: {join: +, truncate: 1, match: '-(\d+)', split: "|", replace: [[Sizes, ''], ['\Q: \E', '']], select: p}
      ex:b: {select: p, split: "|", part: 3}
      ex:c: {select: p, match: '[A-Z]-\d+', all: true, part: [1, null]}
      ex:d: {select: p, replace: ['.*(\w)-(\d)$', '\2\1']}
      ex:e: {select: p, split: "|", count: true, as: integer}
  graph: <> ex:a "1+2+3" ; ex:b "L-3" ; ex:c "M-22", "L-3" ; ex:d "3L" ; ex:e 3 .

- name: part counts the pieces of each text
  html: <i>a/b</i><i>c/d</i>
  pipeline: "properties: {ex:last: {select: i, split: /, part: -1}}"
  graph: <> ex:last "b", "d" .

- name: count counts elements with no text, and none
  html: <img><img>
  pipeline: |
    properties:
      ex:images: {select: img, count: true, as: integer}
      ex:tables: {select: table, count: true, as: integer}
  graph: <> ex:images 2 ; ex:tables 0 .

- name: map, then and default
  html: <i>yes</i><i>Nope</i><b>real leather</b>
  pipeline: |
    properties:
      ex:a: {select: i, map: {yes: true}, default: false, as: boolean}
      ex:b: {select: i, map: {yes: 1, nope: 0}}
      ex:c: {select: b, match: leather, then: "ex:Leather", as: iri}
      ex:d: {select: b, match: suede, then: on, default: off}
  graph: <> ex:a true, false ; ex:b "1" ; ex:c ex:Leather ; ex:d "off" .
  problems: ['"Nope" is not in the map; did you mean "nope"?']

- name: a default does not hide that the rule matched nothing
  pipeline: "properties: {ex:a: {select: .gone, default: 010}}"
  graph: <> ex:a "010" .
  warnings: ["ex:a (.gone) matched nothing"]

- name: page text is never a prefixed name
  html: <a href="ex:a">x</a><a href="http://[bad">y</a>
  pipeline: "properties: {ex:a: {select: a, attribute: href, as: iri}}"
  graph: <> ex:a <ex:a> .
  problems: ['"http://[bad" is not a valid IRI']

- name: whose locale counts
  html: <html lang=fr><i>1,250</i><i lang=en>1,250</i><b title="1.250">x</b>
  pipeline: |
    properties:
      ex:page: {select: i, as: decimal}
      ex:rule: {select: i, as: decimal, locale: en}
      ex:machine: {select: b, attribute: title, as: decimal}
      ex:written: {select: b, attribute: title, as: decimal, locale: de}
      ex:constant: {value: "1.250", as: decimal, locale: de}
  graph: |
    <> ex:page "1.250"^^xsd:decimal, "1250"^^xsd:decimal ; ex:rule "1250"^^xsd:decimal ;
      ex:machine "1.250"^^xsd:decimal ; ex:written "1250"^^xsd:decimal ; ex:constant "1.250"^^xsd:decimal .

- name: digits joined across sup
  html: <i><b>12</b><sup>50</sup></i><i>7.<sup>25</sup></i><i>30 m<sup>2</sup></i><u>8<sup>1</sup></u>
  pipeline: |
    properties:
      ex:a: {select: i, as: decimal}
      ex:b: {select: u, exclude: sup, as: integer}
  graph: <> ex:a "7.25"^^xsd:decimal, "30"^^xsd:decimal ; ex:b 8 .
  problems: ['"1250" joins 12 and 50']

- name: a problem names the raw text, and the cleaned one
  html: <i>about ten</i>
  pipeline: "properties: {ex:a: {select: i, split: ' ', part: 1, as: integer}}"
  problems: ['page.html: ex:a (p.yaml:1): "about ten" gives "ten", which ']

- name: single accepts a repeat, and required names the record
  html: <li><b>1</b><b>1</b><li><b>1</b><b>2</b><li>Oar
  pipeline: |
    properties:
      ex:item: {each: li, properties: {ex:v: {select: b, single: true, required: true}}}
  graph: <> ex:item [ ex:v "1" ], [], [] .
  problems: ['required … "Oar"', "2 values where one is wanted"]

- name: other datatypes and fixed languages
  pipeline: |
    properties:
      ex:a: {select: p, as: "ex:Code"}
      ex:b: {value: 0.1234567890123456789, as: DOUBLE}
      ex:c: {select: p, lang: en_gb}
      ex:d: {select: p, lang: auto}
  graph: <> ex:a "x"^^ex:Code ; ex:b "0.1234567890123456789"^^xsd:double ; ex:c "x"@en-GB ; ex:d "x" .

- name: plain names under vocab
  pipeline: |
    vocab: "schema:"
    root_class: Thing
    properties: {name: p}
  graph: <> a schema:Thing ; schema:name "x" .

- name: a required value that does not fit is one problem, and a missing one is another
  html: <li><b>many</b><li>none<li><b>4</b>
  pipeline: |
    properties:
      ex:item:
        each: li
        properties:
          ex:n: {select: b, as: integer, required: true}
          ex:m: {first_of: [{select: b, map: {"4": four}}, u], required: true}
  graph: <> ex:item [], [], [ ex:n 4 ; ex:m "four" ] .
  problems: ['ex:n … "many"', 'ex:n … required … "none"', 'ex:m … "many"', 'ex:m … required … "none"']

- name: a space between digits groups them only where the page means it to
  html: |
    <i>11&nbsp;500</i><i>12&thinsp;500</i><i>140 200</i>
    <div lang=fr><i>13 500 €</i><i>150<br>200</i><i><p>160</p><p>200</p></i></div>
  pipeline: "properties: {ex:n: {select: i, as: integer}}"
  graph: <> ex:n 11500, 12500, 13500 .
  problems: ['"140 200" may be two numbers', '"150 200" … joins 150 and 200', '"160 200" … joins 160 and 200']

- name: metres and millions
  html: <i>7 m</i><i>8 m deep</i><i lang=de>9 m hoch</i><i>3 m visitors</i><i>4 MM</i>
  pipeline: "properties: {ex:n: {select: i, as: integer}}"
  graph: <> ex:n 7, 8, 9 .
  problems: ['"3 m visitors" has a magnitude', '"4 MM" has a magnitude']

- name: dots in a template's value do not climb the path
  html: <i>..</i>
  pipeline: "properties: {ex:user: {let: {name: i}, iri: '/users/{name}'}}"
  graph: <> ex:user </users/%2E%2E> .

- name: numbers and dates in microdata take no language
  html: |
    <p lang=fi itemscope itemtype=https://schema.org/Offer><b itemprop=name>Vene</b>
    <meta itemprop=price content=80.00><meta itemprop=validFrom content=2024-05-01T08:00:00Z>
  pipeline: "embedded: [microdata]"
  graph: |
    [] a schema:Offer ; schema:name "Vene"@fi ; schema:price "80.00" ;
      schema:validFrom "2024-05-01T08:00:00Z" .

- name: a default does not stand in for a value that was refused
  html: <li><b>2k</b><li>
  pipeline: |
    properties:
      ex:item:
        each: li
        properties: {ex:n: {first_of: [{select: b, as: integer}], default: none}}
  graph: <> ex:item [], [ ex:n "none" ] .
  problems: [magnitude]

- name: what lies in a hidden element is not visible, but a hidden table is still read
  html: |
    <body hidden><p>shown</p><div hidden><p>bait</p><table><tr><th>Tab<td>two</table></div>
  pipeline: "properties: {ex:p: {select: p, text: visible}, ex:tab: {label: Tab}}"
  graph: <> ex:p "shown" ; ex:tab "two" .
