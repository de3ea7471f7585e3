# Each group has a page's `lang` and the keys of a rule. `reads` maps the markup of a `p`, or of a
# page with `p` elements, to the values. With `ends`, the rule runs once for each end of a range.
# `refuses` maps a part of the message to the markup that must get it.

# Ranges
- lang: en
  rule: {as: dateTime}
  ends:
    "3–5 May 2020": 2020-05-03 2020-05-05
    "May 3-5, 2020": 2020-05-03 2020-05-05
    "Dates: Mon 3 – Wed 5 May 2021": 2021-05-03 2021-05-05
    "between 3 and 5 May 2020": 2020-05-03 2020-05-05
    "30 April - 2 May 2020": 2020-04-30 2020-05-02
    "Dec 30 – Jan 2, 2021": 2020-12-30 2021-01-02
    "May–June 2020": 2020-05 2020-06
    "1990–95": 1990 1995
    "1999–00": 1999 2000
    "2020-05-03/2020-05-05": 2020-05-03 2020-05-05
    "2020年5月3日～6月5日": 2020-05-03 2020-06-05
    "3 May 2020 - 7 pm": 2020-05-03T19:00:00 2020-05-03T19:00:00
    "March 5, 2026 7:00 - 9:00 PM": 2026-03-05T19:00:00 2026-03-05T21:00:00
    "7-9 p.m., Thursday, March 5, 2026": 2026-03-05T19:00:00 2026-03-05T21:00:00
    "March 5, 2026, 11-1pm ET": 2026-03-05T11:00:00-05:00 2026-03-05T13:00:00-05:00
    "March 5, 2026 from 10 pm to 2 am": 2026-03-05T22:00:00 2026-03-06T02:00:00
    "March 5, 2026 | 8 pm - midnight": 2026-03-05T20:00:00 2026-03-06T00:00:00
    "3–5 May 2020, 10:00–18:00": 2020-05-03T10:00:00 2020-05-05T18:00:00
    "May 3 at 10 am – May 5, 2020 at 4 pm": 2020-05-03T10:00:00 2020-05-05T16:00:00
- lang: en
  rule: {as: dateTime, range: start}
  refuses:
    ends before it starts: ["28–2 May 2020", "March 5, 2026 9:00 - 5:00"]
    because of: ["c. 1900–1910", "before 3–5 May 2020"]
    could be swapped: ["05/03/2020 - 05/07/2020"]
- lang: de
  rule: {as: dateTime, timezone: Europe/Berlin}
  ends:
    "13.4.–17.5.2020": 2020-04-13 2020-05-17
    "vom 3. bis 5. Mai 2020": 2020-05-03 2020-05-05
    "5. März 2026, 14–16 Uhr": 2026-03-05T14:00:00+01:00 2026-03-05T16:00:00+01:00
    "24.10.2026 22:00 - 04:00": 2026-10-24T22:00:00+02:00 2026-10-25T04:00:00+01:00
  reads:
    "25.10.2026 02:30 CEST": 2026-10-25T02:30:00+02:00
    "2026-07-01T12:00Z": 2026-07-01T12:00:00Z
  refuses:
    occurs twice: ["25.10.2026 02:30"]
    clocks skip: ["29.03.2026 02:30"]
- lang: de
  rule: {as: date, format: "%d.%m.%Y"}
  ends: {"3.4.-5.6.2020": 2020-04-03 2020-06-05, "Stand: 03.04.2020": 2020-04-03 2020-04-03}
- lang: fr
  rule: {as: dateTime}
  ends:
    "du 1er au 3 mars 2026": 2026-03-01 2026-03-03
    "le 5 mars 2026 de 14h à 16h30": 2026-03-05T14:00:00 2026-03-05T16:30:00
- lang: es
  rule: {as: date}
  ends: {"del 30 de abril al 2 de mayo de 2020": 2020-04-30 2020-05-02}
- lang: en
  rule: {as: time}
  ends: {"Time: 9 AM - 5": "09:00:00 17:00:00", "10.30-11.45": "10:30:00 11:45:00"}
