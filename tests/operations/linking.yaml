- name: what a map lacks is skipped, kept or reported
  html: <b>N</b><b>up</b>
  pipeline: |
    properties:
      ex:a: {select: b, map: {N: north}, unmatched: skip}
      ex:b: {select: b, map: {N: north}, unmatched: keep}
      ex:c: {select: b, map: {N: north}, unmatched: problem, default: D}
      ex:d: {select: b, map: {S: south}, unmatched: skip, then: known, default: unknown}
  graph: <> ex:a "north" ; ex:b "north", "up" ; ex:c "north" ; ex:d "unknown" .
  problems: ['ex:c … "up" is not in the map']

- name: resources that nothing links to, at any depth, and links back
  html: <div id=d><b>1</b><b>2</b></div><a href=/x>x</a>
  pipeline: |
    resources:
      each: div
      iri: "#set"
      resources:
        - {each: b, inverse: ex:in, properties: {ex:v: {}}}
    properties:
      ex:link: {select: a, attribute: href, as: iri, inverse: ex:linkedFrom}
      ex:part: {each: a, inverse: ex:partOf}
  graph: |
    [] ex:in <#set> ; ex:v "1" . [] ex:in <#set> ; ex:v "2" .
    <> ex:link </x> ; ex:part [ ex:partOf <> ] . </x> ex:linkedFrom <> .

- name: a template recurs through resources
  html: <ul><li id=a><ul><li id=b><ul><li id=c></ul></ul></ul>
  pipeline: |
    templates:
      part:
        let: {id: {attribute: id}}
        iri: "#{id}"
        resources: [{each: li, use: part, inverse: ex:broader}]
    resources: [{each: "#a", use: part}]
  graph: <#c> ex:broader <#b> . <#b> ex:broader <#a> .

- name: each resource has a list of its own, and a record shown twice has one
  html: <p id=a><b>1</b><b>1</b><b>2</b><p id=b><b>3</b><p id=c><p id=b><b>3</b>
  pipeline: |
    resources:
      - each: p
        let: {id: {attribute: id}}
        iri: "#{id}"
        properties: {ex:values: {select: b, as: integer, list: true}}
      - {each: "#a, #c", properties: {ex:parts: {each: b, list: true, properties: {ex:v: {}}}}}
  graph: |
    <#a> ex:values (1 1 2) . <#b> ex:values (3) .
    [] ex:parts ([ex:v "1"] [ex:v "1"] [ex:v "2"]) .

- name: link keys where they mean nothing
  pipeline: |
    let: {a: {select: p, list: true}}
    properties:
      ex:b: {select: p, inverse: ex:c}
      ex:c: {select: p, as: integer, inverse: ex:c}
      ex:d: {select: p, unmatched: skip}
      ex:e: {each: p, cells: x}
      ex:f: {rows: table, properties: {ex:g: {header: 0}}}
    resources: [{each: p, list: true}]
  faults:
    - '1: … no key "list"'
    - "3: … add `as: iri`"
    - "4: … add `as: iri`"
    - "5: `unmatched` needs `map` or `lookup`"
    - "6: `cells` needs `rows`"
    - "7: `header` needs `cells`"
    - "8: `list` needs a predicate"

- name: slugs and letter case
  html: <b> Łódź & Ærø – 2nd ed. </b><b>İzmir</b><b>हिन्दी भाषा</b><b>Ёлка</b><b>LODZ  & ærø – 2nd ed.</b><i>+++</i>
  pipeline: |
    properties:
      ex:slug: {select: b, slug: true}
      ex:none: {select: i, slug: true}
      ex:up: {select: b, index: 3, case: upper}
  graph: <> ex:slug "lodz-æro-2nd-ed", "izmir", "हिन्दी-भाषा", "ёлка" ; ex:up "ЁЛКА" .
  problems: ['"+++" has no letter or digit']

- name: two texts never share a slug in silence
  html: <b>F</b><b>F#</b>
  pipeline: "properties: {ex:slug: {select: b, slug: true}}"
  graph: <> ex:slug "f" .
  problems: ['"F#" has the same slug as "F"']

