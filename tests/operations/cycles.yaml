- name: an element belongs to the nearest resource
  html: &nest <s id=1><s id=2><s id=3></s></s><s id=4></s></s><s id=5></s>
  pipeline: |
    actions:
      - {name: webPage, type: Query, data: s, output: list}
      - {name: list, type: Unlist, output: one}
      - {name: one, type: Subject, data: "ex:in", output: made}
      - {name: made, type: Query, data: s, output: list}
      - {name: made, type: Attribute, data: id, output: id}
      - {name: id, type: Output, data: "ex:id"}
  graph: &nested |
    <> ex:in [ ex:id "1" ; ex:in [ ex:id "2" ; ex:in [ ex:id "3" ] ], [ ex:id "4" ] ], [ ex:id "5" ] .

- name: an entry with a Subject of its own shares the visits
  html: *nest
  pipeline: |
    actions:
      - {name: webPage, type: Query, data: s, output: tops}
      - {name: tops, type: Unlist, output: top}
      - {name: top, type: Subject, data: "ex:in", output: made}
      - {name: made, type: Query, data: s, output: list}
      - {name: list, type: Unlist, output: one}
      - {name: one, type: Subject, data: "ex:in", output: made}
      - {name: made, type: Attribute, data: id, output: id}
      - {name: id, type: Output, data: "ex:id"}
  graph: *nested

- name: a template that uses itself
  html: *nest
  pipeline: |
    templates:
      node: {each: s, properties: {ex:id: {attribute: id}, ex:in: {use: node}}}
    properties: {ex:in: {use: node}}
  graph: *nested

- name: two templates that use each other, through a resource with no each
  html: <s id=1><s id=2><s id=3></s></s></s>
  pipeline: |
    templates:
      odd: {class: ex:Odd, properties: {ex:body: {properties: {ex:in: {each: s, use: even}}}}}
      even: {class: ex:Even, properties: {ex:in: {each: s, use: odd}}}
    properties: {ex:in: {each: s, use: odd}}
  graph: <> ex:in [ a ex:Odd ; ex:body [ ex:in [ a ex:Even ; ex:in [ a ex:Odd ; ex:body [] ] ] ] ] .

- name: positions count the members of each level, and a use can add keys
  html: *nest
  pipeline: |
    templates:
      node: {properties: {ex:n: {position: true}, ex:in: {each: s, use: node}}}
    properties:
      ex:top: {each: s, use: node, class: ex:Top, properties: {ex:id: {attribute: id}}}
  graph: |
    <> ex:top [ a ex:Top ; ex:id "5" ; ex:n 2 ],
      [ a ex:Top ; ex:id "1" ; ex:n 1 ; ex:in [ ex:n 1 ; ex:in [ ex:n 1 ] ], [ ex:n 2 ] ] .

- name: a cycle with no Subject
  html: <dl><dt>a<dd>b<dd>c<dt>d<dd>e</dl>
  pipeline: |
    actions:
      - {name: webPage, type: Query, data: "dt:first-child", output: at}
      - {name: at, type: Query, data: "+ dd, *", output: found}
      - {name: found, type: Unlist, output: at}
      - {name: at, type: Text, output: text}
      - {name: text, type: Output, data: "ex:t"}
  graph: <> ex:t "a", "b", "c" .

- name: an element makes one resource, even in a cycle that finds nothing new
  pipeline: |
    actions:
      - {name: webPage, type: Query, data: p, output: p}
      - {name: p, type: Subject, output: p}
  graph: <> dcterms:hasPart [] .

- name: texts and empty lists never go round
  pipeline: |
    keep_empty: true
    actions:
      - {name: webPage, type: Text, output: text}
      - {name: text, type: Replace, data: ['$', '!'], output: text}
      - {name: text, type: Output, data: "ex:t"}
      - {name: webPage, type: Query, data: p, output: list}
      - {name: list, type: Subject, output: made}
      - {name: made, type: Query, data: "> b", output: list}
  graph: <> ex:t "x" ; dcterms:hasPart [] .

- name: a template over nested JSON
  html: '<script>tree = {n: "a", kids: [{n: "b", kids: [{n: "b"}]}, {n: "b"}]}</script>'
  pipeline: |
    templates:
      node: {properties: {ex:n: {json: n}, ex:in: {each: {json: kids}, use: node}}}
    properties: {ex:in: {each: {variable: tree}, use: node}}
  graph: <> ex:in [ ex:n "a" ; ex:in [ ex:n "b" ; ex:in [ ex:n "b" ] ], [ ex:n "b" ] ] .

- name: sections in a cycle
  html: <h2>A</h2><h3>B</h3><h3>C</h3><h2>D</h2>
  pipeline: |
    templates:
      part: {properties: {ex:t: {select: "h2, h3", index: 0}, ex:in: {each: h3, until: h3, use: part}}}
    properties: {ex:in: {each: "h2, h3", until: h2, use: part}}
  graph: <> ex:in [ ex:t "A" ; ex:in [ ex:t "B" ], [ ex:t "C" ] ], [ ex:t "D" ] .
