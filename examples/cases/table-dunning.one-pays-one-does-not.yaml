# A case for "stellwerk test", with invented values. One item is paid, and the other gets the second reminder.
format: 1
workflow: table-dunning
run: run_1rrf0a52s0286a278ee55fc3c9
number: 1
facts:
  publicUrl: http://127.0.0.1:4930
  owner: admin@example.com
  startedBy: admin@example.com
trigger: {}
steps:
  - step: find
    at: 2027-01-01T06:17:33.684Z
    calls:
      - tool: records.find
        input:
          table: open-items
          where:
            due:
              lt: 2027-01-01
            paid_on:
              empty: true
            level:
              empty: true
        result:
          items:
            - id: row_1rrf001qx068ca567adfa1ec03
              values:
                invoice: AR-2001
                customer: Sample Trading Ltd
                amount: 595
                due: 2026-12-12
                email: customer@example.com
            - id: row_1rrf001z0o5ed5fb26e5343266
              values:
                invoice: AR-2002
                customer: Example Works Ltd
                amount: 1190
                due: 2026-12-27
                email: customer@example.com
          next: null
        origins:
          - records
          - records
  - step: remind
    at: 2027-01-01T06:17:33.777Z
    items: 2
    children:
      - workflow: table-dunning-item
        run: run_1rrf0a5dkwf19d6d4fec8f7bd2
        number: 1
        facts:
          publicUrl: http://127.0.0.1:4930
          owner: admin@example.com
          startedBy: admin@example.com
        item: 0
        trigger:
          fields:
            row: row_1rrf001qx068ca567adfa1ec03
            invoice: AR-2001
            customer: Sample Trading Ltd
            email: customer@example.com
            amount: 595
          origins:
            row:
              - records
            invoice:
              - records
            customer:
              - records
            email:
              - records
            amount:
              - records
        steps:
          - step: remind
            at: 2027-01-01T06:17:33.824Z
            calls:
              - tool: records.add
                write: true
                input:
                  table: reminders
                  values:
                    invoice: AR-2001
                    level: 1
                    email: customer@example.com
                    text: We have not yet received €595.00 for invoice AR-2001. Please pay within 14 days.
                  unique:
                    - invoice
                    - level
                approval:
                  decision:
                    status: approved
                    by: admin@example.com
                    comment: ""
                    edits: {}
                result:
                  id: row_1rrf0a6f8gbb3247356743c0d1
                  values:
                    invoice: AR-2001
                    level: 1
                    email: customer@example.com
                    text: We have not yet received €595.00 for invoice AR-2001. Please pay within 14 days.
                  created: true
                origins:
                  - records
          - step: note_level
            at: 2027-01-01T06:17:34.353Z
            calls:
              - tool: records.update
                write: true
                input:
                  table: open-items
                  id: row_1rrf001qx068ca567adfa1ec03
                  values:
                    level: 1
                result:
                  id: row_1rrf001qx068ca567adfa1ec03
                  values:
                    invoice: AR-2001
                    customer: Sample Trading Ltd
                    amount: 595
                    due: 2026-12-12
                    email: customer@example.com
                    level: 1
                origins:
                  - records
          - step: wait
            at: 2027-01-01T06:17:34.459Z
            until: 2027-01-15T06:17:34.459Z
            event:
              name: payment
              key: AR-2001
              sentAt: 2027-01-01T06:17:36.374Z
              data: {}
              origins:
                - event:payment
          - step: note_payment
            at: 2027-01-01T06:17:36.449Z
            calls:
              - tool: records.update
                write: true
                input:
                  table: open-items
                  id: row_1rrf001qx068ca567adfa1ec03
                  values:
                    paid_on: 2027-01-01
                result:
                  id: row_1rrf001qx068ca567adfa1ec03
                  values:
                    invoice: AR-2001
                    customer: Sample Trading Ltd
                    amount: 595
                    due: 2026-12-12
                    email: customer@example.com
                    level: 1
                    paid_on: 2027-01-01
                origins:
                  - records
          - step: paid
            at: 2027-01-01T06:17:36.519Z
        end:
          at: 2027-01-01T06:17:36.539Z
          status: completed
          output: Sample Trading Ltd has paid AR-2001
      - workflow: table-dunning-item
        run: run_1rrf0a5efgadfa8e7c5336e138
        number: 2
        facts:
          publicUrl: http://127.0.0.1:4930
          owner: admin@example.com
          startedBy: admin@example.com
        item: 1
        trigger:
          fields:
            row: row_1rrf001z0o5ed5fb26e5343266
            invoice: AR-2002
            customer: Example Works Ltd
            email: customer@example.com
            amount: 1190
          origins:
            row:
              - records
            invoice:
              - records
            customer:
              - records
            email:
              - records
            amount:
              - records
        steps:
          - step: remind
            at: 2027-01-01T06:17:33.835Z
            calls:
              - tool: records.add
                write: true
                input:
                  table: reminders
                  values:
                    invoice: AR-2002
                    level: 1
                    email: customer@example.com
                    text: We have not yet received €1,190.00 for invoice AR-2002. Please pay within 14 days.
                  unique:
                    - invoice
                    - level
                approval:
                  decision:
                    status: approved
                    by: admin@example.com
                    comment: ""
                    edits: {}
                result:
                  id: row_1rrf0a6jscabcf28d680ddeaa9
                  values:
                    invoice: AR-2002
                    level: 1
                    email: customer@example.com
                    text: We have not yet received €1,190.00 for invoice AR-2002. Please pay within 14 days.
                  created: true
                origins:
                  - records
          - step: note_level
            at: 2027-01-01T06:17:34.443Z
            calls:
              - tool: records.update
                write: true
                input:
                  table: open-items
                  id: row_1rrf001z0o5ed5fb26e5343266
                  values:
                    level: 1
                result:
                  id: row_1rrf001z0o5ed5fb26e5343266
                  values:
                    invoice: AR-2002
                    customer: Example Works Ltd
                    amount: 1190
                    due: 2026-12-27
                    email: customer@example.com
                    level: 1
                origins:
                  - records
          - step: wait
            at: 2027-01-01T06:17:34.512Z
            until: 2027-01-15T06:17:34.512Z
            event:
              name: payment
              key: AR-2002
              timedOut: true
          - step: look_again
            at: 2027-01-15T06:17:40.587Z
            calls:
              - tool: records.find
                input:
                  table: open-items
                  where:
                    invoice: AR-2002
                    paid_on:
                      empty: true
                result:
                  items:
                    - id: row_1rrf001z0o5ed5fb26e5343266
                      values:
                        invoice: AR-2002
                        customer: Example Works Ltd
                        amount: 1190
                        due: 2026-12-27
                        email: customer@example.com
                        level: 1
                  next: null
                origins:
                  - records
          - step: check
            at: 2027-01-15T06:17:40.611Z
          - step: remind_again
            at: 2027-01-15T06:17:40.618Z
            calls:
              - tool: records.add
                write: true
                input:
                  table: reminders
                  values:
                    invoice: AR-2002
                    level: 2
                    email: customer@example.com
                    text: Despite our reminder, €1,190.00 for invoice AR-2002 is still open. Please pay at once.
                  unique:
                    - invoice
                    - level
                approval:
                  decision:
                    status: approved
                    by: admin@example.com
                    comment: ""
                    edits: {}
                result:
                  id: row_1rrf0akpicb3fa9d452dbf27d1
                  values:
                    invoice: AR-2002
                    level: 2
                    email: customer@example.com
                    text: Despite our reminder, €1,190.00 for invoice AR-2002 is still open. Please pay at once.
                  created: true
                origins:
                  - records
          - step: note_second
            at: 2027-01-15T06:17:40.985Z
            calls:
              - tool: records.update
                write: true
                input:
                  table: open-items
                  id: row_1rrf001z0o5ed5fb26e5343266
                  values:
                    level: 2
                result:
                  id: row_1rrf001z0o5ed5fb26e5343266
                  values:
                    invoice: AR-2002
                    customer: Example Works Ltd
                    amount: 1190
                    due: 2026-12-27
                    email: customer@example.com
                    level: 2
                origins:
                  - records
          - step: unpaid
            at: 2027-01-15T06:17:40.999Z
        end:
          at: 2027-01-15T06:17:41.007Z
          status: completed
          output: Example Works Ltd has not paid, and got the second reminder
          fields:
            still_open:
              - id: row_1rrf001z0o5ed5fb26e5343266
                values:
                  invoice: AR-2002
                  customer: Example Works Ltd
                  amount: 1190
                  due: 2026-12-27
                  email: customer@example.com
                  level: 1
  - step: done
    at: 2027-01-15T06:17:41.030Z
end:
  at: 2027-01-15T06:17:41.037Z
  status: completed
  output: |
    Overdue items: 2
    Sample Trading Ltd has paid AR-2001
    Example Works Ltd has not paid, and got the second reminder
  fields:
    overdue:
      - id: row_1rrf001qx068ca567adfa1ec03
        values:
          invoice: AR-2001
          customer: Sample Trading Ltd
          amount: 595
          due: 2026-12-12
          email: customer@example.com
      - id: row_1rrf001z0o5ed5fb26e5343266
        values:
          invoice: AR-2002
          customer: Example Works Ltd
          amount: 1190
          due: 2026-12-27
          email: customer@example.com
    results:
      - status: completed
        output: Sample Trading Ltd has paid AR-2001
        error: null
      - status: completed
        output: Example Works Ltd has not paid, and got the second reminder
        error: null
