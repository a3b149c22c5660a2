# Rankings over two database tables, from their change logs. The tables in PostgreSQL:
#   CREATE TABLE orders (order_id bigint PRIMARY KEY, customer text, item text, quantity integer,
#                        price numeric(10, 2), status text, ordered_at timestamptz);
#   CREATE TABLE products (item text PRIMARY KEY, category text);
tables:
  - database: store
    table: orders
    topic: store.public.orders # topic.prefix, schema and table, as Debezium names it
    format: debezium
    schema:
      type: MULTI_EDGE
      id: {field: order_id}
    lookups:
      product: {table: products, by: item}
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
            - topk: best_categories_30d
              entity: __GLOBAL__
              dimension: product.category
              ranges: status:in:paid,shipped;day:bt:now-29d,now

  - database: store
    table: products
    topic: store.public.products
    format: debezium
    schema:
      type: MULTI_EDGE
      id: {field: item}
