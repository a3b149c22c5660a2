tables:
  - database: shop
    table: purchases
    topic: format-2-gap
    groups:
      - fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd, timezone: Europe/Berlin}}]
        aggregations:
          topk:
            - {topk: ever, additionalProperties: [brand]}
