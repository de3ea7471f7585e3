# The job of shop.yaml, with a condition in place of a class
properties:
  schema:hasPart:
    each: .product
    where: {select: .stock, match: ^In stock}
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
