# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: invoice-register
run: run_1rqrxtw0f01f2b23fd19846b62
number: 1
trigger:
  fields:
    supplier: Example GmbH
    number: RE-1
    amount: 1428.5
steps:
  - step: register
    at: 2026-12-26T10:48:31.456Z
    calls:
      - tool: records.add
        write: true
        input:
          table: invoices
          values:
            supplier: Example GmbH
            number: RE-1
            amount: 1428.5
          unique:
            - supplier
            - number
        approval:
          decision:
            status: approved
            by: admin@localhost
            comment: ""
            edits: {}
        result:
          id: row_1rqrxtxcpwcf4ffd21078f3bdf
          values:
            supplier: Example GmbH
            number: RE-1
            amount: 1428.5
          created: true
        origins:
          - trigger
  - step: check
    at: 2026-12-26T10:48:32.135Z
  - step: registered
    at: 2026-12-26T10:48:32.185Z
end:
  at: 2026-12-26T10:48:32.238Z
  status: completed
  output: Registered RE-1 from Example GmbH over €1,428.50
  fields:
    is_new: true
    registered_amount: 1428.5
