# One resource for each heading, with the text up to the next
vocab: "https://site.example/ns#"
properties:
  section:
    each: h2
    until: h2
    class: Section
    properties:
      title: h2
      text: {exclude: h2}
