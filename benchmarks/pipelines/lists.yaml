# The job of catalogue.yaml, with the steps in order
vocab: "https://site.example/ns#"
properties:
  part:
    each: .part
    class: Part
    properties:
      name: .name
      kilograms: {select: .weight, attribute: data-kg, as: decimal}
      maker: {select: .maker, attribute: data-iri, as: iri}
      step: {select: li, list: true}
