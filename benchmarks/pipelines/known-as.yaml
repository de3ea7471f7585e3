# The job of mentions.yaml, with each mention linked to its entry
vocab: "https://site.example/ns#"
resources:
  - each: section
    let: {name: h2}
    iri: "https://site.example/entry/{name}"
    class: Entry
    known_as: {entry: h2}
    properties:
      name: h2
      mentions: {select: code, lookup: entry}
