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
