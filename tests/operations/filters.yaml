- name: where and unless choose rows by their cells
  html: &huts |
    <table><tr><th>Hut<th>State<th>Beds<th>Note
    <tr><td>Moor<td>Closed<td>none<td><tr><td>Fell<td>Open<td>8<td><tr><td>Tarn<td>Open<td>4<td>private</table>
  pipeline: |
    properties:
      ex:hut:
        rows: table
        where: {column: State, match: ^Open$}
        unless: {column: Note}
        single: true
        let: {beds: {column: Beds, as: integer}}
        properties: {ex:name: {column: Hut}, ex:at: {position: true}}
  graph: <> ex:hut [ ex:name "Fell" ; ex:at 1 ] .
  warnings: []

- name: a condition reads the variables of its own rule, and only those are set for it
  html: *huts
  pipeline: |
    properties:
      ex:hut:
        rows: table
        let: {state: {column: State}, beds: {column: Beds, as: integer}, key: {template: "is {state}"}}
        where: {template: "{key}", match: is Open}
        properties: {ex:beds: {template: "{beds}"}}
  graph: <> ex:hut [ ex:beds "8" ], [ ex:beds "4" ] .

- name: on a value rule, a condition starts from the resource and stops the default
  html: <li><b>4</b><li><b>5</b><i>sold</i><li><u>x</u>
  pipeline: |
    properties:
      ex:item:
        each: li
        properties:
          ex:price: {select: b, unless: i, default: "0"}
          ex:state: {first_of: [{value: gone, where: i}, {value: here}]}
  graph: |
    <> ex:item [ ex:price "4" ; ex:state "here" ], [ ex:state "gone" ], [ ex:price "0" ; ex:state "here" ] .

- name: every where must hold, and no unless
  html: <p><b>1</b><i>x</i><p><b>2</b><p><b>3</b><i>x</i><u>x</u><p><b>4</b><i>x</i><s>x</s>
  pipeline: |
    properties:
      ex:p: {each: p, where: [b, i], unless: [u, s], properties: {ex:n: b}}
  graph: <> ex:p [ ex:n "1" ] .

- name: false and a count of 0 are no value, but the same words in a text are
  html: <p data-j='{"n":1,"ok":false}'>false</p><p data-j='{"n":2,"ok":true}'>0<img></p>
  pipeline: |
    properties:
      ex:ok: {each: {select: p, attribute: data-j, json: "@"}, where: {json: ok}, properties: {ex:n: {json: n}}}
      ex:picture: {each: p, where: {select: img, count: true}, properties: {ex:t: {}}}
      ex:text: {each: p, where: {}, properties: {ex:t: {}}}
  graph: <> ex:ok [ ex:n "2" ] ; ex:picture [ ex:t "0" ] ; ex:text [ ex:t "false" ], [ ex:t "0" ] .

- name: an invalid value in a condition is a problem, and keeps nothing
  html: <p>many
  pipeline: |
    properties:
      ex:a: {each: p, unless: {as: integer}, required: true, class: ex:A}
  problems: [unless … many]

- name: required reports that no match is left, and a where that never holds gets a warning
  pipeline: |
    properties:
      ex:a: {each: p, where: b, required: true, class: ex:A}
  problems: [is required]
  warnings: [ex:a (after `where`) matched nothing]

- name: cells, and the page itself
  html: <table><tr><th>Hut<th>2025<th>2026<tr><td>Fell<td>7<td>n/a</table>
  pipeline: |
    where: th
    properties:
      ex:stay: {rows: table, cells: ^20, unless: {match: n/a}, properties: {ex:year: {header: 0}}}
  graph: <> ex:stay [ ex:year "2025" ] .

- name: a page that unless leaves out gives nothing
  pipeline: |
    unless: p
    root_class: ex:Page
  graph: ""

- name: a condition does not let a number lose its unit
  html: <b>4 kg</b><b>5 lb</b>
  pipeline: |
    properties:
      ex:mass: {select: b, as: decimal, where: b}
  graph: <> ex:mass '4'^^xsd:decimal, '5'^^xsd:decimal .
  problems: [units]

- name: a template in its own condition
  pipeline: |
    templates: {t: {select: b, where: {use: t}}}
    properties: {ex:a: {use: t}}
  faults: ["p.yaml:1: a template cannot be used in its own `where`"]

- name: a condition is a value rule
  pipeline: |
    properties:
      ex:a: {each: p, where: {each: b}, class: ex:A}
  faults: ["p.yaml:2: … each"]
