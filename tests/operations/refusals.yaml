- name: no constant stands in for a refused value, whichever action refused it
  html: <a href="http://[bad">x</a><b>1</b><b>2</b><script type="application/ld+json">{broken</script>
  pipeline: |
    let: {n: {select: a, as: integer}}
    properties:
      ex:a: {first_of: [{select: a, attribute: "abs:href"}, {value: D}]}
      ex:b: {first_of: [{select: b, single: true}, {value: D}]}
      ex:c: {json: name, default: D}
      ex:d: {json: author, default: D}
      ex:e: {template: "{n} items", default: D}
      ex:f: {select: a, map: {y: z}, count: true}
      ex:g: {select: q, default: D}
  graph: <> ex:g "D" .
  problems: ['{n} … "x"', ex:a, ex:b, ex:c, ex:d, ex:f]

- name: a column that the table lacks is refused, not missing
  html: <table><tr><th>A<tr><td>1</table>
  pipeline: |
    properties:
      ex:row: {rows: table, properties: {ex:b: {column: B, default: D, required: true}}}
  graph: <> ex:row [] .
  problems: ['"B" is not a column']

- name: a refusal outlasts keep_empty
  html: <p>north</p>
  pipeline: |
    keep_empty: true
    properties:
      ex:a: {first_of: [{select: p, map: {south: S}}], join: ",", default: D}
      ex:b: {select: q, truncate: 3, default: D}
  graph: <> ex:b "D" .
  problems: ['"north" is not in the map']

- name: a problem shows the text both as it stood and as it was cleaned
  html: "<p>Wind: north</p>"
  pipeline: "properties: {ex:a: {select: p, match: ': (.*)', map: {south: S}}}"
  problems: ['"Wind: north" gives "north", which is not in the map']

- name: a key that only goes with another is never ignored
  pipeline: |
    properties:
      ex:a: {select: p, part: 1}
      ex:b: {select: p, all: true}
      ex:c: {select: p, split: ",", all: true}
  faults: ["2: `part` needs `split` or `match`", "3: `all` needs", "4: … `all`, which needs `match`"]
