- name: json reads what Next.js queues, with entities decoded once
  html: |
    <script>(self.__next_s=self.__next_s||[]).push([0,{"type":"application/ld+json","children":"{\"name\":\"Oats &amp; rye\",}"}])</script>
  pipeline: "properties: {ex:name: {json: name}}"
  graph: <> ex:name "Oats & rye" .

- name: json reads comments, trailing commas and escaped apostrophes
  html: |
    <script type="application/ld+json">{"name": "Miller\'s", /* theme */ "tags": ["a",],}</script>
  pipeline: "properties: {ex:name: {json: name}, ex:tag: {json: tags}}"
  graph: <> ex:name "Miller's" ; ex:tag "a" .

- name: a variable that a later script changes
  html: <script>var item = {name:"Oats", price:5}</script><script>item.price = 4</script>
  pipeline: |
    properties:
      ex:name: {variable: item, json: name}
      ex:price: {variable: item, json: price}
  graph: <> ex:name "Oats" ; ex:price "5" .
  warnings: [a script changes "item"]

- name: a template holds none of the page's data, but a shadow root does
  html: |
    <template><script type="application/ld+json">{"@context": "https://schema.org", "name": "{{a}}"}</script>
    <script>var item = "{{b}}"</script><meta property=og:title content="{{c}}">
    <p itemscope itemtype="https://schema.org/Thing"><b id=more itemprop=name property=schema:name>{{d}}</b></template>
    <p itemscope itemtype="https://schema.org/Thing" itemref=more><template><b itemprop=name>{{e}}</b></template>
    <x-card><template shadowrootmode=open><b itemprop=name property=schema:name>Oats</b></template></x-card>
  pipeline: |
    embedded: [json-ld, microdata, rdfa, opengraph]
    properties:
      ex:json: {json: name}
      ex:variable: {variable: item}
  graph: <> schema:name "Oats" . [] a schema:Thing ; schema:name "Oats" .

- name: one syntax that is there is enough
  html: <meta property=og:title content=Oats>
  pipeline: "embedded: [opengraph, microdata]"
  graph: <> <http://ogp.me/ns#title> "Oats" .
  warnings: []

- name: embedded finds nothing in the run
  html: <p>Oats
  pipeline: "{embedded: [microdata], properties: {ex:name: p}, prefixes: {ex: 'http://example.org/ns#'}}"
  graph: <> ex:name "Oats" .
  warnings: [microdata matched nothing]

- name: embedded items of a class and its subclasses, wherever they are, with references followed
  html: |
    <script type=application/ld+json>{"@context":"http://schema.org","@type":"WebPage","@id":"/a",
      "mainEntity":{"type":"NewsArticle","author":{"@id":"#desk"},"url":"/a","wordCount":80}}</script>
    <script type=application/ld+json>{"@context":{"n":"https://schema.org/name"},"@id":"#desk","n":"Desk"}</script>
    <div itemscope itemtype=https://schema.org/Article><p itemprop=author itemscope><b itemprop=name>Bo</b></div>
  pipeline: |
    properties:
      ex:article:
        each: {embedded: schema:Article}
        properties:
          ex:by: {json: author.name}
          ex:type: {json: '"@type"'}
          ex:here: {json: "ends_with(url || '', '/a')"}
          ex:long: {json: "wordCount > `50`"}
  graph: |
    <> ex:article [ ex:by "Desk" ; ex:type "NewsArticle" ; ex:here "true" ; ex:long "true" ],
      [ ex:by "Bo" ; ex:type "Article" ; ex:here "false" ] .

- name: one path reads an item, a list of items, a text and a link
  html: |
    <script type=application/ld+json>{"@context":"https://schema.org","@graph":[
      {"@type":"Book","author":{"name":"Ann"},"image":"/1.png"},
      {"@type":"Book","author":[{"name":"Bo"},"Cy"],"image":[{"url":"/2.png"}]}]}</script>
  pipeline: |
    properties:
      ex:plain: {embedded: Book, json: author.name}
      ex:flat: {embedded: Book, json: "author[].name"}
      ex:first: {embedded: Book, json: "author[0].name"}
      ex:some: {embedded: Book, json: "author[?name != 'Bo'].name"}
      ex:image: {embedded: Book, json: image.url, as: iri}
  graph: |
    <> ex:plain "Ann", "Bo", "Cy" ; ex:flat "Ann", "Bo", "Cy" ; ex:first "Ann", "Bo" ;
      ex:some "Ann", "Cy" ; ex:image </1.png>, </2.png> .

- name: items may refer to each other in a cycle
  html: |
    <script type=application/ld+json>{"@context":"https://schema.org","@graph":[
      {"@type":"Person","@id":"#a","name":"Ann","knows":{"@id":"#b"}},
      {"@id":"#b","name":"Bo","knows":{"@id":"#a"}}]}</script>
  pipeline: |
    templates:
      friend: {each: {json: knows}, properties: {ex:name: {json: name}, ex:knows: {use: friend}}}
    properties:
      ex:person:
        each: {embedded: schema:Person}
        iri: {json: "@"}
        properties:
          ex:round: {json: knows.knows.knows.name}
          ex:same: {json: "knows == knows.knows"}
          ex:text: {json: "contains(to_string(@), 'Bo')"}
          ex:knows: {use: friend}
  graph: |
    <> ex:person <#a> .
    <#a> ex:round "Bo" ; ex:same "false" ; ex:text "true" ;
      ex:knows [ ex:name "Bo" ; ex:knows [ ex:name "Ann" ] ] .

- name: lists keep their order and repeats, numbers their digits, and visible text its locale
  html: |
    <html lang=de><script type=application/ld+json>{"@context":"https://schema.org","@type":"Recipe",
      "recipeIngredient":["salt","egg","salt"],"step":{"@list":["b","a"]},"size":2.50}</script>
    <p itemscope itemtype=https://schema.org/Offer><b itemprop=price>1.249</b>
  pipeline: |
    properties:
      ex:needs: {embedded: schema:Recipe, json: "[recipeIngredient, step, size][]", join: " "}
      ex:price: {embedded: schema:Offer, json: price, as: decimal}
  graph: <> ex:needs "salt egg salt b a 2.50" ; ex:price "1249"^^xsd:decimal .

- name: only a faulty block that names the class is a problem
  html: |
    <script type=application/ld+json>{"@context":"https://schema.org","@type":"Recipe" "name"</script>
    <script type=application/ld+json>{"@context":"https://schema.org","@type":"WebSite" "name"</script>
  pipeline: |
    properties: {ex:name: {embedded: schema:Recipe, json: name}}
  problems: [ex:name … Recipe]

- name: embedded below each would give every resource the same items
  pipeline: |
    properties: {ex:a: {each: p, properties: {ex:name: {embedded: schema:Recipe, json: name}}}}
  faults: ["p.yaml:1: `embedded` searches the whole page"]

- name: a misspelt class would find no item
  pipeline: |
    properties: {ex:name: {embedded: schema:Recipie, json: name}}
  faults: ["p.yaml:1: … Recipe"]

- name: a reference to an item that is not there has no name
  html: |
    <script type=application/ld+json>{"@context":"https://schema.org","@type":"Product",
      "brand":[{"@id":"#missing"},{"@id":"urn:brand:7"},"Acme"]}</script>
  pipeline: |
    properties:
      ex:name: {embedded: schema:Product, json: brand.name}
      ex:id: {embedded: schema:Product, json: 'brand[1]."@id"'}
  graph: <> ex:name "Acme" ; ex:id "urn:brand:7" .
