# Times from attributes, which have their zone already
properties:
  schema:event:
    each: li
    class: schema:Event
    properties:
      schema:name: b
      schema:startDate: {select: i, as: dateTime, attribute: data-start}
      schema:endDate: {select: i, as: dateTime, attribute: data-end}
