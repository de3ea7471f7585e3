# A product listing: samples/shop.html
root_class: schema:CollectionPage
properties:
  schema:name: h1
  schema:mainEntity:
    each: div.product
    class: schema:Product
    let: {sku: {attribute: data-sku}}
    iri: "https://shop.example/id/{sku}"
    properties:
      schema:name: .name
      schema:description: .blurb
      schema:url: {select: .name a, attribute: href, as: iri}
      schema:offers:
        class: schema:Offer
        properties:
          schema:price: {select: .price, as: decimal, required: true}
          schema:priceCurrency: {value: GBP}
          schema:availability:
            select: .stock
            map: {In stock: "schema:InStock", Sold out: "schema:SoldOut"}
            as: iri
