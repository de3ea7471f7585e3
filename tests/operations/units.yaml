- name: a rule that mixes units has a problem, with counts and examples
  html: <b>1 kg</b><b>300 g</b><b>20 grams</b><b>7</b>
  pipeline: "properties: {ex:n: {select: b, as: integer}}"
  graph: <> ex:n 1, 300, 20, 7 .
  problems: ['ex:n (p.yaml:1): mixes units: 2 in g ("300 g" in page.html), 1 in kg … `unit: g`']

- name: so has one that picks the digits out, a variable, and an alternative
  html: <li><b>1 kg</b><li><b>300 g</b>
  pipeline: |
    properties:
      ex:a: {select: b, match: '\d+', as: integer}
      ex:item:
        each: li
        let: {n: {first_of: [i, {select: b, as: integer}]}}
  graph: <> ex:a 1, 300 ; ex:item [], [] .
  problems: [mixes units, mixes units]

- name: units may differ where another rule reads the same place
  html: <li><b>1 kg</b><li><b>300 g</b>
  pipeline: |
    properties:
      ex:item:
        each: li
        let: {unit: {select: b, match: '[a-z]+'}}
        properties:
          ex:unit: {template: "{unit}"}
          ex:amount: {properties: {ex:n: {first_of: [i, b], as: integer}}}
  graph: <> ex:item [ ex:unit "kg" ; ex:amount [ ex:n 1 ] ], [ ex:unit "g" ; ex:amount [ ex:n 300 ] ] .

- name: another place, an attribute or a second number does not keep the unit
  html: <li><b title=a>1 kg</b><i>x</i><li><b title=b>300 g</b>
  pipeline: |
    properties:
      ex:item:
        each: li
        properties:
          ex:name: [i, {select: b, attribute: title}]
          ex:n: [{select: b, as: integer}, {select: b, as: integer, single: true}]
  graph: <> ex:item [ ex:name "x", "a" ; ex:n 1 ], [ ex:name "b" ; ex:n 300 ] .
  problems: [mixes units]

- name: beside its currency, a price in cents is converted
  html: <html lang=en-US><li>$5.25<li>99¢<li>€3.10
  pipeline: |
    properties:
      ex:offer: {each: li, properties: {ex:price: {as: decimal}, ex:in: {as: currency}}}
  graph: |
    <> ex:offer [ ex:price 5.25 ; ex:in "USD" ], [ ex:price 0.99 ; ex:in "USD" ],
      [ ex:price 3.10 ; ex:in "EUR" ] .

- name: a constant has no unit but its own
  html: <b>1 kg</b><b>300 g</b>
  pipeline: |
    properties:
      ex:a: {select: b, map: {1 kg: "1", 300 g: "2"}, as: integer}
      ex:b: {select: b, map: {1 kg: "1", 300 g: 2 kg}, as: integer, unit: g}
      ex:c: {select: i, default: EUR, as: currency}
  graph: <> ex:a 1, 2 ; ex:b 1, 2000 ; ex:c "EUR" .

- name: a unit must be known, and needs a number
  pipeline: |
    properties:
      ex:a: {select: b, as: decimal, unit: kgg}
      ex:b: {select: b, unit: kg}
      ex:c: {select: b, as: decimal, unit: $}
      ex:d: {value: "1,5", as: decimal, locale: de}
  faults:
    - 'p.yaml:2: … "kgg", which is not a known unit or currency; did you mean "kg"?'
    - "p.yaml:3: … needs `as: decimal`"
    - "p.yaml:4: … several meanings; write USD or CAD"
    - "p.yaml:5: … machine form; write it as 1234.5"

- name: missing texts are no value, before cleaning or after
  html: <p>4</p><p> — </p><p>N/A</p><i>a, none, b</i><u>N/A</u>
  pipeline: |
    properties:
      ex:a: {select: p, missing: ["—", N/A], as: integer}
      ex:b: {select: i, missing: none, split: ",", map: {a: A, b: B}}
      ex:c: {select: u, split: /, missing: N/A, default: unknown}
      ex:d: {first_of: [{select: u, missing: N/A}, {select: p, index: 0}]}
  graph: <> ex:a 4 ; ex:b "A", "B" ; ex:c "unknown" ; ex:d "4" .
  warnings: []

- name: single goes by value
  html: <b>28.20</b><b>28.2</b><i>2020-01-01T12:00Z</i><i>2020-01-01T13:00+01:00</i>
  pipeline: |
    properties:
      ex:a: {select: b, as: decimal, single: true}
      ex:b: {select: i, as: dateTime, single: true}
      ex:c: {select: b, single: true}
  graph: <> ex:a 28.20 ; ex:b "2020-01-01T12:00:00Z"^^xsd:dateTime .
  problems: ["ex:c … 2 values"]

- name: single holds over the records of one IRI, whichever rule makes them
  html: |
    <h2 id=a><b>Lamp</b><i>5.0</i></h2>
    <li id=a><b>Sofa</b><i>5</i><li id=b><b>Desk</b><li id=b><b>Desk</b><li id=a><b>Lamp</b>
  pipeline: |
    templates:
      item:
        let: {id: {attribute: id}}
        iri: "ex:{id}"
        properties:
          ex:name: {select: b, single: true}
          ex:price: {select: i, as: decimal, single: true}
    properties:
      ex:top: {each: h2, use: item}
      ex:item: {each: li, use: item}
  graph: <> ex:top ex:a ; ex:item ex:a, ex:b . ex:a ex:price 5.0 . ex:b ex:name "Desk" .
  problems: ['two values for <http://example.org/ns#a> ("Lamp", "Sofa")']

- name: each rule in a list is single by itself
  html: <li id=a><b>Lamp</b><i>Lampe</i><li id=a><b>Lamp</b><i>Lampe</i>
  pipeline: |
    properties:
      ex:item:
        each: li
        let: {id: {attribute: id}}
        iri: "ex:{id}"
        properties:
          ex:name: [{select: b, single: true}, {select: i, single: true}]
  graph: <> ex:item ex:a . ex:a ex:name "Lamp", "Lampe" .

- name: lang auto on pages with no language gets a warning
  html: <p>x<b lang=de>y</b>
  pipeline: "properties: {ex:a: {select: p, lang: auto}, ex:b: {select: 'p, b', lang: auto}}"
  graph: <> ex:a "xy" ; ex:b "xy", "y"@de .
  warnings: ["ex:a … found no language"]

- name: a variable in a constant gets a warning
  pipeline: |
    let: {n: p}
    properties:
      ex:a: {value: "{page}#x"}
      ex:b: {select: p, then: "{n} {other}"}
  graph: <> ex:a "{page}#x" ; ex:b "{n} {other}" .
  warnings: ["p.yaml:3: a constant keeps {page} … `template`", "p.yaml:4: … {n}"]

- name: a cent sign may stand first, and French megabytes are no months
  html: <b>¢99</b><i lang=fr>500 Mo</i><i lang=fr>2 Go</i>
  pipeline: |
    properties:
      ex:price: {select: b, as: decimal, unit: USD}
      ex:size: {select: i, as: integer, unit: MB}
  graph: <> ex:price 0.99 ; ex:size 500, 2000 .

- name: a rule that converts the same place excuses a mix
  html: <b>1 kg</b><b>300 g</b>
  pipeline: "properties: {ex:n: {select: b, as: integer}, ex:g: {select: b, as: integer, unit: g}}"
  graph: <> ex:n 1, 300 ; ex:g 1000, 300 .
