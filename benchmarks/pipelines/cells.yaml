# A resource for each cell under a year
vocab: "https://site.example/ns#"
properties:
  count:
    rows: table
    cells: '^\d{4}$'
    class: Count
    properties:
      code: {column: Code}
      year: {header: 0}
      riders: {as: integer}
