# Searches that leave their row, and so could each cover the whole page
vocab: "https://site.example/ns#"
properties:
  term:
    each: dt
    class: Term
    properties:
      edition: {select: .edition, from: page}
      printing: {xpath: "//p[@class='edition']", from: page}
      meaning: {select: "~ dd", index: 0}
      sense: {xpath: "following-sibling::dd[position()=1]"}
      last: {xpath: "following-sibling::dd[last()]"}
      key: {xpath: "following::b", index: 0}