- name: cleaning in the order given, and a warning where the written order is not the real one
  html: <p>Crew (Ann, Bo)</p>
  pipeline: |
    properties:
      ex:a: {select: p, clean: [{match: '\((.*)\)'}, {split: ","}, {case: upper}], join: "+"}
      ex:b: {select: p, match: '(\w+)\)', split: ","}
      ex:c: {default: D, count: true, case: lower, truncate: 2, select: p}
  graph: <> ex:a "ANN+BO" ; ex:b "Bo" ; ex:c "1" .
  warnings: ["3: `split` applies before `match` … clean: [{match"]

- name: a resource for each text
  html: <p data-tags="tide; wind" lang=en>Ann and Bo</p><script type="application/ld+json">{"k":["x|y"]}</script>
  pipeline: |
    properties:
      ex:who: {each: {select: p, split: " and "}, properties: {ex:n: {lang: auto}, ex:at: {position: true}}}
      ex:tag: {each: {select: p, attribute: data-tags, split: ";"}, let: {t: {}}, iri: "#{t}"}
      ex:key: {each: {json: k, split: "|"}, index: -1, properties: {ex:n: {}}}
      ex:own: {each: p, properties: {ex:word: {each: {select: p, match: '^\w+'}, properties: {ex:n: {}}}}}
  graph: |
    <> ex:who [ex:n "Ann"@en ; ex:at 1], [ex:n "Bo"@en ; ex:at 2] ; ex:tag <#tide>, <#wind> ;
      ex:key [ex:n "y"] ; ex:own [ex:word [ex:n "Ann"]] .

- name: markup in a comment, a script and a noscript, with the language around it
  html: |
    <div lang=de><!-- <table><tr><th>N<tr><td>1,5</table> -->
    <script type=text/template><a href="/a">a &amp; b</a></script><noscript><b>c</b></noscript></div>
  pipeline: |
    resources:
      - each: {xpath: "//comment()", parse: html}
        resources: [{rows: table, properties: {ex:n: {column: N, as: decimal}}}]
      - {each: {select: script, parse: html}, iri: {select: a}, properties: {ex:t: a}}
      - {each: {select: noscript, parse: html}, properties: {ex:t: b}}
  graph: '[] ex:n 1.5 . </a> ex:t "a & b" . [] ex:t "c" .'

- name: cells that span rows or columns give an observation for each place
  html: |
    <table><tr><th>Port<th>2020<sup>[1]</sup><th>2021<th>Note
    <tr><td>A<td colspan=2><span hidden>00</span>5<td>x
    <tr><td>B<td rowspan=2>6<td>&nbsp;<td>
    <tr><td>C<td>7<td></table>
  pipeline: |
    resources:
      - rows: table
        cells: '^\d{4}$'
        properties:
          ex:port: {column: Port}
          ex:year: {header: -1, exclude: sup}
          ex:n: {}
  graph: |
    [] ex:port "A" ; ex:year "2020" ; ex:n "5" . [] ex:port "A" ; ex:year "2021" ; ex:n "5" .
    [] ex:port "B" ; ex:year "2020" ; ex:n "6" . [] ex:port "C" ; ex:year "2020" ; ex:n "6" .
    [] ex:port "C" ; ex:year "2021" ; ex:n "7" .

- name: a table with no such header is a problem
  html: <table><tr><th>Port<th>Total<tr><td>A<td>1<tr><td>B<td>2</table>
  pipeline: "resources: [{rows: table, cells: '^20', properties: {ex:n: {}}}]"
  problems: ['"^20" is in no header of this table, whose headers are "Port", "Total"']

- name: a description list has a row for each term, with groups in divs and lists within
  html: |
    <dl id=g><div><dt id=a>aft<dt id=s>astern<dd>Behind</div>
    <div><dt id=k>keel<dd>Spine<dd><dl><dt>bilge keel<dd>Fin</dl></div><dt id=z>zed</dl>
  pipeline: |
    resources:
      - rows: "#g"
        let: {id: {attribute: id}}
        iri: "#{id}"
        properties: {ex:term: "> dt", ex:means: {select: "> dd", text: own}}
  graph: |
    <#a> ex:term "aft" ; ex:means "Behind" . <#s> ex:term "astern" ; ex:means "Behind" .
    <#k> ex:term "keel" ; ex:means "Spine" . <#z> ex:term "zed" .

