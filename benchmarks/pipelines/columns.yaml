# What pandas.read_html gives: texts and numbers
properties:
  station:
    rows: "#stations"
    properties:
      Code: {column: Code}
      Station: {column: Station}
      Riders: {column: Riders, as: integer}
      Km: {column: Km, as: decimal}
      Opened: {column: Opened}
