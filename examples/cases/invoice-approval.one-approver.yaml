# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: invoice-approval
run: run_1rrcwk7t8wfcf7ff64ac1ac1d1
number: 1
facts:
  publicUrl: http://127.0.0.1:4780
  owner: admin@localhost
  startedBy: admin@localhost
trigger:
  fields:
    supplier: S-100
    number: RE-16
    amount: 800
    cost_centre: "4100"
  noValue:
    invoice: It was left blank in the form.
steps:
  - step: find_owner
    at: 2026-12-31T17:34:28.628Z
    calls:
      - tool: erp.get_cost_centre
        input:
          id: "4100"
        result:
          id: "4100"
          name: Purchasing
          owner: purchasing@example.com
        origins:
          - erp.get_cost_centre
  - step: book
    at: 2026-12-31T17:34:28.699Z
    calls:
      - tool: erp.create_invoice
        write: true
        input:
          supplier: S-100
          number: RE-16
          amount: 800
          costCentre: "4100"
        approval:
          exclude:
            - "{{ run.startedBy }}"
          editable:
            - amount
          escalate:
            afterSeconds: 259200
            to:
              - management@example.com
          approvers:
            - "{{ centre_owner }}"
            - "{% if input.amount > 10000 %}finance@example.com{% endif %}"
          count: 1
          decision:
            status: approved
            by: purchasing@example.com
            unverified: true
            comment: ""
            edits: {}
            votes:
              - by: purchasing@example.com
                unverified: true
        result:
          id: B-1
          supplier: S-100
          number: RE-16
          amount: 800
          costCentre: "4100"
        origins:
          - erp.create_invoice
  - step: done
    at: 2026-12-31T17:34:28.878Z
end:
  at: 2026-12-31T17:34:28.892Z
  status: completed
  output: Booked €800.00 as B-1, approved by purchasing@example.com.
  fields:
    approved_by:
      - purchasing@example.com
    booked: 800
    booking: B-1
    centre_owner: purchasing@example.com
