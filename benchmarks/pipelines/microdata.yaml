embedded: [microdata]
