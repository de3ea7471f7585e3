prefixes: {port: "https://id.example/port/", ex: "https://id.example/ns#"}
lookups:
  country: {file: countries.csv, key: [name, short name], value: iri}
let: {slug: {select: h1, slug: true}}
iri: "port:{slug}"
known_as: {port: h1}                       # any page can find this one by its heading
properties:
  schema:name: h1
  ex:berths: {label: Berths, as: integer}
  ex:country: {label: Country, lookup: country, as: iri}
  ex:sailsTo: {select: p b, lookup: port}
