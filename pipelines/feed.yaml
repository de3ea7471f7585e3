# HTML in a column of a product feed: samples/feed.csv, with --column description --url-column url
vocab: "https://shop.example/ns#"
properties:
  headline: {select: "#details h2", index: 0}
  material: {xpath: "/div/ul/li[1]", index: 0, split: ":", part: 1}
  kilograms: {select: "li:contains(Weight)", match: '([\d.]+) kg', as: decimal, single: true}
  colours: {select: .colours, split: ","}
  manual: {select: 'a[href$=".pdf"]', index: 0, attribute: href, as: iri}
