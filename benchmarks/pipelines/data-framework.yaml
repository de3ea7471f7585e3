# The job of data-cards.yaml, from Nuxt's data
resources:
  - each: {select: "#__NUXT_DATA__", json: products}
    class: schema:Product
    iri: {json: url}
    properties:
      schema:name: {json: name}
      schema:price: {json: price, as: decimal}
