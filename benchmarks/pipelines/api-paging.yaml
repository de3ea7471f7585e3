# The job of api.yaml, page after page
accept: json
paging: page
resources:
  - each: {json: products}
    class: schema:Product
    iri: {json: url}
    properties:
      schema:name: {json: name}
      schema:price: {json: price, as: decimal}
