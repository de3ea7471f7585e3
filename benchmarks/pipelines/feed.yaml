# New columns from the HTML in a feed
properties:
  name: {select: h2, index: 0}
  material: {xpath: "/div/ul/li[1]", index: 0}
  kilograms: {select: .weight, match: '([\d.]+) kg', as: decimal, single: true}
