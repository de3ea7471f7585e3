# A table's cells as plain text, in actions
prefixes: {ex: "https://site.example/ns#"}
actions:
  - {name: webPage, type: Query, data: "#stations tr:has(td)", output: stations}
  - {name: stations, type: Unlist, output: stationElement}
  - {name: stationElement, type: Subject, data: "ex:station", output: station}
  - {name: station, type: Class, data: "ex:Station"}
  - {name: station, type: Query, data: "td:nth-child(1)", output: codeElement}
  - {name: codeElement, type: Text, output: code}
  - {name: code, type: Output, data: "ex:code"}
  - {name: station, type: Query, data: "td:nth-child(2)", output: nameElement}
  - {name: nameElement, type: Text, output: name}
  - {name: name, type: Output, data: "ex:name"}
  - {name: station, type: Query, data: "td:nth-child(3)", output: ridersElement}
  - {name: ridersElement, type: Text, output: riders}
  - {name: riders, type: Output, data: "ex:riders"}
  - {name: station, type: Query, data: "td:nth-child(4)", output: kmElement}
  - {name: kmElement, type: Text, output: km}
  - {name: km, type: Output, data: "ex:km"}
  - {name: station, type: Query, data: "td:nth-child(5)", output: openedElement}
  - {name: openedElement, type: Text, output: opened}
  - {name: opened, type: Output, data: "ex:opened"}
  - {name: station, type: Query, data: "a", output: linkElement}
  - {name: linkElement, type: Attribute, data: "href", output: link}
  - {name: link, type: Output, data: "ex:link"}
