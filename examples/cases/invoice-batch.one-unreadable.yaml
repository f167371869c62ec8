# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: invoice-batch
run: run_1rqrxu0aw4637eda8734a8c4a9
number: 1
trigger:
  fields:
    invoices:
      - supplier: Example GmbH
        number: RE-11
        amount: 84,20
      - supplier: Example GmbH
        number: RE-12
        amount: 1.428,50
      - supplier: Example GmbH
        number: RE-13
        amount: see attachment
      - supplier: Sample AG
        number: "7"
        amount: 310
steps:
  - step: register
    at: 2026-12-26T10:48:33.457Z
    items: 4
    children:
      - workflow: invoice-register
        run: run_1rqrxu1mt44c88fedfe7502458
        number: 3
        item: 0
        trigger:
          fields:
            supplier: Example GmbH
            number: RE-11
            amount: 84.2
        steps:
          - step: register
            at: 2026-12-26T10:48:34.079Z
            calls:
              - tool: records.add
                write: true
                input:
                  table: invoices
                  values:
                    supplier: Example GmbH
                    number: RE-11
                    amount: 84.2
                  unique:
                    - supplier
                    - number
                result:
                  id: row_1rqrxu5wcwb07c0c5c89a9e8cc
                  values:
                    supplier: Example GmbH
                    number: RE-11
                    amount: 84.2
                  created: true
                origins:
                  - trigger
          - step: check
            at: 2026-12-26T10:48:36.423Z
          - step: registered
            at: 2026-12-26T10:48:36.714Z
        end:
          at: 2026-12-26T10:48:37.019Z
          status: completed
          output: Registered RE-11 from Example GmbH over €84.20
          fields:
            is_new: true
            registered_amount: 84.2
      - workflow: invoice-register
        run: run_1rqrxu253g8df9128e4596d4b1
        number: 4
        item: 1
        trigger:
          fields:
            supplier: Example GmbH
            number: RE-12
            amount: 1428.5
        steps:
          - step: register
            at: 2026-12-26T10:48:34.315Z
            calls:
              - tool: records.add
                write: true
                input:
                  table: invoices
                  values:
                    supplier: Example GmbH
                    number: RE-12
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
                  id: row_1rqrxua47k69335ce32c237fab
                  values:
                    supplier: Example GmbH
                    number: RE-12
                    amount: 1428.5
                  created: true
                origins:
                  - trigger
          - step: check
            at: 2026-12-26T10:48:38.075Z
          - step: registered
            at: 2026-12-26T10:48:38.119Z
        end:
          at: 2026-12-26T10:48:38.174Z
          status: completed
          output: Registered RE-12 from Example GmbH over €1,428.50
          fields:
            is_new: true
            registered_amount: 1428.5
      - workflow: invoice-register
        run: run_1rqrxu2at09f7a7565cb310e73
        number: 5
        item: 3
        trigger:
          fields:
            supplier: Sample AG
            number: "7"
            amount: 310
        steps:
          - step: register
            at: 2026-12-26T10:48:34.389Z
            calls:
              - tool: records.add
                write: true
                input:
                  table: invoices
                  values:
                    supplier: Sample AG
                    number: "7"
                    amount: 310
                  unique:
                    - supplier
                    - number
                result:
                  id: row_1rqrxu63rk76e38bda1ecfaf0c
                  values:
                    supplier: Sample AG
                    number: "7"
                    amount: 310
                  created: true
                origins:
                  - trigger
          - step: check
            at: 2026-12-26T10:48:36.342Z
          - step: registered
            at: 2026-12-26T10:48:36.685Z
        end:
          at: 2026-12-26T10:48:37.070Z
          status: completed
          output: Registered 7 from Sample AG over €310.00
          fields:
            is_new: true
            registered_amount: 310
  - step: done
    at: 2026-12-26T10:48:38.354Z
end:
  at: 2026-12-26T10:48:38.435Z
  status: completed
  output: |
    1. Registered RE-11 from Example GmbH over €84.20
    2. Registered RE-12 from Example GmbH over €1,428.50
    3. The input does not fit "invoice-register": input.amount: "see attachment" is not a number. Write it like 1428.50 or 1.428,50.
    4. Registered 7 from Sample AG over €310.00
  fields:
    results:
      - status: completed
        output: Registered RE-11 from Example GmbH over €84.20
        error: null
      - status: completed
        output: Registered RE-12 from Example GmbH over €1,428.50
        error: null
      - status: failed
        output: null
        error:
          step: null
          message: 'The input does not fit "invoice-register": input.amount: "see attachment" is not a number. Write it like 1428.50 or 1.428,50.'
      - status: completed
        output: Registered 7 from Sample AG over €310.00
        error: null
