# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: scheduled-report
run: run_1rqrxuh6lwa73f4b4b3893da86
number: 1
trigger:
  fields:
    scheduled_at: 2026-12-26T10:48:41.333Z
  origins:
    scheduled_at: []
steps:
  - step: read
    at: 2026-12-26T10:48:41.333Z
    calls:
      - tool: records.find
        input:
          table: invoices
          limit: 1000
        result:
          items:
            - id: row_1rqrxtxcpwcf4ffd21078f3bdf
              values:
                supplier: Example GmbH
                number: RE-1
                amount: 1428.5
            - id: row_1rqrxu5wcwb07c0c5c89a9e8cc
              values:
                supplier: Example GmbH
                number: RE-11
                amount: 84.2
            - id: row_1rqrxu63rk76e38bda1ecfaf0c
              values:
                supplier: Sample AG
                number: "7"
                amount: 310
            - id: row_1rqrxua47k69335ce32c237fab
              values:
                supplier: Example GmbH
                number: RE-12
                amount: 1428.5
          next: null
        origins:
          - trigger
          - trigger
          - trigger
          - trigger
  - step: check
    at: 2026-12-26T10:48:41.581Z
  - step: file
    at: 2026-12-26T10:48:41.630Z
    calls:
      - tool: records.add
        write: true
        input:
          table: reports
          values:
            day: 2026-12-26
            count: 4
            total: 3251.2
        result:
          id: row_1rqrxui5vc3c37b3e2f04fbbcf
          values:
            day: 2026-12-26
            count: 4
            total: 3251.2
          created: true
        origins:
          - trigger
  - step: done
    at: 2026-12-26T10:48:41.811Z
end:
  at: 2026-12-26T10:48:41.929Z
  status: completed
  output: "Invoices as of 2026-12-26: 4, over €3,251.20 in all"
  fields:
    count: 4
    day: 2026-12-26
    more: null
    total: 3251.2
