- name: a link that goes nowhere gives no IRI, and names no resource
  html: <li><a href="#">A</a><li><a href=" JavaScript:;">B</a><li><a href="#c">C</a>
  pipeline: |
    properties:
      ex:link: {select: a, attribute: "abs:href", as: iri}
      ex:item: {each: li, iri: {select: a}}
  graph: <> ex:link <#c> ; ex:item <#c> .
  problems: ['`iri` has no value for "A"', '`iri` has no value for "B"']
  warnings: ["ex:link … goes nowhere", "ex:item … goes nowhere"]

- name: words are no link, but an href always is
  html: <a href="Main Page" data-url="N/A">not available</a><i>docs/a.pdf</i>
  pipeline: |
    properties:
      ex:a: {select: a, attribute: href, as: iri}
      ex:b: {select: a, attribute: data-url, as: iri}
      ex:c: {select: "a, i", as: iri}
  graph: <> ex:a <Main%20Page> ; ex:c <docs/a.pdf> .
  problems: ['"N/A" is not a link', '"not available" is not a link']

- name: a srcset gives its links
  html: <img srcset="/w_1,h_2/a.jpg 1x,b.jpg 2x" data-srcset="c.jpg, d.jpg" data-set="e.jpg 90w">
  pipeline: |
    properties:
      ex:image:
        each: img
        properties:
          ex:a: {attribute: srcset, as: iri}
          ex:b: {attribute: data-srcset, as: iri}
          ex:c: {attribute: data-set, as: iri}
          ex:d: {attribute: "abs:srcset", as: iri}
  graph: |
    <> ex:image [ ex:a </w_1,h_2/a.jpg>, <b.jpg> ; ex:b <c.jpg>, <d.jpg> ; ex:c <e.jpg> ;
      ex:d </w_1,h_2/a.jpg>, <b.jpg> ] .

- name: a link is normalised, and a constant is not
  html: <a href="HTTP://A.example:80/caf%C3%A9"></a>
  pipeline: |
    properties:
      ex:a: {select: a, attribute: href, as: iri}
      ex:b: {value: "http://A.example", as: iri}
  graph: <> ex:a <http://a.example/café> ; ex:b <http://A.example> .

- name: a template that gives an IRI is encoded as under iri
  html: <p>C# I/O
  pipeline: |
    let: {n: p, none: i}
    properties:
      ex:a: {template: "ex:{n}", as: iri}
      ex:b: {template: "/doc/{+n}", as: iri}
      ex:c: {first_of: [{template: "ex:{none}"}, {template: "tags/{n}"}], as: iri}
      ex:d: {iri: {template: "ex:{n}"}, properties: {ex:e: {template: "ex:{n}"}}}
      ex:f: {template: "{n}!", map: {"C# I/O!": "ex:mapped"}, as: iri}
      ex:g: {template: "/{n}", replace: [I, "<"], as: iri}
  graph: |
    <> ex:a ex:C%23%20I%2FO ; ex:b </doc/C#%20I/O> ; ex:c <tags/C%23%20I%2FO> ;
      ex:d ex:C%23%20I%2FO ; ex:f ex:mapped ; ex:g </C%23%20%3C%2FO> .
    ex:C%23%20I%2FO ex:e "ex:C# I/O" .

- name: a link in a text variable needs a plus
  html: <a href="https://A.example/b?c"></a><i data-url="#"></i>
  pipeline: |
    let: {link: {select: a, attribute: href}, dead: {select: i, attribute: data-url}}
    properties:
      ex:a: {template: "{+link}#offer", as: iri}
      ex:b: {template: "{link}#offer", as: iri}
      ex:c: {template: "{+dead}", as: iri}
  graph: <> ex:a <https://a.example/b?c#offer> .
  problems: ["ex:b … write {+link}", "ex:c … goes nowhere"]

- name: the prefix of an IRI template is checked
  pipeline: |
    let: {n: p}
    properties:
      ex:a: {template: "shema:{n}", as: iri}
  faults: ['p.yaml:3: … did you mean "schema"?']

- name: a resource named by its id is the target of the links to that id
  html: |
    <a href="#%3Cinit%3E(T%5B%5D,int)"></a><b id="<init>(T[],int)"></b>
    <a href="page.html#caf%C3%A9/a b"></a><b id="café/a b"></b>
  pipeline: |
    properties:
      ex:link: {select: a, attribute: href, as: iri}
      ex:part: {each: b, let: {id: {attribute: id}}, iri: "#{id}"}
      ex:same: {each: b, let: {id: {attribute: id}}, iri: "{page}#{id}"}
  graph: |
    <> ex:link <#%3Cinit%3E(T%5B%5D,int)>, <#café/a%20b> ;
      ex:part <#%3Cinit%3E(T%5B%5D,int)>, <#café/a%20b> ;
      ex:same <#%3Cinit%3E(T%5B%5D,int)>, <#café/a%20b> .

- name: the pipeline's own texts under rdf:type are classes
  html: <p>book
  pipeline: |
    vocab: "ex:"
    let: {kind: p}
    properties:
      rdf:type:
        - {value: "schema:Thing"}
        - {value: Plain}
        - {select: p, map: {book: "schema:Book"}, single: true}
        - {first_of: [i, {template: "ex:{kind}"}]}
  graph: <> a schema:Thing, ex:Plain, schema:Book, ex:book .

- name: a prefixed name in a page gets a warning
  html: <p>schema:InStock</p><a href="mailto:a@b.example"></a>
  pipeline: |
    properties:
      ex:a: {select: p, as: iri}
      ex:b: {select: p, replace: ['^schema:', 'https://schema.org/'], as: iri}
      ex:c: {select: a, attribute: href, as: iri}
  graph: <> ex:a <schema:InStock> ; ex:b schema:InStock ; ex:c <mailto:a@b.example> .
  warnings: ["starts with schema: … `replace: ['^schema:', 'https://schema.org/']`"]

- name: a session's id is no part of a link
  html: <a href="/a;jsessionid=1A?k=2#top"></a><a href="/b?PHPSESSID=2b"></a><a href="/c?session=am"></a>
  pipeline: "properties: {ex:a: {select: a, attribute: href, as: iri}}"
  graph: <> ex:a </a?k=2#top>, </b>, </c?session=am> .

- name: placeholders that look like links
  html: |
    <a href="N/A"></a><a href="http://n/a"></a><a href="java&#10;script:go()"></a>
    <p>#N/A<p>and/or<p>Note:none<p>docs/a</p><i data-u="shop.de/a"></i>
  pipeline: |
    properties:
      ex:a: {select: a, attribute: href, as: iri}
      ex:p: {select: p, as: iri}
      ex:i: {select: i, attribute: data-u, as: iri}
  graph: <> ex:p <docs/a> .
  problems: [N/A, http://n/a, "#N/A", and/or, "Note:none", no scheme]
  warnings: [goes nowhere]
