# The job of catalogue.yaml, from weights in grams and in kilograms
vocab: "https://site.example/ns#"
properties:
  part:
    each: .part
    class: Part
    properties:
      name: .name
      kilograms: {select: .weight, as: decimal, unit: kg}
      maker: {select: .maker, attribute: data-iri, as: iri}
      step: li
