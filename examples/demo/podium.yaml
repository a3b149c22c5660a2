# What podium demo runs: the shop of ../shop, with periods, a lookup, a feed of moves and books that close.
# It generates the events of its three tables:
#   {"sku": "apple", "supplier": "Greenway"}
#   {"user": "u1", "item": "apple", "category": "fruit", "brand": "Hillside", "quantity": 2, "price": 0.45,
#    "channel": "till", "at": "2026-03-04T08:26:00Z"}
#   {"category": "fruit", "amount": 0.90, "at": "2026-03-04T08:31:00Z"}
tables:
  - database: shop
    table: products
    schema: {type: MULTI_EDGE, id: {field: sku}}

  - database: shop
    table: purchases
    lookups:
      product: {table: products, by: item}
    groups:
      - group: purchases_by_second
        type: COUNT
        fields:
          - {name: at, bucket: {name: second, format: "yyyy-MM-dd HH:mm:ss"}}
        aggregations:
          topk:
            # What was bought most often in the last minute. podium watch prints each move among its first three.
            - {topk: trending, entity: __GLOBAL__, dimension: item, ranges: "second:bt:now-59s,now", notify: 3}

      # The past year is sent at the start, long after its minutes have closed. So this counts only the till.
      - group: till_purchases_by_minute
        type: COUNT
        fields:
          - {name: at, bucket: {name: minute, format: "yyyy-MM-dd HH:mm"}}
        aggregations:
          topk:
            # A new race every minute, whose result is final five seconds after its end.
            - topk: minute_race
              entity: __GLOBAL__
              dimension: item
              ranges: channel:eq:till
              periods: {retention: 1h, closeAfter: 5s}
              places: SHARED
              notify: 3

      - group: revenue_by_hour
        type: SUM
        valueField: price * quantity
        fields:
          - name: category
          - {name: at, bucket: {name: hour, format: yyyy-MM-dd HH}}
        aggregations:
          rollup:
            - {rollup: revenue, entity: __GLOBAL__, retention: 400d}

      - group: spending_by_week
        type: SUM
        valueField: price * quantity
        fields:
          - {name: at, bucket: {name: week, format: YYYY-ww}}
        aggregations:
          topk:
            # A leaderboard that starts again every Monday. Past weeks stay readable.
            - {topk: weekly_spenders, entity: __GLOBAL__, dimension: user, periods: {retention: 400d}}

      - group: units_by_supplier
        type: SUM
        valueField: quantity
        aggregations:
          topk:
            # When a product changes its supplier, all that it has sold moves with it.
            - {topk: top_suppliers, entity: __GLOBAL__, dimension: product.supplier}

      - group: units
        type: SUM
        valueField: quantity
        aggregations:
          topk:
            - {topk: top_items, entity: user, dimension: item}
            - {topk: top_buyers, entity: item, dimension: user}

      - group: units_by_category
        type: SUM
        valueField: quantity
        fields:
          - name: category
          - {name: at, bucket: {name: day, format: yyyy-MM-dd}}
        aggregations:
          topk:
            - {topk: top_purchased_1y, entity: user, dimension: item, ranges: "day:bt:now-364d,now", additionalProperties: [brand]}

      - group: units_by_day
        type: SUM
        valueField: quantity
        fields:
          - {name: at, bucket: {name: day, format: yyyy-MM-dd}}
        aggregations:
          topk:
            - {topk: units_today, entity: __GLOBAL__, dimension: item, ranges: "day:eq:now"}
            - {topk: units_yesterday, entity: __GLOBAL__, dimension: item, ranges: "day:eq:now-1d"}

      - group: units_by_minute
        type: SUM
        valueField: quantity
        fields:
          - {name: at, bucket: {name: minute, format: "yyyy-MM-dd HH:mm"}}
        aggregations:
          topk:
            - {topk: hot, entity: __GLOBAL__, dimension: item, ranges: "minute:bt:now-59m,now", halfLife: 2m}

  - database: shop
    table: refunds
    groups:
      - group: amount_by_minute
        type: SUM
        valueField: amount
        fields:
          - name: category
          - {name: at, bucket: {name: minute, format: "yyyy-MM-dd HH:mm"}}
        aggregations:
          rollup:
            # Books that close every minute. A refund that is reported later is kept apart, as an adjustment.
            - {rollup: refunded, entity: __GLOBAL__, retention: 1d, close: {every: minute, after: 5s}}
