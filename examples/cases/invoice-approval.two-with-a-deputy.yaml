# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: invoice-approval
run: run_1rrcwk8ieg7da4979b38f104a3
number: 2
facts:
  publicUrl: http://127.0.0.1:4780
  owner: admin@localhost
  startedBy: admin@localhost
trigger:
  fields:
    supplier: S-100
    number: RE-17
    amount: 12400
    cost_centre: "4100"
  noValue:
    invoice: It was left blank in the form.
steps:
  - step: find_owner
    at: 2026-12-31T17:34:28.954Z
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
    at: 2026-12-31T17:34:29.026Z
    calls:
      - tool: erp.create_invoice
        write: true
        input:
          supplier: S-100
          number: RE-17
          amount: 12400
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
          count: 2
          decision:
            status: approved
            by: finance@example.com
            unverified: true
            comment: ""
            edits: {}
            votes:
              - by: marketing@example.com
                for: purchasing@example.com
                unverified: true
              - by: finance@example.com
                unverified: true
        result:
          id: B-2
          supplier: S-100
          number: RE-17
          amount: 12400
          costCentre: "4100"
        origins:
          - erp.create_invoice
  - step: done
    at: 2026-12-31T17:34:29.782Z
end:
  at: 2026-12-31T17:34:29.798Z
  status: completed
  output: Booked €12,400.00 as B-2, approved by marketing@example.com and finance@example.com.
  fields:
    approved_by:
      - marketing@example.com
      - finance@example.com
    booked: 12400
    booking: B-2
    centre_owner: purchasing@example.com
