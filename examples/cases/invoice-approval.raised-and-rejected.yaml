# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: invoice-approval
run: run_1rrcwkag5kfd29ac5650e54a7a
number: 3
facts:
  publicUrl: http://127.0.0.1:4780
  owner: admin@localhost
  startedBy: admin@localhost
trigger:
  fields:
    supplier: S-100
    number: RE-18
    amount: 9000
    cost_centre: "4100"
  noValue:
    invoice: It was left blank in the form.
steps:
  - step: find_owner
    at: 2026-12-31T17:34:29.868Z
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
    at: 2026-12-31T17:34:29.920Z
    status: rejected
    calls:
      - tool: erp.create_invoice
        write: true
        input:
          supplier: S-100
          number: RE-18
          amount: 9000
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
            status: rejected
            by: finance@example.com
            unverified: true
            comment: The invoice says 9,000.
end:
  at: 2026-12-31T17:34:30.180Z
  status: rejected
  reason: "Rejected by finance@example.com (unverified email): The invoice says 9,000."
  fields:
    centre_owner: purchasing@example.com
