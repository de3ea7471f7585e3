# `reads` maps a text to its lexical form, then the datatype where that differs from `as`.
# `refuses` maps a part of the message to the texts that must get it.

- as: decimal
  reads:
    "45.67": "45.67"
    "007.500": "007.500"
    "£0.125": "0.125"
    "2,745,100": "2745100"
    "1,234.50": "1234.50"
    "1234.567": "1234.567"
    "$.99": "0.99"
    "-.5": "-0.5"
    "+3": "3"
    "−4.5 °C": "-4.5"
    "–12": "-12"
    "- 5 %": "-5"
    "-$5.00": "-5.00"
    "$-5.00": "-5.00"
    "-USD 5": "-5"
    "NOK-5": "-5"
    "5.00-": "-5.00"
    "Change: -2": "-2"
    "CA$5": "5"
    "Vitamin C: 13mg": "13"
    "C$ 5.25": "5.25"
    "Rs. 500": "500"
    "Rs.500/-": "500"
    "S/.25": "25"
    "₹12,34,567": "1234567"
    "Price: US$ 12.50": "12.50"
    "7 m": "7"
    "5 t": "5"
    "12 mm": "12"
    "5 min": "5"
    "3 miles": "3"
    "4 milliliters": "4"
    "12 m²": "12"
    "80m²": "80"
    "5 km2": "5"
    "9.81 m/s2": "9.81"
    "€5/m": "5"
    "4-star": "4"
    "12 500 kg": "12500"
    "1'234.5": "1234.5"
    "１２．５": "12.5"
    "\u200f١٢٫٥\u200e": "12.5"
    "6.02e3": "6020"
    "5千克": "5"
  refuses:
    "`locale: de`": ["8,4", "1.234,50", "0,125", "1.234.567"]
    "`locale: en-IN`": ["12,34,567"]
    "set `locale`": ["1.459", "1,459", "€ 12.500"]
    grouped: ["1,23,4", "1 2", "1.2.3", "1,234 567"]
    more than one number: ["2 for 5", "3-5", "3–5 kg", "1/2", "10:30", "5 ft 11 in", "2×10^3"]
    magnitude: [1.2M, £7m, £7 m, 7m, 3 million, 5k, 5 K, 2 Mio., 3万, 4 lakh, $2bn, $5MM, 5 M€, 5 €m,
      12 kEUR, 2 dozen, 5k², 3 Millionen, €m 5, 1.5 Billion USD, ₹5L, 5 USD m]
    multiple of π: [2π, 2 π rad]
    brackets: ["(5)", "($1,200.00)", "12[a]", "（5）"]
    qualifies: ["<5", "≥ 5", "~5", "5+", "±2", "up to 5", "from $5", "5 or more",
      "100以上", "5 and a half", "c. 1900"]
    may make it negative: ["minus 5", "▼3", "33.9°O", "500 BC", "(5)"]
    fraction: ["1½", "¾", "1 1/2"]
    raised digits: ["49⁹⁹", "10²", "$49 ⁹⁹", "£7m¹"]
    dash: ["K-12", "SKU-123", "Kettle - 12", "– 5", "—5", "1990–", "--5", "5 -"]
    range: ["1990-"]
    two signs: ["-5-"]
    no digits: ["", "n/a", "—", "NaN"]
    sentence: ["we have sold more or less 5 of them"]
    decimal point: ["USD.99"]
    exponent: ["1e99999"]

- as: decimal
  locale: de
  reads: {"1.459": "1459", "1,459": "1.459", ",45 €": "0.45", "12,-": "12", "12,– €": "12",
    "1.299,-- EUR": "1299", "5,00 €-": "-5.00", "1 234,5": "1234.5", "kr. 5": "5"}
  refuses: {"`locale: en`": ["4.5", "0.125", "1,234.50"], magnitude: ["3 Tausend", "2 Mrd. €"]}