- lang: en
  rule: {as: time, match: '\d+:\d+'}
  reads: {"Doors 7:00 - 9:00 PM daily": "19:00:00", "11:00 to 1 pm": "11:00:00"}
- lang: en
  rule: {as: decimal}
  ends:
    "from $10 to $20": 10 20
    "Price: $1,000 – $2,000/month": 1000 2000
    "-5 to -2 °C": -5 -2
    "-5–3": -5 3
    ".5-.75": 0.5 0.75
    "7": 7 7
- lang: en
  rule: {as: decimal, range: end}
  refuses:
    may be a score: ["1990-95", "3-1"]
    not a range of two: ["1-2-3"]
    raised exponent: ["10<sup>-30</sup>"]
- lang: de
  rule: {as: integer, unit: g}
  ends: {"2-3 kg": 2000 3000, "500 g – 1 kg": 500 1000, "von 1,5 bis 2,5 kg": 1500 2500}
- lang: en
  rule: {as: duration}
  ends: {"10-15 min": PT10M PT15M, "45 min to 1 hour": PT45M PT1H}

# Time zones
- lang: en-US
  rule: {as: dateTime}
  reads:
    "July 9, 2026 7:00 PM PT": 2026-07-09T19:00:00-07:00
    "Jan 9, 2026 7:00 PM Eastern Time": 2026-01-09T19:00:00-05:00
- lang: en
  rule: {as: dateTime, timezone: Asia/Manila}
  reads: {"9 July 2026 19:00 PST": "2026-07-09T19:00:00+08:00", "9 July 2026": 2026-07-09}

# Labels of dates
- lang: en
  rule: {as: date}
  reads:
    "Filed Jan 26, 2018": 2018-01-26
    "(Decided May 3, 2020)": 2020-05-03
    "Posted by Ana on 3 May 2020": 2020-05-03
    "Regular Meeting Monday, May 3, 2021": 2021-05-03
    "End date: 2020-05-03": 2020-05-03
    "Founded in 1900": 1900
    "公開日：2020年3月4日": 2020-03-04
    "May 3, 2020 7-9 pm": 2020-05-03
    "May 3, 2020 10pm - 2am": 2020-05-03
  refuses:
    because of:
      ["Filed on or about 3 May 2020", "Born: c. 1900", "Due by 3 May 2020", "Spring 2020",
       "Mai 2020", "end of May 2020", "Week of May 3, 2020", "Estimated: 3 May 2020",
       "shortly preceding 3 May 2020", "3 May 2020 (postponed)", "Founded 1900?"]
- lang: de
  rule: {as: date}
  reads: {"Veröffentlicht am 3. Mai 2020": 2020-05-03, "Urteil vom 13.05.2020": 2020-05-13}
  refuses: {because of: ["vor dem 3. Mai 2020", "spätestens am 3. Mai 2020", "um 1900"]}
- lang: fr
  rule: {as: date}
  reads: {"Mis à jour le 3 mai 2020": 2020-05-03}
  refuses: {because of: ["avant le 3 mai 2020", "à partir du 3 mai 2020", "vers 1900"]}

# Coordinates
- lang: en
  rule: {as: decimal}
  reads:
    "41.2865 S": -41.2865
    "Latitude: 41.29 S": -41.29
    "41.29 South": -41.29
    "0.1275° W": -0.1275
    "51.50° N": 51.50
    "33°51′36″S": -33.86
    "-33°51'36\"": -33.86
    "51° 30′ 26″ N": 51.507222
    "N 51° 30.123'": 51.50205
    "7.5 W": 7.5
    "4.5 s": 4.5
    "1.5 × 10⁻³": 0.0015
  refuses:
    do not exist: ["33°61′S"]
    both a sign and a hemisphere: ["-41.29° S"]
- lang: en
  property: schema:longitude
  rule: {as: decimal}
  reads: {"74 W": -74, "<p>1.5 W<p>2.5 E<p>3.25W<p>4": -1.5 2.5 -3.25 4}
