# An overlay replaces this with your own declarations.
tables:
  - database: shop
    table: purchases
    groups:
      - group: units_by_day
        type: SUM
        valueField: quantity
        fields:
          - name: at
            bucket: {name: day, format: yyyy-MM-dd}
        aggregations:
          topk:
            - topk: top_purchased_1y
              entity: user
              dimension: item
              ranges: day:bt:now-364d,now
            - topk: best_sellers
              entity: __GLOBAL__
              dimension: item