- {as: decimal, locale: en, reads: {"1.459": "1.459", "1,459": "1459"}}
- {as: decimal, locale: de-CH, reads: {"CHF-1’234.50": "-1234.50", "Fr. 12.–": "12"}}
- {as: decimal, locale: de-AT, reads: {"1.234,5": "1234.5", "1 234,5": "1234.5"}}
- {as: decimal, locale: de-ZZ, reads: {"1.459": "1459"}}
- {as: decimal, locale: pt_BR, reads: {"-R$ 1.200,00": "-1200.00"}, refuses: {magnitude: [5 mi]}}
- {as: decimal, locale: sv, reads: {"199:-": "199"}, refuses: {magnitude: [5 mkr, 2 miljoner]}}
- {as: decimal, locale: fi, reads: {"5 t": "5"}, refuses: {magnitude: [5 t., 2 milj. €]}}
- {as: decimal, locale: hi, reads: {"१२,३४,५६७": "1234567"}, refuses: {magnitude: [5 लाख]}}
- {as: decimal, locale: th, refuses: {magnitude: [5 ล้านบาท]}}
- {as: decimal, locale: x-foo, refuses: {"set `locale`": ["1.459"]}}
- {as: decimal, locale: "../../etc", refuses: {"set `locale`": ["1.459"]}}
- as: decimal
  locale: de
  machine: true
  reads: {"1.459": "1.459", "2.50": "2.50", "1.5E-3": "0.0015", "100px": "100"}
  refuses: {"on the rule": ["1,5", "1,299.00"]}

- as: integer
  locale: en
  reads: {"0042": "0042", "12.00": "12", "1,200 reviews": "1200", "1e3": "1000", "-0": "0", "#3": "3"}
  refuses: {"as: decimal": ["1.5", "1.000", "1e-1"]}
- {as: byte, reads: {"-128": "-128"}, refuses: {out of range: ["128"]}}
- {as: positiveInteger, reads: {"1": "1"}, refuses: {out of range: ["0", "-1"]}}
- as: double
  machine: true
  reads: {"0.12345678901234567890": "0.12345678901234567890", "1E-7": "1E-7", "-Infinity": "-INF"}
  refuses: {out of range: ["1e999", "1e-999"], no digits: [NaN]}
- {as: float, reads: {"1.5": "1.5"}, refuses: {out of range: ["1e39"]}}

- as: boolean
  reads: {"TRUE": "true", " yes ": "true", "0": "false", "Nein": "false", "✔️": "true"}
  refuses: {"`map`": [maybe, "2", ""]}

- as: date
  reads:
    "2020-01-05": "2020-01-05"
    "20200105": "2020-01-05"
    "2020-01-05+01:00": "2020-01-05+01:00"
    "2020-01-05T23:30:00-08:00": "2020-01-05"
    "2020/1/5": "2020-01-05"
    "2020-01": 2020-01 gYearMonth
    "03/2021": 2021-03 gYearMonth
    "June 1974": 1974-06 gYearMonth
    "1848": 1848 gYear
    "25/12/2020": "2020-12-25"
    "12/25/2020": "2020-12-25"
    "5.5.2020": "2020-05-05"
    "Sept. 3rd, 2020": "2020-09-03"
    "Thursday the 1st of October, 2020": "2020-10-01"
    "03-MAR-2020": "2020-03-03"
    "03-Jan-2020": "2020-01-03"
    "03Mar2020": "2020-03-03"
    "25 December 800": "0800-12-25"
    "May 3, 2020 at 5 p.m. ET": "2020-05-03"
    "2020年3月4日(水)": "2020-03-04"
    "2020년 3월": 2020-03 gYearMonth
  refuses:
    swapped: ["06/07/2019", "6.7.2019"]
    "`format`": ["25/12/20", "3 May 20", "May 3", "3-5 May", "44"]
    season: ["2011/12", "2020.5"]
    does not exist: ["2021-02-29", "31 April 2020", "0000-00-00", "2019-20", "13/13/2020"]
    year BC: ["44 BC", "1900 B.C."]
    because of: ["c. 1900", "1990s", "before 1900", "1900?",
      "3. Oktober 2020", "Spring 2020", "Mayor 2020"]
    is a range: ["1990-1995", "2011–12", "3-5 May 2020", "May-June 2020", "2020-01-05/2020-01-07"]
    more than one: ["May 1990 1995"]
    range: ["1990-", "-0044-03-15", "May 2020-21", "2019-20 May"]
    no year: ["", "Monday"]
    no date: ["10:30"]

