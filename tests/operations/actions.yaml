- name: the eight actions
  html: <title>Locks</title><ol><li><a href=/l/1>Upper <b>lock</b></a><li><a href=/l/2>Weir</a></ol>
  pipeline: |
    root_class: ex:Page
    default_predicate: ex:lock
    source_info: true
    actions:
      - {name: webPage, type: Query, data: li, output: list}
      - {name: list, type: Unlist, output: li}
      - {name: li, type: Subject, output: lock}
      - {name: lock, type: Class, data: "ex:Lock"}
      - {name: lock, type: Query, data: a, output: link}
      - {name: link, type: Text, output: text}
      - {name: text, type: Output, data: "ex:name"}
      - {name: link, type: HTML, output: markup}
      - {name: markup, type: Output, data: "ex:html"}
      - {name: link, type: Attribute, data: href, output: href}
      - {name: href, type: Output, data: "ex:href"}
  graph: |
    <> a ex:Page ; dc:source "page.html" ; ex:lock
      [ a ex:Lock ; ex:name "Upper lock" ; ex:html "Upper <b>lock</b>" ; ex:href "/l/1" ],
      [ a ex:Lock ; ex:name "Weir" ; ex:html "Weir" ; ex:href "/l/2" ] .

- name: a list is one item until it is taken apart, and a triple is written once
  html: <i>pike</i><i></i><i>perch</i><i>pike</i>
  pipeline: |
    actions:
      - {name: each, type: OUTPUT, data: "ex:each", output: ""}
      - {name: one, type: text, data: "", output: each}
      - {name: fish, type: Unlist, output: one}
      - {name: all, type: Output, data: "ex:all"}
      - {name: fish, type: Text, output: all}
      - {name: webPage, type: Query, data: i, output: fish}
  graph: <> ex:all "pike perch pike" ; ex:each "pike", "perch" .

- name: each attribute is an item, and can have a resource
  html: <base href="//cdn.example/m/"><img src="a b.png"><img><img src="../c.png">
  pipeline: |
    source_info: ex:from
    actions:
      - {name: webPage, type: Query, data: img, output: images}
      - {name: images, type: Attribute, data: "abs:SRC", output: source}
      - {name: source, type: Subject, data: "ex:image", output: image}
      - {name: image, type: Output, data: "ex:url"}
  graph: |
    <> ex:from "page.html" ;
      ex:image [ ex:url "http://cdn.example/m/a%20b.png" ], [ ex:url "http://cdn.example/c.png" ] .

- name: one name can carry elements and texts
  html: <h1>Mill</h1>
  pipeline: |
    actions:
      - {name: webPage, type: Query, data: h1, output: thing}
      - {name: webPage, type: Text, output: thing}
      - {name: thing, type: Subject, output: made}
      - {name: made, type: Class, data: "ex:Thing"}
  graph: <> dcterms:hasPart [ a ex:Thing ], [ a ex:Thing ] .

- name: nothing found goes no further, and only the outermost step warns
  pipeline: &missing |
    actions:
      - {name: webPage, type: Query, data: aside, output: found}
      - {name: found, type: Subject, output: note}
      - {name: note, type: Query, data: b, output: bold}
      - {name: bold, type: Text, output: text}
      - {name: text, type: Output, data: "ex:text"}
  warnings: ["p.yaml:2: Query aside matched nothing"]

- name: keep_empty lets empty lists and texts go on
  html: <a href="">x</a>
  pipeline: |
    keep_empty: yes
    actions:
      - {name: webPage, type: Query, data: aside, output: found}
      - {name: found, type: Subject, output: note}
      - {name: note, type: Text, output: text}
      - {name: found, type: Unlist, output: never}
      - {name: never, type: Class, data: "ex:Never"}
      - {name: webPage, type: Query, data: a, output: link}
      - {name: link, type: Attribute, data: href, output: text}
      - {name: link, type: Attribute, data: rel, output: absent}
      - {name: absent, type: Class, data: "ex:Never"}
      - {name: text, type: Output, data: "ex:text"}
  graph: <> ex:text "" ; dcterms:hasPart [ ex:text "" ] .

- name: YAML retypes nothing
  html: <p no="1e3" null="0o7">x</p>
  pipeline: |
    actions:
      - {name: webPage, type: Query, data: p, output: 1.10}
      - {name: 1.10, type: Attribute, data: no, output: off}
      - {name: 1.10, type: Attribute, data: null, output: off}
      - {name: off, type: Output, data: "ex:v"}
  graph: <> ex:v "1e3", "0o7" .

- name: a page's text stays text
  html: <p title='" . <a> <b> "c&#13;&#10;\u0041'>x</p>
  pipeline: "properties: {ex:t: {select: p, attribute: title}}"
  graph: <> ex:t "\" . <a> <b> \"c\r\n\u005Cu0041" .

- name: blank subjects
  html: <p>a<p>b
  pipeline: |
    subjects: blank
    properties: {ex:p: {each: p, properties: {ex:t: p}}}
  graph: <> ex:p [ ex:t "a" ], [ ex:t "b" ] .
