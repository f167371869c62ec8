# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: onboarding
run: run_1rrcx1zx8844d8b2f75398982c
number: 4
facts:
  publicUrl: http://127.0.0.1:4780
  owner: admin@localhost
  startedBy: admin@localhost
trigger:
  fields:
    name: Second Colleague
    first_day: 2027-04-01
  noValue:
    manager: It was left blank in the form.
steps:
  - step: equipment
    at: 2026-12-31T17:39:27.285Z
    question:
      title: Equipment and training for Second Colleague
      to:
        - "{{ manager | default: run.owner }}"
      timeoutSeconds: 604800
      outcome:
        status: answered
        by: admin@localhost
        fields:
          model: small
          course: forklift
  - step: prepare
    at: 2026-12-31T17:39:28.349Z
    status: failed
  - step: account
    branch: account
    at: 2026-12-31T17:39:28.365Z
    calls:
      - tool: erp.create_account
        write: true
        input:
          name: Second Colleague
        result:
          name: Second Colleague
          id: U-3
        origins:
          - erp.create_account
  - step: laptop
    branch: laptop
    at: 2026-12-31T17:39:28.365Z
    calls:
      - tool: erp.order_laptop
        write: true
        input:
          name: Second Colleague
          model: small
          due: 2027-04-01
        result:
          name: Second Colleague
          model: small
          due: 2027-04-01
          id: L-3
        origins:
          - erp.order_laptop
  - step: training
    branch: training
    at: 2026-12-31T17:39:28.365Z
    status: failed
    calls:
      - tool: erp.book_training
        write: true
        input:
          name: Second Colleague
          course: forklift
        failure:
          message: 'erp.book_training failed: the service answered 422: {"error":"The course is full"}.'
          isRefusal: true
  - step: tell_it
    at: 2026-12-31T17:39:28.628Z
    calls:
      - tool: erp.open_ticket
        write: true
        input:
          subject: The onboarding of Second Colleague has failed
          text: 'The branch "training" failed: erp.book_training failed: the service answered 422: {"error":"The course is full"}.'
        result:
          subject: The onboarding of Second Colleague has failed
          text: 'The branch "training" failed: erp.book_training failed: the service answered 422: {"error":"The course is full"}.'
          id: IT-2
        origins:
          - erp.open_ticket
  - step: give_up
    at: 2026-12-31T17:39:28.677Z
    status: failed
end:
  at: 2026-12-31T17:39:28.691Z
  status: failed
  error: 'The onboarding of Second Colleague has failed, and IT has a ticket. The branch "training" failed: erp.book_training failed: the service answered 422: {"error":"The course is full"}.'
  fields:
    account_id: U-3
    course: forklift
    failure:
      step: prepare
      message: 'The branch "training" failed: erp.book_training failed: the service answered 422: {"error":"The course is full"}.'
    model: small
    order_id: L-3
  undo:
    starts: by itself
    calls:
      - step: laptop
        tool: erp.cancel_laptop
        asks: false
        input:
          id: L-3
      - step: account
        tool: erp.close_account
        asks: false
        input:
          id: U-3
