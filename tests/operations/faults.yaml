- name: every fault at once, and none that only follows from another
  pipeline: |
    root_clas: ex:Page
    actions:
      - {name: webPage, type: Query, data: "td:eq(", output: cells}
      - {name: cels, type: Text, output: text}
      - {name: cells, type: Unlsit, output: cell}
      - {name: cell, type: Text, output: text}
      - {name: text, type: Output, data: "dcterm:title"}
      - {name: webPage, type: Output, data: "ex:a"}
      - {name: text, type: Output, data: "ex:a b"}
      - {name: webPage, type: Text}
      - {name: webPage, type: Query, output: cells}
  faults:
    - 'p.yaml:1: … did you mean "root_class"?'
    - "p.yaml:3: … never closed"
    - 'p.yaml:4: nothing produces "cels"; did you mean "cells"?'
    - 'p.yaml:5: … did you mean "Unlist"?'
    - 'p.yaml:7: … did you mean "dcterms"?'
    - "p.yaml:8: … gets elements … put a Text"
    - "p.yaml:9: … not a valid, absolute IRI"
    - "p.yaml:10: Text needs an `output`"
    - "p.yaml:11: Query needs `data`"

- name: a cycle that the page never reaches
  pipeline: "actions: [{name: a, type: Subject, output: a}]"
  faults: ['nothing leads from webPage to "a"']

- name: selectors that YAML misreads
  pipeline: |
    properties:
      ex:a: #price
      ex:b: div #price
      ex:c: {select: [href]}
      ex:d: {select: h1, h2}
      ex:e: h1  # a real comment
  faults: ["p.yaml:2: … quote", "p.yaml:3: … cut short", "p.yaml:4: … quote", "p.yaml:5: … comma"]

- name: text that is not YAML
  pipeline: "properties:\n\tex:a: h1"
  faults: ["p.yaml:2: not valid YAML … spaces"]

- name: a file cannot run code
  pipeline: |
    properties:
      ex:a: !!python/name:os.system ""
      ex:b: {select: p, apply: os.system}
  faults: ["p.yaml:2: a YAML tag", "p.yaml:2:", "p.yaml:3: … must be a function"]

- name: a repeated key
  pipeline: |
    properties:
      ex:a: h1
      ex:a: h2
  faults: ['p.yaml:3: "ex:a" is already on line 2']

- name: keys that clash or are missing their partner
  pipeline: |
    properties:
      ex:a: {select: a, xpath: //a}
      ex:b: {select: a, attribute: href, html: inner}
      ex:c: {select: a, as: integer, lang: en}
      ex:d: {select: a, part: 1}
      ex:e: {select: li, class: ex:C}
      ex:f: {until: h2}
      ex:g: {column: Name}
      ex:h: {each: li, as: iri}
      ex:i: {select: a, locale: de}
  faults:
    - "p.yaml:2: … both `select` and `xpath`"
    - "p.yaml:3: … both `attribute` and `html`"
    - "p.yaml:4: … both `as` and `lang`"
    - "p.yaml:5: `part` needs"
    - "p.yaml:6: … with `each`, not `select`"
    - "p.yaml:7: `until` needs `each`"
    - "p.yaml:8: `column` needs `rows`"
    - 'p.yaml:9: … no key "as"'
    - "p.yaml:10: … needs `as`"

- name: values of the wrong form
  pipeline: |
    properties:
      ex:a: {select: a, as: "xsd:interger"}
      ex:b: {select: a, as: decimal, locale: klingon}
      ex:c: {select: a, match: "("}
      ex:d: {select: a, replace: [a, '\2']}
      ex:e: {xpath: "//a[lowercase(.)]"}
      ex:f: {json: "a.["}
      ex:g: {select: a, index: first}
      ex:h: {value: many, as: integer}
      ex:i: {select: a, map: {x: "shcema:InStock"}, as: iri}
      ex:j: "a::text"
      ex:k: {select: a, as: date, format: "%Q"}
      ex:l: {select: a, replace: ['(a)', '$1']}
  faults:
    - 'p.yaml:2: … did you mean "integer"?'
    - "p.yaml:3: … not a known locale"
    - "p.yaml:4: … not a regular expression"
    - "p.yaml:5: … cannot be replaced"
    - "p.yaml:6: … unknown function"
    - "p.yaml:7: `json`"
    - "p.yaml:8: `index` must be a whole number"
    - 'p.yaml:9: the constant "many"'
    - 'p.yaml:10: … did you mean "schema"?'
    - "p.yaml:11: … dialect: css"
    - 'p.yaml:12: `format` "%Q"'
    - 'p.yaml:13: … write \1'

- name: variables, templates and scopes
  pipeline: |
    templates:
      loop: {use: loop}
    properties:
      ex:a: {each: li, let: {sku: b}, iri: "/{skus}"}
      ex:b: {use: lop}
      ex:c: {use: loop}
      ex:d: {each: li, properties: {ex:e: {xpath: "string(//b)"}}}
      ex:f: {each: {json: items}, properties: {ex:g: name}}
  faults:
    - 'p.yaml:4: there is no variable {skus}; did you mean "sku"?'
    - 'p.yaml:5: … did you mean "loop"?'
    - "p.yaml:6: … uses itself"
    - "p.yaml:7: … .//"
    - "p.yaml:8: … gets JSON values … `json:`"

- name: a pipeline that does nothing
  pipeline: "keep_empty: true"
  faults: [does nothing]

- name: a tab in the indentation
  pipeline: "properties:\n\tex:a: h1"
  faults: ["p.yaml:2: … a tab"]

- name: no-break spaces in the indentation
  pipeline: "properties:\n\_\_ex:a: h1"
  faults: ["p.yaml:2: … no-break"]

- name: a no-break space after a colon
  pipeline: "properties:\n  ex:a: h1\n  ex:b:\_h2\n  ex:c: h3"
  faults: ["p.yaml:3: … no-break"]

- name: a pipeline pasted with its fence
  pipeline: "```yaml\nproperties: {ex:a: h1}\n```"
  faults: ["p.yaml:1: … Markdown fence"]

- name: a pattern in double quotes
  pipeline: 'properties: {ex:a: {match: "\d+"}}'
  faults: ["p.yaml:1: … single quotes"]

- name: quotes that an editor has curled
  pipeline: "properties: {ex:a: “h1”, ex:b: {value: ‘EUR’}, ex:c: {value: '“Ahoy”'}}"
  faults: ["`select` has curly quotes", "`value` has curly quotes"]

- name: a file with only a comment
  pipeline: "# prefixes: to come"
  faults: ["p.yaml:1: the pipeline is empty"]