- {lang: fr, rule: {as: decimal}, reads: {"2° 21′ O": -2.35}}
- {lang: de, rule: {as: decimal}, reads: {"13° 24′ O": 13.4}}
- {lang: ru, rule: {as: decimal}, reads: {"33°51′ ю. ш.": -33.85}}

# Units in headers and labels
- lang: en
  rule: {as: decimal, unit: m}
  reads:
    "<table><tr><th>Peak<th>Height (ft)<tr><td>A<td><p>1,000<tr><td>B<td><p>5 m": 304.8 5
    "<table><tr><th>Height (ft)<td><p>1000": 304.8
    "<table><tr><td>Height in feet<td><p>1000<tr><td>Weight (kg)<td>3": 304.8
    "<table><tr><th>Spec<th>A<tr><td>Length (mm)<td><p>4000<tr><td>Width<td><p>2": 4 2
    "<table><tr><th colspan=2>Height<tr><th>m<th>ft<tr><td><p>3<td><p>10": 3 3.048
    "<table><tr><th>Car<th>Length<sup><a href=#n>[mi]</a></sup><tr><td>Ford (GB)<td><p>3": 3
    "<table><tr><th>Run<th>Climb per km<tr><td>A<td><p>3": 3
    "<dl><dt>Height [ft]<dd><p>1000": 304.8
    "<b>Height, ft:</b> <p>1000": 304.8
    "Height (ft): 1000": 304.8
  refuses:
    in its header or label:
      - "<table><tr><th>Peak<th>Height m (ft)<tr><td>A<td><p>1000"
      - "<table><tr><th>Peak<th>Height (1000 ft)<tr><td>A<td><p>1"
      - "<table><tr><th>Peak<th>Mass (kg)<tr><td>A<td><p>1"
- lang: en
  rule: {label: Height (ft), inline: true, as: decimal, unit: m}
  reads: {"Built: 1990<br>Height (ft): 1,000<br>Width: 3": 304.8}
- lang: de
  rule: {select: td, as: integer, unit: g}
  reads: {"<table><tr><th>Gewicht in kg<tr><td><p>1,5<tr><td>2<tr><td>3 g<tr><td>4": 1500 2000 3 4000}
- lang: en
  rule: {as: decimal, unit: USD}
  reads: {"<table><tr><th>Item<th>Price (kg)<tr><td>A<td><p>3": 3}
  refuses:
    in its header or label:
      ["<dl><dt>Price (€)<dd><p>3", "<dl><dt>Sales ($m)<dd><p>3", "<dl><dt>Sales (millions)<dd><p>3"]

# Durations, and English pages in a region with a decimal comma
- lang: en
  rule: {as: duration}
  reads: {"1.5 hours": PT1H30M, "1 1/2 hours": PT1H30M, "½ day": PT12H, "1.5 years": P1Y6M,
          "2.5 s": PT2.5S, "1.5 weeks": P10DT12H, "1,500 hours": PT1500H}
  refuses: {part of a month: ["1.5 months"]}
- {lang: de, rule: {as: duration}, reads: {"1,25 Stunden": PT1H15M}}
- lang: en-BE
  rule: {as: decimal}
  reads: {"69.95 EUR": 69.95, "69,95 €": 69.95, "1,234.50": 1234.50, "1.234,50": 1234.50}
  refuses: {in some languages: ["1.234", "€1,234"]}

