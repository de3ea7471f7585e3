# The job of shop.yaml, with names that the style sheet decides
properties:
  schema:hasPart:
    each: .product:not(.sold)
    class: schema:Product
    iri: {select: a}
    properties:
      schema:name: {select: a, text: visible}
      schema:description: .summary
      schema:releaseDate: {select: .since, as: date}
      schema:offers:
        class: schema:Offer
        properties:
          schema:price: {select: .price, as: decimal, required: true}
          schema:priceCurrency: {value: GBP}