- {as: date, locale: de, reads: {"Mo., 4. Jänner 2021": "2021-01-04", "4. Okt 2020": "2020-10-04", "4 October 2020": "2020-10-04"}}
- {as: date, locale: fr, reads: {"le 1er février 2020": "2020-02-01", "mar. 4 AOUT 2020": "2020-08-04"}, refuses: {because of: [4 jui 2020]}}
- {as: date, locale: es, reads: {"1º de mayo de 2020": "2020-05-01", "mar, 3 mar 2020": "2020-03-03"}, refuses: {year BC: [1200 a. C.], is a range: [mar-abr 2020]}}
- {as: date, locale: ru, reads: {"5 мая 2020 г.": "2020-05-05", "в марте 2020 года": 2020-03 gYearMonth}, refuses: {year BC: [1200 до н. э.]}}
- {as: date, locale: cs, reads: {"červenci 2020": 2020-07 gYearMonth, "červnu 2020": 2020-06 gYearMonth}}
- {as: date, locale: fi, reads: {"3 mar 2020": "2020-11-03"}}
- {as: date, locale: hr, reads: {"3. listopada 2020.": "2020-10-03"}}
- {as: date, locale: pl, reads: {"3 listopada 2020 r.": "2020-11-03"}}
- {as: date, locale: hu, reads: {"2020. március 15-én": "2020-03-15"}}
- {as: date, locale: vi, reads: {"ngày 3 tháng 04 năm 2020": "2020-04-03"}}
- {as: date, locale: th, refuses: {another era: [3 เมษายน 2563, "2563-04-03"]}}
- {as: date, locale: zh-Hant-TW, refuses: {"`format`": [109年3月4日]}}

- as: dateTime
  reads:
    "2020-01-05T10:30": "2020-01-05T10:30:00"
    "2020-01-05 10:30:15.250+0530": "2020-01-05T10:30:15.250+05:30"
    "2020-01-05 10:30:15 UTC": "2020-01-05T10:30:15Z"
    "20200105T103015Z": "2020-01-05T10:30:15Z"
    "Tue, 03 Mar 2020 10:30:00 -0800 (PST)": "2020-03-03T10:30:00-08:00"
    "Tue, 03 Mar 2020 10:30:00 CST": "2020-03-03T10:30:00-06:00"
    "Tue Mar 3 10:30:00 EST 2020": "2020-03-03T10:30:00-05:00"
    "March 3, 2020 at 12:05 a.m.": "2020-03-03T00:05:00"
    "3 March 2020 - 5pm GMT+2": "2020-03-03T17:00:00+02:00"
    "10:30, 3 March 2020 (UTC)": "2020-03-03T10:30:00Z"
    "10:30 PM · Mar 3, 2020": "2020-03-03T22:30:00"
    "2020年3月4日 午後3時5分": "2020-03-04T15:05:00"
    "2020-01-05": 2020-01-05 date
  refuses:
    does not exist: ["2020-01-05T25:00", "2020-01-05T10:30:60", "2020-01-05T10:30+15:00", "3 May 2020 13:00 am"]
    several meanings: ["3 May 2020 10:30 IST"]
    is a range: ["2020-01-05 10:00-11:00", "3 May 2020, 9am-11"]
    no day: ["May 2020 10:30"]
- as: dateTime
  locale: de
  reads: {"3. Mai 2020 um 14.30 Uhr MESZ": "2020-05-03T14:30:00+02:00", "12:30 am 3. Mai 2020": "2020-05-03T12:30:00"}
