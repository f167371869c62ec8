# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: table-invoice-approval
run: run_1rrf0a2y5o2e3d6632617166e6
number: 1
facts:
  publicUrl: http://127.0.0.1:4930
  owner: admin@example.com
  startedBy: admin@example.com
trigger:
  fields:
    supplier: Example Office Supplies Ltd
    number: RE-1001
    amount: 1428.5
    cost_centre: "4100"
  noValue:
    invoice: It was left blank in the form.
steps:
  - step: find_approvers
    at: 2027-01-01T06:17:32.691Z
    calls:
      - tool: records.find
        input:
          table: cost-centres
          where:
            number: "4100"
        result:
          items:
            - id: row_1rrezz7ae064b8fab03afd59d0
              values:
                number: "4100"
                name: Purchasing
                approver: admin@example.com
          next: null
        origins:
          - records
  - step: check
    at: 2027-01-01T06:17:32.886Z
  - step: book
    at: 2027-01-01T06:17:32.930Z
    calls:
      - tool: records.add
        write: true
        input:
          table: bookings
          values:
            supplier: Example Office Supplies Ltd
            number: RE-1001
            amount: 1428.5
            costCentre: "4100"
          unique:
            - supplier
            - number
        approval:
          editable:
            - values.amount
          approvers:
            - "{{ approver }}"
            - '{% if input.values.amount > 10000 %}{{ second_approver | default: "" }}{% endif %}'
          count: 1
          decision:
            status: approved
            by: admin@example.com
            comment: ""
            edits: {}
            votes:
              - by: admin@example.com
        result:
          id: row_1rrf0a4bdwdd11b863d9ae903e
          values:
            supplier: Example Office Supplies Ltd
            number: RE-1001
            amount: 1428.5
            costCentre: "4100"
          created: true
        origins:
          - trigger
  - step: done
    at: 2027-01-01T06:17:33.372Z
end:
  at: 2027-01-01T06:17:33.400Z
  status: completed
  output: RE-1001 is booked, over €1,428.50
  fields:
    approver: admin@example.com
    booked: 1428.5
    is_new: true
  noValue:
    second_approver: '"result.items.0.values.second_approver" has no value.'
