# The job of events.yaml, from ranges as people write them
timezone: Europe/Berlin
properties:
  schema:event:
    each: li
    class: schema:Event
    properties:
      schema:name: b
      schema:startDate: {select: i, as: dateTime, range: start}
      schema:endDate: {select: i, as: dateTime, range: end}