- {as: dateTime, locale: fr, reads: {"3 mai 2020 à 14h30": "2020-05-03T14:30:00"}}
- {as: dateTimeStamp, reads: {"2020-01-05T10:30Z": "2020-01-05T10:30:00Z"}, refuses: {zone: ["2020-01-05T10:30"]}}
- {as: time, reads: {"9:05 pm": "21:05:00", "noon": "12:00:00", "10:30:00Z": "10:30:00Z"}, refuses: {no time: ["2020"]}}
- {as: gYear, reads: {"1848": "1848", "3 May 2020": "2020"}}

- as: date
  format: "%d/%m/%Y"
  reads: {"6/7/2019": "2019-07-06", "2019-07-06": "2019-07-06"}
  refuses: {does not follow: ["6/7/19", "6/7/2019 or so", "July 2019"], does not exist: ["12/25/2019"]}
- {as: date, format: "%d.%m.%y", reads: {"06.07.69": "1969-07-06", "06.07.68": "2068-07-06"}}
- {as: date, format: "%m/%Y", reads: {"7/2019": 2019-07 gYearMonth}}
- {as: date, format: "%Y%m%d", reads: {"20201101": "2020-11-01"}, refuses: {does not follow: ["2020111"]}}
- {as: date, format: "%d %m %Y", refuses: {does not follow: ["1112020"]}}
- {as: date, format: "%Y-%j", reads: {"2020-366": "2020-12-31"}, refuses: {does not exist: ["2021-366"]}}
- {as: date, format: "Stand: %a, %-d. %b %Y", locale: de, reads: {"Stand: Di., 3. Okt. 2023": "2023-10-03"}}
- {as: dateTime, format: "%D %I:%M %p %z", reads: {"07/06/19 1:05PM +0200": "2019-07-06T13:05:00+02:00"}}
- {as: dateTime, format: "%s", reads: {"86400": "1970-01-02T00:00:00Z"}}

- {as: duration, reads: {PT1H30M: PT1H30M, P2W: P14D, 90 minutes: PT90M, 1 hr 5 mins: PT1H5M, 2 weeks: P14D},
  refuses: {PT1H30M: [P, PT, P1YT, 5 kg, 5-10 min, 5 min ago, "5"]}}
- {as: gMonthDay, reads: {"--02-29": "--02-29"}, refuses: {gMonthDay: ["--02-30"]}}
- {as: hexBinary, reads: {0fB7: 0fB7}, refuses: {hexBinary: [0fB]}}
- {as: token, reads: {" a \n": a}}

# The word between a date and its time
- {as: dateTime, locale: hr, reads: {"17.08.2021. u 09:45": "2021-08-17T09:45:00"}, refuses: {because of: ["17.08.2021. do 09:45"]}}
- {as: dateTime, locale: sl, reads: {"17. avgust 2021 ob 9.45 uri": "2021-08-17T09:45:00"}}
- {as: dateTime, locale: ro, reads: {"17 august 2021, la ora 09:45": "2021-08-17T09:45:00"}}
- {as: dateTime, locale: el, reads: {"17 Αυγούστου 2021 στις 9:45": "2021-08-17T09:45:00"}}
- {as: dateTime, locale: et, reads: {"17. august 2021 kell 9:45": "2021-08-17T09:45:00"}}
- {as: dateTime, locale: id, reads: {"17 Agustus 2021 pukul 09.45": "2021-08-17T09:45:00"}}
- {as: dateTime, locale: pl, reads: {"17 sierpnia 2021 o godz. 9:45": "2021-08-17T09:45:00"}}
- {as: dateTime, locale: he, reads: {"17.08.2021 בשעה 9:45": "2021-08-17T09:45:00"}}
- {as: dateTime, locale: fa, reads: {"2021/08/17 ساعت 9:45": "2021-08-17T09:45:00"}}
- {as: dateTime, reads: {"February 1, 2016: 12:41 PM": "2016-02-01T12:41:00"}, refuses: {counts from: [3 days ago]}}
- {as: decimal, refuses: {qualifies: [de la 14 Lei, $210 起, a partir de 5 €, 최대 5%]}}
