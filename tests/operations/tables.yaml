- name: paths, positions, spans and links
  html: |
    <table><tr><th colspan=4>Landings
    <tr><th rowspan=2>Port<sup>[a]</sup><th colspan=2>2020<th rowspan=2>2021
    <tr><th>Cod<th>Total
    <tr><td><a href=/v>Vik</a><td>1<td>2<td rowspan=2>9
    <tr><td>Nes<td>3<td>4
    <tr><td>Hov</table>
  pipeline: |
    properties:
      ex:row:
        rows: table
        properties:
          ex:port: {column: 0}
          ex:link: {column: port, select: a, attribute: href, as: iri}
          ex:total: {column: [2020, Total], as: integer}
          ex:next: {column: 2021, as: integer}
  graph: |
    <> ex:row [ ex:port "Vik" ; ex:link </v> ; ex:total 2 ; ex:next 9 ],
      [ ex:port "Nes" ; ex:total 4 ; ex:next 9 ], [ ex:port "Hov" ] .

- name: two columns with one name
  html: <table><tr><th>Name<th>Name<tr><td><a>a</a><a>b</a><td><a>c</a><tr><td>d<td>e</table>
  pipeline: |
    properties:
      ex:row:
        rows: table
        index: 0
        properties:
          ex:which: {column: Name}
          ex:right: {column: Name, index: 1, select: a}
  graph: <> ex:row [ ex:right "c" ] .
  problems: ['ex:which … "Name" names 2 columns … index']

- name: with one column of the name, index picks among its matches
  html: <table><tr><td>Name<tr><td><a>a</a><a>b</a></table><table><tr><td>other</table>
  pipeline: |
    properties:
      ex:row:
        rows: {select: table, index: 0}
        let: {name: {column: Name, select: a, index: 1}}
        iri: "/{name}"
        properties:
          ex:link: {each: {column: Name, select: a}, properties: {ex:cell: {column: Name}}}
  graph: <> ex:row </b> . </b> ex:link [ ex:cell "ab" ], [ ex:cell "ab" ] .

- name: a missing header is reported once for the table
  html: <table><tr><th>Depth<tr><td>1<tr><td>2</table>
  pipeline: "properties: {ex:row: {rows: table, properties: {ex:d: {column: Dept}}}}"
  graph: <> ex:row [], [] .
  problems: ['"Dept" is not a column … Depth']

- name: a number that is a header is not taken for a position in silence
  html: <table><tr><th>Team<th>2<th>1<tr><td>Ash<td>x<td>y</table>
  pipeline: "properties: {ex:row: {rows: table, properties: {ex:a: {column: 1}, ex:b: {column: '1'}}}}"
  graph: <> ex:row [ ex:b "y" ] .
  problems: [both a position and a header]

- name: labels
  html: |
    <table><tr><th>Built:<td><span hidden>0</span>1874<tr><th>Keeper<td><a href=/k>Board</a></table>
    <dl><dt>Lamp<dd>oil<dd>gas</dl>
  pipeline: |
    properties:
      ex:built: {label: built, as: integer}
      ex:keeper: {label: Keeper, select: a, attribute: href, as: iri}
      ex:lamp: {label: Lamp}
  graph: <> ex:built 1874 ; ex:keeper </k> ; ex:lamp "oil", "gas" .

- name: the layout around a table and the tables in its cells give no rows
  html: |
    <table><tr><td>Menu<td>
      <table><tr><th>Boat<th>Crew<tr><td>Tern<td><table><tr><td>Ida<tr><td>Jon</table></table>
    </table>
  pipeline: "properties: {ex:row: {rows: table, properties: {ex:crew: {column: Crew}}}}"
  graph: <> ex:row [ ex:crew "Ida Jon" ] .

- name: a wide header over two texts names two columns
  html: |
    <table><tr><th colspan=2>Club<th colspan=2>Score
    <tr><td style="background:red"><td>Ash<td>3<td>1
    <tr><td><td>Elm<td colspan=2>off</table>
  pipeline: |
    properties:
      ex:row:
        rows: table
        properties:
          ex:club: {column: Club}
          ex:score: {column: Score}
          ex:away: {column: Score, index: 1}
  graph: <> ex:row [ ex:club "Ash" ; ex:away "1" ], [ ex:club "Elm" ; ex:away "off" ] .
  problems: ['"Score" names 2 columns … index']

- name: of alternative headers, a table needs only one
  html: |
    <table><tr><th>Fare<th>To<tr><td>2<td>a<tr><td><td>b</table>
    <table><tr><th>Cost<tr><td>3</table><table><tr><th>Toll<tr><td>4</table>
  pipeline: |
    properties:
      ex:row: {rows: table, properties: {ex:n: {first_of: [{column: Fare}, {column: Cost}]}}}
  graph: <> ex:row [ ex:n "2" ], [], [ ex:n "3" ], [] .
  problems: ['"Fare" is not a column … Toll', '"Cost" is not a column … Toll']
