# Product cards, in actions
prefixes: {ex: "https://site.example/ns#"}
actions:
  - {name: webPage, type: Query, data: "article.card", output: products}
  - {name: products, type: Unlist, output: productElement}
  - {name: productElement, type: Subject, data: "ex:product", output: product}
  - {name: product, type: Class, data: "ex:Product"}
  - {name: product, type: Query, data: ".title", output: nameElement}
  - {name: nameElement, type: Text, output: name}
  - {name: name, type: Output, data: "ex:name"}
  - {name: product, type: Query, data: ".summary", output: summaryElement}
  - {name: summaryElement, type: Text, output: summary}
  - {name: summary, type: Output, data: "ex:summary"}
  - {name: product, type: Query, data: ".price", output: priceElement}
  - {name: priceElement, type: Text, output: price}
  - {name: price, type: Output, data: "ex:price"}
  - {name: product, type: Query, data: "a", output: linkElement}
  - {name: linkElement, type: Attribute, data: "href", output: link}
  - {name: link, type: Output, data: "ex:link"}
