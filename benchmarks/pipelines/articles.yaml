# Every link, heading and paragraph, in actions
prefixes: {ex: "https://site.example/ns#"}
actions:
  - {name: webPage, type: Query, data: "a[href]", output: links}
  - {name: links, type: Unlist, output: linkElement}
  - {name: linkElement, type: Subject, data: "ex:link", output: link}
  - {name: link, type: Class, data: "ex:Link"}
  - {name: link, type: Text, output: label}
  - {name: label, type: Output, data: "ex:label"}
  - {name: link, type: Attribute, data: "href", output: target}
  - {name: target, type: Output, data: "ex:target"}
  - {name: webPage, type: Query, data: "h1, h2, h3", output: headings}
  - {name: headings, type: Unlist, output: headingElement}
  - {name: headingElement, type: Subject, data: "ex:heading", output: heading}
  - {name: heading, type: Class, data: "ex:Heading"}
  - {name: heading, type: Text, output: title}
  - {name: title, type: Output, data: "ex:title"}
  - {name: webPage, type: Query, data: "p", output: paragraphs}
  - {name: paragraphs, type: Unlist, output: paragraphElement}
  - {name: paragraphElement, type: Subject, data: "ex:paragraph", output: paragraph}
  - {name: paragraph, type: Class, data: "ex:Paragraph"}
  - {name: paragraph, type: Text, output: text}
  - {name: text, type: Output, data: "ex:text"}
