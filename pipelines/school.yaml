# The courses and tutors of samples/school. docs/guide.md builds this file step by step.
prefixes: {id: "https://millpond.example/id/"}
timezone: Europe/London
lookups:
  craft: {file: crafts.ttl}
static: [crafts.ttl]
resources:
  - each: main.course
    class: schema:EducationEvent
    let: {course: {select: h1, slug: true}}
    iri: "id:{course}"
    properties:
      schema:name: {select: h1, required: true}
      schema:startDate: {label: Starts, as: dateTime}
      schema:duration: {label: Length, as: duration}
      schema:about: {label: Craft, lookup: craft}
      schema:performer: {select: .tutor, lookup: tutor}
      schema:location:
        class: schema:Place
        let: {room: {label: Room, slug: true}}
        iri: "id:{room}"
        properties:
          schema:name: {label: Room}
      schema:offers:
        class: schema:Offer
        iri: "id:{course}-offer"
        properties:
          schema:price: {select: .fee, as: decimal, missing: Ask us}
          schema:priceCurrency: {select: .fee, as: currency, missing: Ask us}
  - each: main.profile
    class: schema:Person
    let: {tutor: {select: h1, slug: true}}
    iri: "id:{tutor}"
    known_as: {tutor: h1}
    properties:
      schema:name: h1
      schema:knowsAbout: {select: .craft, lookup: craft}
