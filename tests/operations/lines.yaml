- name: the text after a label
  html: |
    <p><b>Directors:</b> <a href=/a>Ann</a>, <a href=/b>Bo</a> | <b>Year</b>: 1999 <b>Note:</b><br>
    Phone: 555 0100<br>Fax:<br>Town: Vik<br>Motto:<br>Onward
    <p>Title: Dune: Part Two</p><a href=/year>Year</a> 2000
  pipeline: |
    properties:
      ex:credit: {label: Director, inline: true}
      ex:director: {label: Director, inline: true, select: a}
      ex:year: {label: year, inline: true, as: integer}
      ex:note: {label: Note, inline: true}
      ex:phone: {label: "Phone:", inline: true}
      ex:fax: {label: Fax, inline: true}
      ex:motto: {label: Motto, inline: true}
      ex:title: {label: Title, inline: true}
  graph: |
    <> ex:credit "Ann, Bo" ; ex:director "Ann", "Bo" ; ex:year 1999 ; ex:phone "555 0100" ;
      ex:motto "Onward" ; ex:title "Dune: Part Two" .

- name: a label in a block of its own
  html: |
    <div><div class=k>Height</div><div class=v>6-5</div><div class=k>Team</div><div class=k>Age</div>
    <div class=v>31</div></div><h3>Categories</h3><ul><li>Soup<li>Stew</ul>
    <ul><li><b>Born:</b><li><b>Died:</b> 1900</ul>
    <table><tr><th>Cod<th>Ling<tr><td>1<td>2<tr><td>Port<td><tr><td>Boat<td>Saga</table>
    <script>Height: 2</script>
  pipeline: |
    properties:
      ex:height: {label: Height, inline: true}
      ex:team: {label: Team, inline: true}
      ex:category: {label: Category, inline: true, select: li}
      ex:born: {label: Born, inline: true}
      ex:cod: {label: Cod, inline: true}
      ex:port: {label: Port, inline: true}
      ex:boat: {label: Boat, inline: true}
  graph: |
    <> ex:height "6-5" ; ex:category "Soup", "Stew" ; ex:boat "Saga" .

- name: a label stays within its record, and needs `inline` outside tables and lists
  html: <ul><li>Kettle <b>Size:</b> 2 l<li>Pan <b>Size:</b><li>Pot</ul>
  pipeline: |
    properties:
      ex:plain: {label: Size}
      ex:item:
        each: li
        properties:
          ex:name: {text: own, match: '\w+'}
          ex:size: {label: Size, inline: true}
  graph: |
    <> ex:item [ ex:name "Kettle" ; ex:size "2 l" ], [ ex:name "Pan" ], [ ex:name "Pot" ] .

- name: lines
  html: |
    <address lang=de>Ann <b>Lee</b><br><br> <a href=/vik>Vik</a> 1,5<span>a<br>b</span><p>Nes</p>End</address>
    <table><tr><th>Name<th>Where<tr><td>x<td>one<br>two</table>
  pipeline: |
    properties:
      ex:line: {select: address, lines: true}
      ex:last: {select: address, lines: true, index: -1, lang: auto}
      ex:part:
        each: {select: address, lines: true, slice: [0, 2]}
        properties:
          ex:marked: b, a
      ex:row:
        rows: table
        properties:
          ex:second: {column: Where, lines: true, index: 1}
  graph: |
    <> ex:line "Ann Lee", "Vik 1,5", "a", "b", "Nes", "End" ; ex:last "End"@de ;
      ex:part [ ex:marked "Lee" ], [ ex:marked "Vik" ] ; ex:row [ ex:second "two" ] .

- name: paragraphs end at an empty line, an empty block or an hr
  html: |
    <div><br>a<br><b>b</b><br> <br><br>c<p>d</p>e<p>&nbsp;</p><i>f</i><hr>g<br></div>
  pipeline: |
    properties:
      ex:text: {select: div, paragraphs: true}
      ex:last: {select: div, paragraphs: true, index: -1}
      ex:part: {each: {select: div, paragraphs: true}, properties: {ex:first: {lines: true, index: 0}}}
  graph: |
    <> ex:text "a b", "c d e", "f", "g" ; ex:last "g" ;
      ex:part [ ex:first "a" ], [ ex:first "c" ], [ ex:first "f" ], [ ex:first "g" ] .
