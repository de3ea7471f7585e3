# A wiki-style table with spans and footnotes, and an infobox: samples/lighthouses.html
prefixes: {ex: "https://example.org/ns#"}
properties:
  schema:about:
    each: table.infobox
    properties:
      ex:lengthInKm: {label: Length, exclude: sup, as: integer}
      ex:authority: {label: Authority, select: a, attribute: href, as: iri}
  schema:mentions:
    rows: table.wikitable
    class: ex:Lighthouse
    iri: {column: Name, select: a, attribute: href}
    properties:
      schema:name: {column: Name, exclude: sup, lang: auto}
      ex:district: {column: District}
      ex:firstLit: {column: First lit, exclude: sup, as: date}
      ex:towerHeight: {column: [Height, Tower], as: decimal}
      ex:lightHeight: {column: [Height, Light], as: decimal}
