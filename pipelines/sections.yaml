# An article in nested sections: samples/article.html
root_class: schema:Article
properties:
  schema:headline: {select: h1, lang: auto}
  schema:datePublished: {select: .byline time, as: date}
  schema:hasPart:
    each: article > h2
    until: h2
    let: {id: {attribute: id}}
    iri: "#{id}"
    properties:
      schema:position: {position: true}
      schema:name: {select: h2, exclude: .edit}
      schema:text: {exclude: "h2, .edit, .note"}
      schema:hasPart:
        each: h3
        until: h3
        properties:
          schema:name: {select: h3, exclude: .edit}
          schema:text: {exclude: "h3, .note"}
