# The job of listing.yaml, in rules
vocab: "https://site.example/ns#"
properties:
  product:
    each: article.card
    class: Product
    properties:
      name: .title
      summary: .summary
      price: .price
      link: {select: a, attribute: href}
