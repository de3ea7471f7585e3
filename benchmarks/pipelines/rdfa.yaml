embedded: [rdfa]
