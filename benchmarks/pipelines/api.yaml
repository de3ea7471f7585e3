# Products from JSON pages
accept: json
resources:
  - each: {json: products}
    class: schema:Product
    iri: {json: url}
    properties:
      schema:name: {json: name}
      schema:price: {json: price, as: decimal}
