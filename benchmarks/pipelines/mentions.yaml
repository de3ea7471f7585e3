# Entries, with their mentions as plain text
vocab: "https://site.example/ns#"
resources:
  - each: section
    let: {name: h2}
    iri: "https://site.example/entry/{name}"
    class: Entry
    properties:
      name: h2
      mentions: code
