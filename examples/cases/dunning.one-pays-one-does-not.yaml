# A case for "stellwerk test", with invented values. The first customer pays after three days, and the second never.
format: 1
workflow: dunning
run: run_example
number: 1
trigger: {}
steps:
  - step: find
    at: 2027-03-01T08:00:00.000Z
    calls:
      - tool: erp.find_overdue
        input: {}
        result:
          items: &customers
            - { customer: C-1001, due: 110 }
            - { customer: C-1002, due: 120 }
        origins: [erp.find_overdue]
  - step: remind
    at: 2027-03-01T08:00:01.000Z
    items: 2
    children:
      - workflow: dunning-customer
        run: run_paid
        number: 1
        item: 0
        trigger:
          fields: { customer: C-1001, due: 110 }
        steps:
          - step: remind
            at: 2027-03-01T08:00:02.000Z
            calls:
              - tool: erp.send_reminder
                write: true
                input: { customer: C-1001, level: 1, due: 110 }
                result: { id: M-1 }
          - step: paid
            at: 2027-03-01T08:00:03.000Z
            until: 2027-03-15T08:00:03.000Z
            event:
              name: payment
              key: C-1001
              sentAt: 2027-03-04T10:15:00.000Z
              data: { id: P-1, amount: 110 }
          - step: settled
            at: 2027-03-04T10:15:01.000Z
        end:
          at: 2027-03-04T10:15:02.000Z
          status: completed
          output: C-1001 has paid €110.00
          fields:
            payment: { id: P-1, amount: 110 }
      - workflow: dunning-customer
        run: run_unpaid
        number: 2
        item: 1
        trigger:
          fields: { customer: C-1002, due: 120 }
        steps:
          - step: remind
            at: 2027-03-01T08:00:02.000Z
            calls:
              - tool: erp.send_reminder
                write: true
                input: { customer: C-1002, level: 1, due: 120 }
                result: { id: M-2 }
          - step: paid
            at: 2027-03-01T08:00:03.000Z
            until: 2027-03-15T08:00:03.000Z
            event: { name: payment, key: C-1002, timedOut: true }
          - step: next_level
            at: 2027-03-15T08:00:04.000Z
            calls:
              - tool: erp.send_reminder
                write: true
                input: { customer: C-1002, level: 2, due: 120 }
                result: { id: M-3 }
          - step: unpaid
            at: 2027-03-15T08:00:05.000Z
        end:
          at: 2027-03-15T08:00:06.000Z
          status: completed
          output: C-1002 has not paid, and got the second reminder
          noValue:
            payment: The event "payment" did not come in time.
  - step: done
    at: 2027-03-15T08:00:07.000Z
end:
  at: 2027-03-15T08:00:08.000Z
  status: completed
  output: |
    C-1001 has paid €110.00
    C-1002 has not paid, and got the second reminder
  fields:
    customers: *customers
    results:
      - { status: completed, output: C-1001 has paid €110.00, error: null }
      - { status: completed, output: 'C-1002 has not paid, and got the second reminder', error: null }
