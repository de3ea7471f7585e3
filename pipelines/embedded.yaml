# The data that a page already carries, and a value from its JavaScript: samples/article.html
embedded: [json-ld, microdata, opengraph]
properties:
  schema:name: {first_of: [{json: headline}, h1]}
  schema:aggregateRating:
    each: {variable: window.page, json: stats}
    class: schema:AggregateRating
    properties:
      schema:ratingValue: {json: rating, as: decimal}
      schema:ratingCount: {json: readers, as: integer}