# Every word beside a latitude or longitude counts, and so does its header
- lang: en
  property: schema:longitude
  rule: {as: decimal}
  reads:
    "<p>W 73.98<p>S33.86<p>73.98 degrees west<p>73.98° West of Greenwich": -73.98 -33.86
    "33.86° south latitude": -33.86
    "<dl><dt>Longitude of West Ham<dd><p>0.01<dt>Ship's longitude<dd><p>5": 0.01 5
    "<p>33d 51m S<p>33 51 36 S<p>33:51:36 N<p>33d 51m 36s E": -33.85 -33.86 33.86
    "<p>Lat. 12.5<p>Position: -3.5<p>Longitude (W): 4.5<p>12.25°<p>-.5": 12.5 -3.5 -4.5 12.25 -0.5
    "<table><tr><th>Town<th>Longitude (°W)<tr><td>A<td><p>73.98<tr><td>B<td><p>2 E": -73.98 2
    "<table><tr><th>Town<th>Longitude (°E)<tr><td>A<td><p>-73.98": -73.98
    "<table><tr><th>Town<th>Longitude (west is negative)<tr><td>West<td><p>2.35": 2.35
  refuses:
    may name a hemisphere: ["21.9° V", "21.9 länteen", "about 12.5"]
    both a sign and a hemisphere: ["<dl><dt>Longitude (°W)<dd><p>-73.98"]
    too large: ["W 273.5"]
    not one coordinate: ["12.5, 13.5", "33 51"]
    in brackets: ["(12.5)"]
- {lang: nb, property: schema:longitude, rule: {as: decimal}, reads: {"<p>21,9° V<p>2° vest": -21.9 -2}}
- {lang: de, property: schema:longitude, rule: {as: decimal}, reads: {"70,5° westlicher Länge": -70.5}}
- {lang: es, property: schema:longitude, rule: {as: decimal}, reads: {"70,5° longitud oeste": -70.5}}
- lang: en
  rule: {as: decimal}
  reads: {"<p>73.98 degrees west<p>33.86° south latitude": -73.98 -33.86}

# Time zones in headers and labels
- lang: en
  rule: {as: dateTime, timezone: America/Chicago}
  reads:
    "Time (UTC): 2026-07-09 19:00": 2026-07-09T19:00:00Z
    "Eastern Time: July 9, 2026 7 pm": 2026-07-09T19:00:00-04:00
    "Tokyo time: July 9, 2026 7 pm": 2026-07-09T19:00:00+09:00
    "Central Library: July 9, 2026 7 pm": 2026-07-09T19:00:00-05:00
    "Start time: July 9, 2026 7 pm": 2026-07-09T19:00:00-05:00
    "<table><tr><th>A<th>Time (UTC+2)<tr><td>B<td><p>2026-07-09 19:00": 2026-07-09T19:00:00+02:00
    "<dl><dt>Start (GMT)<dd><p>2026-07-09 19:00 EDT": 2026-07-09T19:00:00-04:00
    "<table><tr><th>A<th>Start<tr><td>Hartford (CT)<td><p>2026-07-09 19:00": 2026-07-09T19:00:00-05:00
  refuses: {two time zones: ["<dl><dt>Time ET (UTC)<dd><p>2026-07-09 19:00"]}

# Ranges that may pass midnight
- lang: en
  rule: {as: dateTime, range: end}
  reads: {"<p>July 9, 2026 5pm-9am<p>July 9, 2026 6am-2am": 2026-07-10T09:00:00 2026-07-10T02:00:00}
  refuses:
    ends before it starts:
      ["July 9, 2026 5pm-3pm", "July 9, 2026 11am-10am", "July 9, 2026 5 pm - July 9, 2026 3 pm"]

# Magnitudes and rarer units in headers
- lang: en
  rule: {as: decimal, unit: USD}
  reads:
    "<dl><dt>Grand total<dd><p>1<dt>Cost per million<dd><p>2<dt>Thousand Oaks<dd><p>3": 1 2 3
    "<table><tr><th>Film<th>Price<tr><td>Million Dollar Baby (2004)<td><p>4": 4
  refuses:
    unscaled:
      - "<dl><dt>Revenue in millions<dd><p>10"
      - "<dl><dt>Revenue in $ millions<dd><p>10"
      - "<dl><dt>Revenue $m<dd><p>10"
      - "<dl><dt>Revenue, millions<dd><p>10"
      - "<dl><dt>Revenue £'000<dd><p>10"
      - "<table><tr><th>Item<th>Latest<tr><td>Revenue ($m)<td><p>10"
