# The job of listing.yaml, in XPath
vocab: "https://site.example/ns#"
properties:
  product:
    each: {xpath: "//article[contains(@class, 'card')]"}
    class: Product
    properties:
      name: {xpath: h3}
      summary: {xpath: "p[@class='summary']"}
      price: {xpath: ".//span[@class='price']"}
      link: {xpath: .//a/@href}
