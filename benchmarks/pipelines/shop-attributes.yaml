# The job of shop.yaml, from attributes that need no locale
properties:
  schema:hasPart:
    each: .product:not(.sold)
    class: schema:Product
    iri: {select: a}
    properties:
      schema:name: h3
      schema:description: .summary
      schema:releaseDate: {select: .since, attribute: data-value, as: date}
      schema:offers:
        class: schema:Offer
        properties:
          schema:price: {select: .price, attribute: data-value, as: decimal, required: true}
          schema:priceCurrency: {value: GBP}
