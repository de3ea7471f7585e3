- name: what hides a heading's parent hides its section, and a hidden heading hides only itself
  html: <div hidden><h2>A</h2><p>a</p></div><div><h2 hidden>B</h2><p>b</p></div>
  pipeline: |
    properties:
      ex:part: {each: h2, until: h2, properties: {ex:p: {select: p, text: visible}, ex:all: {text: visible}}}
  graph: <> ex:part [], [ ex:p "b" ; ex:all "b" ] .

- name: a section of preformatted text keeps its spaces
  html: <pre><b>A</b> one  two<b>B</b> three</pre>
  pipeline: |
    properties:
      ex:part: {each: b, until: b, properties: {ex:t: {}}}
  graph: <> ex:part [ ex:t "A one  two" ], [ ex:t "B three" ] .

- name: a section inside a cell reads its row
  html: <table><tr><th>Day<th>Talks<tr><td>Monday<td><b>9:00</b> Tides <b>10:00</b> Knots</table>
  pipeline: |
    properties:
      ex:day:
        rows: table
        properties:
          ex:talk: {each: b, until: b, properties: {ex:t: {text: own}, ex:on: {column: Day}}}
  graph: <> ex:day [ ex:talk [ ex:t "Tides" ; ex:on "Monday" ], [ ex:t "Knots" ; ex:on "Monday" ] ] .

- name: a section of rows has its table's header
  html: |
    <table><tr><th>Boat<th>Berth<tr class=pier><td colspan=2>North<tr><td>Tern<td>4
    <tr class=pier><td colspan=2>South<tr><td>Skua<td>9</table>
  pipeline: |
    properties:
      ex:pier:
        each: .pier
        until: .pier
        properties:
          ex:name: .pier td
          ex:boat: {rows: tr, properties: {ex:berth: {column: Berth}}}
  graph: |
    <> ex:pier [ ex:name "North" ; ex:boat [ ex:berth "4" ] ], [ ex:name "South" ; ex:boat [ ex:berth "9" ] ] .

- name: a section of rows has labels
  html: |
    <table><tr class=part><th colspan=2>Hull<tr><th>Length<td>9
    <tr class=part><th colspan=2>Mast<tr><th>Length<td>12</table>
  pipeline: |
    properties:
      ex:part: {each: .part, until: .part, properties: {ex:length: {label: Length}}}
  graph: <> ex:part [ ex:length "9" ], [ ex:length "12" ] .

- name: a line has the ancestors of its text
  html: <div id=d><p>one<br>two</p></div>
  pipeline: |
    properties:
      ex:line: {each: {select: p, lines: true}, properties: {ex:in: {xpath: "ancestor::div/@id"}}}
  graph: <> ex:line [ ex:in "d" ], [ ex:in "d" ] .

- name: above finds the nearest match that starts earlier, at any depth
  html: <p>0</p><div><h2>A</h2></div><ul><li><p>1</p><li><p>2</p></ul><h2>B</h2><p>3<b>x</b></p><h2>C</h2>
  pipeline: |
    properties:
      ex:item: {each: p, properties: {ex:n: {text: own}, ex:under: {above: h2}}}
  graph: |
    <> ex:item [ ex:n "0" ], [ ex:n "1" ; ex:under "A" ], [ ex:n "2" ; ex:under "A" ],
      [ ex:n "3" ; ex:under "B" ] .

- name: above may find an ancestor, and never the element itself or its content
  html: <div><h2>A</h2><p>1</p></div><div><p>2</p></div>
  pipeline: |
    properties:
      ex:item: {each: p, properties: {ex:n: {}, ex:in: {above: div, select: h2}, ex:after: {above: p}}}
  graph: <> ex:item [ ex:n "1" ; ex:in "A" ], [ ex:n "2" ; ex:after "1" ] .

- name: above looks beyond a section and a line
  html: <h2>A</h2><p><b>1</b> one<br>two <i>2</i></p><h2>B</h2><p><b>3</b> three</p>
  pipeline: |
    properties:
      ex:part: {each: b, until: br, properties: {ex:t: {}, ex:under: {above: h2}}}
      ex:line: {each: {select: p, lines: true}, index: 1, properties: {ex:t: {}, ex:under: {above: h2}}}
  graph: |
    <> ex:part [ ex:t "1 one" ; ex:under "A" ], [ ex:t "3 three" ; ex:under "B" ] ;
      ex:line [ ex:t "two 2" ; ex:under "A" ] .

- name: rows warns only of heading rows that it was given and that no above reads
  html: <table><tr><th>No<th>Case<tr><td colspan=2>May<tr><td>1<td><a>Lee</a><tr><td>2<td><a>Fry</a></table>
  pipeline: |
    properties:
      ex:read: {rows: table, properties: {ex:month: {above: "td[colspan]"}}}
      ex:chosen: {rows: "tr:has(a)", properties: {ex:no: {column: "No"}}}
      ex:lost: {rows: table, properties: {ex:head: {above: th}}}
  graph: |
    <> ex:read [ ex:month "May" ], [ ex:month "May" ] ; ex:chosen [ ex:no "1" ], [ ex:no "2" ] ;
      ex:lost [ ex:head "Case" ], [ ex:head "Case" ] .
  warnings: [ex:lost … were left out]
