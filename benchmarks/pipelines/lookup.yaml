# The job of catalogue.yaml, with makers from a generated code list
vocab: "https://site.example/ns#"
lookups:
  maker: {file: makers.csv, key: name, value: iri}
properties:
  part:
    each: .part
    class: Part
    properties:
      name: .name
      kilograms: {select: .weight, attribute: data-kg, as: decimal}
      maker: {select: .maker, lookup: maker, as: iri}
      step: li
