# The job of shop.yaml, with a check that no two pages name one product differently
properties:
  schema:hasPart:
    each: .product:not(.sold)
    class: schema:Product
    iri: {select: a}
    properties:
      schema:name: {select: h3, single: true}
      schema:description: .summary
      schema:releaseDate: {select: .since, as: date}
      schema:offers:
        class: schema:Offer
        properties:
          schema:price: {select: .price, as: decimal, required: true}
          schema:priceCurrency: {value: GBP}
