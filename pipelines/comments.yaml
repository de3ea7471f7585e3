# Threaded comments, to any depth: samples/article.html
templates:
  comment:
    class: schema:Comment
    let: {id: {attribute: id}}
    iri: "#{id}"
    properties:
      schema:author: "> .author"
      schema:dateCreated: {select: "> time", attribute: datetime, as: dateTime}
      schema:text: "> p"
      schema:comment: {each: .comment, use: comment}
properties:
  schema:comment: {each: .comment, use: comment}
