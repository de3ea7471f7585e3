# The table by its headers, with typed numbers, dates and IRIs
vocab: "https://site.example/ns#"
properties:
  station:
    rows: "#stations"
    class: Station
    properties:
      code: {column: Code}
      name: {column: Station}
      riders: {column: Riders, as: integer}
      km: {column: Km, as: decimal}
      opened: {column: Opened, as: date}
      link: {column: Station, select: a, attribute: href, as: iri}
