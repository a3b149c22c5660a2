# Usage metering. Each event has an id, so one that is sent again replaces itself and is billed once.
# In events.jsonl, e2 and e5 are retried, and e7 is taken back.
tables:
  - database: billing
    table: usage
    schema:
      type: MULTI_EDGE
      id: {field: event_id}
      retention: 400d # how long a retry is still recognised
    required: [account, quantity] # an event without them is rejected, and can be mended
    groups:
      - group: usage_by_hour
        type: SUM
        valueField: quantity
        fields:
          - name: meter
          - name: model
          - name: at
            bucket: {name: hour, format: yyyy-MM-dd HH}
        aggregations:
          rollup:
            # Each account's usage per hour, meter and model: what an invoice adds up.
            - rollup: usage
              entity: account
              retention: 400d
              close: {every: month, after: 3d} # what comes later is an adjustment

      - group: usage_by_month
        type: SUM
        valueField: quantity
        fields:
          - name: meter
          - name: at
            bucket: {name: month, format: yyyy-MM}
        aggregations:
          topk:
            # Each month's heaviest accounts on each meter.
            - topk: top_accounts
              entity: __GLOBAL__
              dimension: account
              periods: {retention: 400d, closeAfter: 3d}

      - group: users_by_month
        type: DISTINCT
        valueField: user
        fields:
          - name: at
            bucket: {name: month, format: yyyy-MM}
        aggregations:
          topk:
            # How many different users each account had in each month.
            - {topk: active_users, entity: __GLOBAL__, dimension: account, periods: {retention: 400d, closeAfter: 3d}}
