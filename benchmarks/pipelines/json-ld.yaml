embedded: [json-ld]
