tables:
  - database: shop
    table: purchases
    schema: {type: MULTI_EDGE}
    groups:
      - group: units
        type: SUM
        valueField: quantity
        fields:
          - name: at
            bucket: {name: day, format: yyyy-MM-dd}
        aggregations:
          topk:
            - topk: "week {*|"
              entity: user
              dimension: item
              ranges: day:bt:now-6d,now
              additionalProperties: [brand]
            - {topk: ever, notify: 3, entity: __GLOBAL__, dimension: item}
          rollup:
            - {rollup: units, entity: user}
