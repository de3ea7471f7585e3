# The job of data-cards.yaml, from JSON-LD
resources:
  - each: {embedded: schema:Product}
    class: schema:Product
    iri: {json: url}
    properties:
      schema:name: {json: name}
      schema:price: {json: price, as: decimal}
