# What a suggested pipeline must give
properties:
  summary: {select: "meta[name=description]", attribute: content}
  author: .author
