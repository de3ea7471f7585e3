# Products from the markup, to compare with those from a page's data
resources:
  - each: .product
    class: schema:Product
    iri: {select: a}
    properties:
      schema:name: a
      schema:price: {select: b, as: decimal}
