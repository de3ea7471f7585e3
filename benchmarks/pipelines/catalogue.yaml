# Weights and makers from attributes, which need no conversion and no lookup
vocab: "https://site.example/ns#"
properties:
  part:
    each: .part
    class: Part
    properties:
      name: .name
      kilograms: {select: .weight, attribute: data-kg, as: decimal}
      maker: {select: .maker, attribute: data-iri, as: iri}
      step: li
