# What users write: an IRI for each product, a nested offer, and typed values
properties:
  schema:hasPart:
    each: .product:not(.sold)
    class: schema:Product
    iri: {select: a}
    properties:
      schema:name: h3
      schema:description: .summary
      schema:releaseDate: {select: .since, as: date}
      schema:offers:
        class: schema:Offer
        properties:
          schema:price: {select: .price, as: decimal, required: true}
          schema:priceCurrency: {value: GBP}
