# jsoup's text and pattern selectors
vocab: "https://site.example/ns#"
properties:
  mention: {each: "p:contains(harbour)", class: Mention, properties: {text: {}}}
  year: {each: 'p:matches(\b\d{4}\b)', class: Year, properties: {text: {}}}
  place: {each: "a:containsOwn(zürich)", class: Place, properties: {text: {}}}
  quote: {each: 'span:matchesOwn("\w+")', class: Quote, properties: {text: {}}}
  recent: {each: 'h3:has(a[href~=^/202\d/])', class: Recent, properties: {text: {}}}
