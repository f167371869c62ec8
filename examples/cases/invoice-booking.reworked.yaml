# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: invoice-booking
run: run_1rqrxub8sobec68df675975372
number: 1
trigger:
  fields:
    supplier: Example GmbH
    number: RE-2
    amount: 90
    cost_centre: "4100"
steps:
  - step: received
    at: 2026-12-26T10:48:38.562Z
  - step: in_review
    at: 2026-12-26T10:48:38.785Z
    status: rejected
    calls:
      - tool: records.add
        write: true
        input:
          table: bookings
          values:
            supplier: Example GmbH
            number: RE-2
            amount: 90
            costCentre: "4100"
          unique:
            - supplier
            - number
        approval:
          timeoutSeconds: 604800
          decision:
            status: rejected
            by: admin@localhost
            comment: "4200"
  - step: rejected
    at: 2026-12-26T10:48:39.763Z
  - step: in_rework
    at: 2026-12-26T10:48:39.883Z
  - step: in_review
    at: 2026-12-26T10:48:40.043Z
    calls:
      - tool: records.add
        write: true
        input:
          table: bookings
          values:
            supplier: Example GmbH
            number: RE-2
            amount: 90
            costCentre: "4200"
          unique:
            - supplier
            - number
        approval:
          timeoutSeconds: 604800
          decision:
            status: approved
            by: admin@localhost
            comment: ""
            edits: {}
        result:
          id: row_1rqrxug7yo86d15d5f2d930544
          values:
            supplier: Example GmbH
            number: RE-2
            amount: 90
            costCentre: "4200"
          created: true
        origins:
          - trigger
  - step: approved
    at: 2026-12-26T10:48:40.952Z
  - step: booked
    at: 2026-12-26T10:48:41.033Z
end:
  at: 2026-12-26T10:48:41.116Z
  status: completed
  output: Booked RE-2 on 4200 in review 2
  fields:
    booked_on: "4200"
    cost_centre: "4200"
    is_new: true
    rejection:
      by: admin@localhost
      comment: "4200"
      expired: false
    review: 2
