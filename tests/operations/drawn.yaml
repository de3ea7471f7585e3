- name: exclude that matches the element itself is warned of, and the advice works
  html: <span class=p>12<span>each</span></span>
  pipeline: |
    properties:
      ex:mistake: {select: .p, exclude: span}
      ex:advised: {select: .p, exclude: "* span"}
  graph: <> ex:advised "12" .
  warnings: ['ex:mistake … the selected element itself … `exclude: "* span"`', matched nothing]

- name: a match inside what is not drawn is not visible, but a page inside noscript is
  html: <video><p>a</p></video><dialog><p>b</p></dialog><noscript><p>c</p></noscript>
  pipeline: "properties: {ex:p: {select: p, text: visible}}"
  graph: <> ex:p "c" .

- name: direction marks around cells and labels
  html: <table><tr><th>&lrm;Code<tr><td>&rlm;K7&lrm;<tr><td>&lrm;</table><dl><dt>Size &rlm;:<dd>&lrm; XL</dl>
  pipeline: |
    properties:
      ex:size: {label: Size}
      ex:row: {rows: table, properties: {ex:code: {column: Code}}}
  graph: <> ex:size "XL" ; ex:row [ ex:code "K7" ] .

- name: an ARIA table, with row headers, hidden cells and labels
  html: |
    <div role=grid><div role=rowgroup><div role=row><b role=columnheader>Boat</b><b role=columnheader>Crew</b></div></div>
    <div role=rowgroup><div role=row class=first><b role=rowheader><a href=t>Tern</a></b><b role=gridcell hidden>9</b><b role=gridcell>4</b></div>
    <div role=row><b role=rowheader>Skua</b><b role=gridcell>6</b></div></div></div>
  pipeline: |
    properties:
      ex:all: {rows: body, properties: {ex:crew: {column: Crew, as: integer}}}
      ex:one: {rows: .first, properties: {ex:link: {column: Boat, select: a, attribute: href, as: iri}}}
      ex:tern: {label: Tern}
  graph: <> ex:all [ ex:crew 4 ], [ ex:crew 6 ] ; ex:one [ ex:link <t> ] ; ex:tern "4" .

- name: of several attributes, each element gives the first that it has filled
  html: <img data-src=a.png src=wait.gif><img data-src="" src=b.png><img alt=c><img>
  pipeline: |
    properties:
      ex:image: {select: img, attribute: [data-src, src], as: iri}
      ex:either: {select: img, attribute: ["abs:data-src", alt]}
  graph: <> ex:image <a.png>, <b.png> ; ex:either "http://example.org/dir/a.png", "c" .

- name: several attributes are a list
  pipeline: "properties: {ex:a: {select: img, attribute: 'data-src, src'}}"
  faults: ["p.yaml:1: … write a list"]

- name: an index after a sideways search counts as it does after any other
  html: <dl><dt>a<dd>1<dt>b<dd>2<dd>3</dl>
  pipeline: |
    properties:
      ex:term:
        each: dt
        properties:
          ex:next: {select: "~ dd", index: 0}
          ex:last: {first_of: [{xpath: "following::dd/text()", index: -1}]}
          ex:third: {select: "~ dd", slice: [2, 3]}
          ex:before: {xpath: "preceding-sibling::dd", index: -1}
          ex:part: {each: {select: "~ dd", index: 1}, properties: {ex:t: {}}}
  graph: |
    <> ex:term [ ex:next "1" ; ex:last "3" ; ex:third "3" ; ex:part [ ex:t "2" ] ],
      [ ex:next "2" ; ex:last "3" ; ex:before "1" ; ex:part [ ex:t "3" ] ] .

- name: hidden cells under a header that stands in the table before
  html: |
    <table><tr><th>Boat<th hidden>Id<th>Crew</table>
    <table><tr><td hidden>0<td>Tern<td hidden>9<td>4<tr><td>Skua<td>6</table>
  pipeline: |
    properties:
      ex:row: {rows: body, properties: {ex:id: {column: Id}, ex:crew: {column: Crew, as: integer}}}
  graph: <> ex:row [ ex:id "9" ; ex:crew 4 ], [ ex:crew 6 ] .

- name: a resource rule that finds what is struck out asks for old prices
  html: <del><b class=amount>40</b></del> <b class=amount>30</b>
  pipeline: "properties: {ex:was: {each: del .amount, properties: {ex:n: {as: integer}}}}"
  graph: <> ex:was [ ex:n 40 ] .
