# A marketplace. An order has lines that name products, and the category is in the table of products.
tables:
  - database: market
    table: products
    schema: {type: MULTI_EDGE, id: {field: sku}}

  - database: market
    table: orders
    lookups:
      product: {table: products, by: lines.sku}
    groups:
      - unnest: lines
        type: SUM
        valueField: lines.quantity
        fields:
          - name: product.category
        aggregations:
          topk:
            # The best sellers of each category. A product that changes its category takes its sales along.
            - {topk: best, entity: __GLOBAL__, dimension: lines.sku, additionalProperties: [product.title]}

      - unnest: lines
        aggregations:
          topk:
            # For each product, the others that were most often in the same order.
            - {topk: together, entity: lines.sku, dimension: other.lines.sku}
