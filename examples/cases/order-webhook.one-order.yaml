# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: order-webhook
run: run_1rqrxuj5o820c70167853c0cd2
number: 1
trigger:
  fields:
    body:
      id: A-1001
      total: 84.2
    query: {}
  origins:
    query: []
steps:
  - step: keep
    at: 2026-12-26T10:48:42.254Z
    calls:
      - tool: records.add
        write: true
        input:
          table: orders
          values:
            number: A-1001
            total: 84.2
            shop: main
        result:
          id: row_1rqrxujxao9c5c05b9636a2edd
          values:
            number: A-1001
            total: 84.2
            shop: main
          created: true
        origins:
          - trigger
  - step: done
    at: 2026-12-26T10:48:42.645Z
end:
  at: 2026-12-26T10:48:42.775Z
  status: completed
  output: Order A-1001 over €84.20 is kept
