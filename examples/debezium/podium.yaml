# Rankings over a database table, from its change log. The table in PostgreSQL:
#   CREATE TABLE orders (order_id bigint PRIMARY KEY, customer text, item text, quantity integer,
#                        price numeric(10, 2), status text, ordered_at timestamptz);
tables:
  - database: store
    table: orders
    topic: store.public.orders # topic.prefix, schema and table, as Debezium names it
    format: debezium
    schema:
      type: MULTI_EDGE
      id: {field: order_id}
    groups:
      - group: revenue_by_day
        type: SUM
        valueField: price * quantity
        fields:
          - name: ordered_at
            bucket: {name: day, format: yyyy-MM-dd}
        aggregations:
          topk:
            - topk: best_sellers_30d
              entity: __GLOBAL__
              dimension: item
              ranges: status:in:paid,shipped;day:bt:now-29d,now
            - topk: customer_favourites
              entity: customer
              dimension: item
              ranges: status:in:paid,shipped
