# The eight actions of LinkedPipes: samples/shop.html
root_class: schema:CollectionPage
default_predicate: schema:mainEntity
source_info: true
actions:
  - {name: webPage, type: Query, data: div.product, output: cards}
  - {name: cards, type: Unlist, output: card}
  - {name: card, type: Subject, output: product}
  - {name: product, type: Class, data: "schema:Product"}
  - {name: product, type: Attribute, data: data-sku, output: sku}
  - {name: sku, type: Output, data: "schema:sku"}
  - {name: product, type: Query, data: .name, output: heading}
  - {name: heading, type: Text, output: name}
  - {name: name, type: Output, data: "schema:name"}
  - {name: product, type: Query, data: .blurb, output: blurb}
  - {name: blurb, type: HTML, output: markup}
  - {name: markup, type: Output, data: "schema:description"}
