# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: onboarding
run: run_1rrcx1m7pk5aeee4548ee5406b
number: 2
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
    at: 2026-12-31T17:39:20.886Z
    question:
      title: Equipment and training for New Colleague
      to:
        - "{{ manager | default: run.owner }}"
      timeoutSeconds: 604800
      outcome:
        status: answered
        by: admin@localhost
        fields:
          model: small
          course: sales
  - step: prepare
    at: 2026-12-31T17:39:21.638Z
  - step: account
    branch: account
    at: 2026-12-31T17:39:21.668Z
    calls:
      - tool: erp.create_account
        write: true
        input:
          name: New Colleague
        result:
          name: New Colleague
          id: U-2
        origins:
          - erp.create_account
  - step: laptop
    branch: laptop
    at: 2026-12-31T17:39:21.668Z
    calls:
      - tool: erp.order_laptop
        write: true
        input:
          name: New Colleague
          model: small
          due: 2027-04-01
        result:
          name: New Colleague
          model: small
          due: 2027-04-01
          id: L-2
        origins:
          - erp.order_laptop
  - step: training
    branch: training
    at: 2026-12-31T17:39:21.668Z
    calls:
      - tool: erp.book_training
        write: true
        input:
          name: New Colleague
          course: sales
        result:
          name: New Colleague
          course: sales
          id: T-2
        origins:
          - erp.book_training
  - step: register
    at: 2026-12-31T17:39:21.960Z
    status: failed
    calls:
      - tool: erp.register_employee
        write: true
        input:
          name: New Colleague
          firstDay: 2027-04-01
          account: U-2
        failure:
          message: 'erp.register_employee failed: the service answered 422: {"error":"New Colleague is already registered"}.'
          isRefusal: true
  - step: tell_it
    at: 2026-12-31T17:39:22.036Z
    calls:
      - tool: erp.open_ticket
        write: true
        input:
          subject: The onboarding of New Colleague has failed
          text: 'erp.register_employee failed: the service answered 422: {"error":"New Colleague is already registered"}.'
        result:
          subject: The onboarding of New Colleague has failed
          text: 'erp.register_employee failed: the service answered 422: {"error":"New Colleague is already registered"}.'
          id: IT-1
        origins:
          - erp.open_ticket
  - step: give_up
    at: 2026-12-31T17:39:22.083Z
    status: failed
end:
  at: 2026-12-31T17:39:22.101Z
  status: failed
  error: 'The onboarding of New Colleague has failed, and IT has a ticket. erp.register_employee failed: the service answered 422: {"error":"New Colleague is already registered"}.'
  fields:
    account_id: U-2
    course: sales
    failure:
      step: register
      message: 'erp.register_employee failed: the service answered 422: {"error":"New Colleague is already registered"}.'
    model: small
    order_id: L-2
  noValue:
    employee_id: 'erp.register_employee failed: the service answered 422: {"error":"New Colleague is already registered"}.'
  undo:
    starts: by itself
    calls:
      - step: account
        tool: erp.close_account
        asks: false
        input:
          id: U-2
      - step: laptop
        tool: erp.cancel_laptop
        asks: false
        input:
          id: L-2
      - step: training
        tool: erp.cancel_training
        asks: false
        input:
          id: T-2
