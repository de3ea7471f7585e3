embedded: [opengraph]
