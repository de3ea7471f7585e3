- name: a mention finds a resource further down, by any of its names
  html: <p><q>Bow Line</q><q>sheet</q><q>kedge</q><dl><dt id=b title="bow line">bowline<dt id=s>Sheet</dl>
  pipeline: |
    properties:
      ex:about: {select: q, lookup: knot}
      ex:skipped: {select: q, lookup: knot, unmatched: skip, inverse: ex:in}
      ex:kept: {select: q, lookup: knot, unmatched: keep}
      ex:other: {select: q, lookup: knot, default: "ex:Other"}
      ex:none: {select: u, lookup: knot, default: "ex:None"}
    resources:
      - {each: dt, let: {id: {attribute: id}}, iri: "#{id}", known_as: {knot: [{}, {attribute: title}]}}
  graph: |
    <> ex:about <#b>, <#s> ; ex:skipped <#b>, <#s> ; ex:kept <#b>, <#s>, "kedge" ;
      ex:other <#b>, <#s>, ex:Other ; ex:none ex:None .
    <#b> ex:in <> . <#s> ex:in <> .
  problems: ['"kedge" is not in the lookup "knot"']

- name: an exact key wins, and a key with two answers names both
  html: <ul><li id=a>Pole<li id=b>pole<li id=c>Mast<li id=d>Mast</ul><p><q>pole</q><q>POLE</q><q>Mast</q>
  pipeline: |
    resources:
      - {each: li, let: {id: {attribute: id}}, iri: "#{id}", known_as: {spar: {}}}
    properties:
      ex:about: {select: q, lookup: spar, unmatched: skip}
  graph: <> ex:about <#b> .
  problems: ['"POLE" has 2 answers … #a … #b', '"Mast" has 2 answers … #c … #d']

- name: a link finds the resource that its alias anchor is in
  html: <section id=one><i id=old></i><i id=older></i></section><a href="#older">x</a><a href="page.html#OLD">y</a>
  pipeline: |
    resources:
      - each: section
        let: {id: {attribute: id}}
        iri: "#{id}"
        known_as: {anchor: {select: "[id]", attribute: id, replace: ["^", "#"], as: iri}}
    properties:
      ex:cites: {select: a, attribute: href, lookup: anchor, as: iri}
  graph: <> ex:cites <#one> .
  problems: ['"page.html#OLD" is not in the lookup']

- name: the page and unnamed resources can be known too, and checks wait for the answers
  html: <h1>Home</h1><ul><li>a<li>b</ul><p><q>b</q><q>zz</q><q>home</q><q>a</q><q>b</q><s>zz</s>
  pipeline: |
    known_as: {thing: h1}
    properties:
      ex:item: {each: li, known_as: {thing: {}}, properties: {ex:n: {}}}
      ex:route: {select: q, lookup: thing, unmatched: skip, list: true}
      ex:one: {select: q, lookup: thing, unmatched: skip, single: true}
      ex:needed: {select: s, lookup: thing, unmatched: skip, required: true}
  graph: <> ex:item _:a, _:b ; ex:route ( _:b <> _:a _:b ) . _:a ex:n "a" . _:b ex:n "b" .
  problems: [ex:one … 3 values, ex:needed … required]

- name: what a lookup across pages cannot do
  pipeline: |
    known_as: {thing: h1}
    let: {a: {select: p, lookup: thing}}
    properties:
      ex:b: {select: p, lookup: thing, join: ","}
      ex:c: {first_of: [{select: p, lookup: thing}, h1]}
      ex:d: {select: p, lookup: thnig}
      ex:e: {select: p, lookup: thing, lang: auto}
  faults: ["2: … only give", "4: … only give", "5: … only give", '6: … did you mean "thing"', "7: … only give"]

- name: answers stay IRIs under `keep`, also where every text has one
  html: <h1>Top</h1><b>Top</b><b>Top</b>
  pipeline: |
    known_as: {t: h1}
    properties:
      ex:a: {select: b, lookup: t, unmatched: keep}
  graph: <> ex:a <> .

- name: a key that is a relative link is found however it is linked to
  html: |
    <h1 id=t><a href=old.html>T</a></h1>
    <p><a href="page.html#t">1</a><a href=/dir/old.html>2</a><b>#t</b>
  pipeline: |
    resources:
      each: h1
      let: {id: {attribute: id}}
      iri: ex:T
      known_as: {t: [{template: "#{id}"}, {select: a, attribute: href}]}
    properties:
      ex:a: {select: p a, attribute: href, lookup: t, list: true}
      ex:b: {select: b, lookup: t}
  graph: <> ex:a (ex:T ex:T) ; ex:b ex:T .

- name: a default that is a plain word is no link beside the page
  html: <h1>Top</h1><b>Top</b><b>Other</b>
  pipeline: |
    known_as: {t: h1}
    properties:
      ex:a: {select: b, lookup: t, default: Unknown}
      ex:b: {select: b, lookup: t, default: ex:Unknown}
  graph: <> ex:a <>, "Unknown" ; ex:b <>, ex:Unknown .
