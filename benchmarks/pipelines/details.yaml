# A few fields of a heavy page
vocab: "https://site.example/ns#"
properties:
  title: head > title
  headline: article h1
  summary: {select: "meta[name=description]", attribute: content}
  address: {select: "link[rel=canonical]", attribute: href}
  author: .author
  published: {select: time, attribute: datetime}
