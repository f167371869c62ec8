# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: onboarding
run: run_1rrcx1f1zsff192693444bb2d6
number: 1
facts:
  publicUrl: http://127.0.0.1:4780
  owner: admin@localhost
  startedBy: admin@localhost
trigger:
  fields:
    name: New Colleague
    first_day: 2027-04-01
  noValue:
    manager: It was left blank in the form.
steps:
  - step: equipment
    at: 2026-12-31T17:39:17.543Z
    question:
      title: Equipment and training for New Colleague
      to:
        - "{{ manager | default: run.owner }}"
      timeoutSeconds: 604800
      outcome:
        status: answered
        by: admin@localhost
        fields:
          model: large
          course: safety
  - step: prepare
    at: 2026-12-31T17:39:18.365Z
  - step: account
    branch: account
    at: 2026-12-31T17:39:18.382Z
    calls:
      - tool: erp.create_account
        write: true
        input:
          name: New Colleague
        result:
          name: New Colleague
          id: U-1
        origins:
          - erp.create_account
  - step: laptop
    branch: laptop
    at: 2026-12-31T17:39:18.383Z
    calls:
      - tool: erp.order_laptop
        write: true
        input:
          name: New Colleague
          model: large
          due: 2027-04-01
        approval:
          decision:
            status: approved
            by: admin@localhost
            comment: ""
            edits: {}
        result:
          name: New Colleague
          model: large
          due: 2027-04-01
          id: L-1
        origins:
          - erp.order_laptop
  - step: training
    branch: training
    at: 2026-12-31T17:39:18.383Z
    calls:
      - tool: erp.book_training
        write: true
        input:
          name: New Colleague
          course: safety
        result:
          name: New Colleague
          course: safety
          id: T-1
        origins:
          - erp.book_training
  - step: register
    at: 2026-12-31T17:39:19.862Z
    calls:
      - tool: erp.register_employee
        write: true
        input:
          name: New Colleague
          firstDay: 2027-04-01
          account: U-1
        result:
          name: New Colleague
          firstDay: 2027-04-01
          account: U-1
          id: E-1
        origins:
          - erp.register_employee
  - step: done
    at: 2026-12-31T17:39:19.933Z
end:
  at: 2026-12-31T17:39:19.956Z
  status: completed
  output: New Colleague is employee E-1, with the account U-1 and the laptop order L-1.
  fields:
    account_id: U-1
    course: safety
    employee_id: E-1
    model: large
    order_id: L-1