- lang: en
  rule: {as: decimal, unit: kg}
  reads:
    "<dl><dt>Mass/g<dd><p>500<dt>Mass / g<dd><p>250<dt>Weight (metric tons)<dd><p>10": 0.5 0.25 10000
    "<dl><dt>Weight (short tons)<dd><p>1<dt>Weight (empty)<dd><p>2<dt>Weight/m<dd><p>3": 907.18474 2 3
  refuses:
    in its header or label:
      ["<dl><dt>Yield/t<dd><p>1", "<dl><dt>Crop in quintals<dd><p>1", "<dl><dt>Load (Dutch pounds)<dd><p>1"]
- lang: en
  rule: {as: decimal, unit: m}
  reads: {"<dl><dt>Height/ft<dd><p>1000<dt>Depth (fathoms)<dd><p>10": 304.8 18.288}
- {lang: en, rule: {as: decimal, unit: h}, reads: {"<dl><dt>Hours / week<dd><p>40": 40}}

# A word after a unit may change the unit
- lang: en
  rule: {as: decimal, unit: g}
  reads: {"1 oz. troy": 31.1034768, "2 ounces Troy": 62.2069536, "1 oz silver": 28.349523125}
  refuses: {cannot be converted: ["1 lb troy", "1 oz. fl."]}
- {lang: en, rule: {as: decimal, unit: m}, reads: {"3 miles nautical": 5556}}

# A unit after the number's element, or in the table's caption
- lang: en
  rule: {select: b, as: decimal, unit: m}
  reads:
    "<b>1,000</b> ft": 304.8
    "<b>1,000</b> <abbr>ft</abbr>": 304.8
    "<b>2 km</b> ft": 2000
    "<b>5</b> in all": 5
    "<b>5</b> Width (ft): 3": 5
    "<b>5</b><br>ft": 5
    "<table><caption>Heights in feet</caption><tr><th>Top<th>Base (m)<tr><td><p><b>10</b><td><b>2": 3.048 2
    "<table><caption>Peaks over 900 ft</caption><tr><th>Top<tr><td><p><b>300": 300
    "<table><tr><th>Peak<th>Height (approx. ft)<tr><td>A<td><p><b>10": 3.048
- {lang: en, property: schema:latitude, rule: {select: b, as: decimal}, reads: {"<b>33.9</b>° S": -33.9}}

# A hemisphere in words counts whatever the property is called
- {lang: en, rule: {as: decimal}, reads: {"33.9° S lat.": -33.9, "33.9° southern latitude": -33.9}}
- {lang: en, rule: {as: decimal}, reads: {"Centre latitude 33.9° S": -33.9, "20° south-facing": 20}}
- {lang: de, rule: {as: decimal}, reads: {"33,9° südl. Breite": -33.9, "7,5° östlicher Länge": 7.5}}
- {lang: fr, rule: {as: decimal}, reads: {"33,9° de latitude sud": -33.9}}
- {lang: ja, rule: {as: decimal}, reads: {南緯33度51分: -33.85, 西経70.5度: -70.5, 東経139.7°: 139.7}}

# The zone's name for the other season is not taken at its word
- lang: en
  rule: {as: dateTime, timezone: America/New_York}
  reads: {"July 9, 2026 7 pm CDT": "2026-07-09T19:00:00-05:00"}
  refuses: {does not use on that date: ["July 9, 2026 7 pm EST", "Jan 9, 2026 7 pm EDT"]}
- lang: de
  rule: {as: dateTime, timezone: Europe/Berlin}
  reads: {"9. Juli 2026 19:00 MESZ": "2026-07-09T19:00:00+02:00"}
  refuses: {does not use on that date: ["9. Juli 2026 19:00 MEZ"]}

# A time keeps the pm that `match` has cut off
- lang: en
  rule: {as: time, match: '\d+:\d+'}
  reads: {"Doors 7:00 PM": "19:00:00", "12:30 a.m.": "00:30:00", "7:00 am": "07:00:00", "7:00 pmq": "07:00:00"}
