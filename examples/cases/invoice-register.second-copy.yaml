# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: invoice-register
run: run_1rqrxty13oed19e84b1cdf34c3
number: 2
trigger:
  fields:
    supplier: Example GmbH
    number: RE-1
    amount: 84.2
steps:
  - step: register
    at: 2026-12-26T10:48:32.397Z
    calls:
      - tool: records.add
        write: true
        input:
          table: invoices
          values:
            supplier: Example GmbH
            number: RE-1
            amount: 84.2
          unique:
            - supplier
            - number
        result:
          id: row_1rqrxtxcpwcf4ffd21078f3bdf
          values:
            supplier: Example GmbH
            number: RE-1
            amount: 1428.5
          created: false
        origins:
          - trigger
  - step: check
    at: 2026-12-26T10:48:32.792Z
  - step: duplicate
    at: 2026-12-26T10:48:32.872Z
end:
  at: 2026-12-26T10:48:33.255Z
  status: completed
  output: RE-1 from Example GmbH is already registered, over €1,428.50
  fields:
    is_new: false
    registered_amount: 1428.5