- name: a record that is shown twice has one list of its parts, unless they differ
  html: <p id=a><b>1</b><b>2</b><p id=a><b>1</b><b>2</b><p id=a><b>2</b>
  pipeline: |
    resources:
      each: p
      iri: "#a"
      properties: {ex:parts: {each: b, let: {n: {}}, iri: "#n{n}", list: true}}
  graph: <#a> ex:parts (<#n1> <#n2>), (<#n2>) .

- name: spacing beside punctuation tells no two texts apart, and an emoji leaves no mark
  html: "<b>Vik , Iceland</b><b>Vik, Iceland</b><b>\u2764\ufe0f ǣ</b><b>हिन्दी</b>"
  pipeline: |
    properties: {ex:a: {select: b, slug: true}}
  graph: <> ex:a "vik-iceland", "æ", "हिन्दी" .

- name: whether an order matters goes by the keys' values
  html: <p>a AND b</p>
  pipeline: |
    properties:
      ex:a: {select: p, case: lower, split: ","}
      ex:b: {select: p, slug: true, case: lower}
      ex:c: {select: p, case: lower, split: " and "}
      ex:d: {select: p, slug: true, case: upper}
      ex:e: {select: p, join: " ", split: ","}
      ex:f: {select: p, truncate: 1, clean: [{case: upper}]}
  graph: <> ex:a "a and b" ; ex:b "a-and-b" ; ex:c "a and b" ; ex:d "a-and-b" ; ex:e "a AND b" ; ex:f "A" .
  warnings:
    - "p.yaml:4: `split` applies before `case`"
    - "p.yaml:5: `case` applies before `slug`"
    - "p.yaml:6: `split` applies before `join`"
    - "p.yaml:7: … put `{truncate: …}` first in its list"

- name: what is inside a cell that spans rows has the row of its place
  html: <table><tr><th>Port<th>2020<tr><td>Vik<td rowspan=2><b>1</b><tr><td>Ness</table>
  pipeline: |
    resources:
      rows: table
      cells: "2020"
      resources: {each: b, properties: {ex:port: {column: Port}}}
  graph: '[] ex:port "Vik" . [] ex:port "Ness" .'

- name: a table inside a cell has rows of its own
  html: <table><tr><th>Port<th>2020<tr><td>Vik<td><table><tr><th>Port<tr><td>Ness</table></table>
  pipeline: |
    resources:
      rows: body > table
      cells: "2020"
      resources: {rows: table, properties: {ex:port: {column: Port}}}
  graph: '[] ex:port "Ness" .'

- name: a cell with only hidden text is empty, and one with a picture is not
  html: |
    <table><tr><th>Port<th>2020<th>2021
    <tr><td>Vik<td><span class=key hidden>0</span><td><span hidden>1</span><img alt=yes></table>
  pipeline: |
    resources: {rows: table, cells: "20", properties: {ex:year: {header: 0}}}
  graph: '[] ex:year "2021" .'

- name: cells of what has no header, or is no table
  html: <table><tr><td>Port<td>2020<tr><td>Vik<td>1</table><dl><dt>a<dd>b</dl>
  pipeline: |
    resources: [{rows: table, cells: "20"}, {rows: dl, cells: "20"}]
  problems: ["name one with `column`", "`cells` needs a table"]

- name: keys that belong under each, and a selector in a text
  pipeline: |
    properties:
      ex:a: {each: p, parse: html}
      ex:b: {each: {select: p, split: ","}, properties: {ex:c: b}}
  faults: ["p.yaml:2: `parse` goes under `each`", "p.yaml:3: … add `from: page` or `parse: html`"]

- name: under each, an alternative with no read key gives its text if another gives texts
  html: <p>Ann</p>
  pipeline: |
    resources: {each: {first_of: [{select: meta, attribute: content}, p]}, properties: {ex:name: {}}}
  graph: '[] ex:name "Ann" .'

- name: a template that recurs on texts is refused, and not cut short
  pipeline: |
    templates:
      step: {properties: {ex:next: {each: {match: "/(.*)"}, use: step}}}
    resources: {each: {select: p, text: all}, use: step}
  faults: ["p.yaml:2: a template cannot use itself on texts"]
