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
