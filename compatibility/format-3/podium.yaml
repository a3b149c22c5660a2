tables:
  - database: shop
    table: purchases
    topic: format-3
    schema: {type: MULTI_EDGE}
    lookups: {item: {table: products, by: target}}
    groups:
      - type: SUM
        valueField: price * coalesce(toll, 1)
        fields: [{name: at, bucket: {name: week, format: YYYY-ww, timezone: Europe/Berlin, startsAt: "TUESDAY 17:00"}}]
        aggregations:
          topk:
            - {topk: weekly, entity: __GLOBAL__, shards: 2, periods: {retention: 40d, closeAfter: 1h}, ties: {by: toll}, notify: 3}
          rollup:
            - {rollup: bill, close: {every: week, after: 1d}}
      - type: MAX
        valueField: price
        fields:
          - {name: item.aisle}
          - {name: at, bucket: {seasons: [{name: spring, from: "2026-03-10T00:00", to: "2026-03-24T12:00"}, {name: bloom, from: "2026-03-27T00:00", to: "2026-05-01T00:00"}]}}
        aggregations:
          topk:
            - {topk: seasonal, entity: __GLOBAL__, periods: {closeAfter: 1h}, places: SHARED, keep: 3, additionalProperties: [brand]}
      - unnest: lines
        fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}]
        aggregations:
          topk:
            - {topk: by_aisle, entity: item.aisle, dimension: lines.sku, ranges: "day:bt:now-6d,now"}
            - {topk: together, entity: lines.sku, dimension: other.lines.sku, ranges: "day:bt:now-19d,now;source:ne:wide"}
      - type: SUM
        valueField: price
        fields: [{name: category}, {name: at, bucket: {name: day, format: yyyy-MM-dd, timezone: Europe/Berlin}}]
        aggregations:
          topk:
            - {topk: week, ranges: "day:bt:now-6d,now", additionalProperties: [brand], notify: 2}
            - {topk: fading, ranges: "day:bt:now-6d,now", halfLife: 7h}
      - type: DISTINCT
        valueField: target
        fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}]
        aggregations:
          topk:
            - {topk: variety, entity: __GLOBAL__, dimension: source, ranges: "day:bt:now-6d,now", ties: EARLIEST}
  - {database: shop, table: products, topic: format-3.products, schema: {type: MULTI_EDGE, id: {field: product}}}
