# A case for "stellwerk test", with invented values.
format: 1
workflow: payment-webhook
run: run_example
number: 1
trigger:
  fields:
    body: { id: P-1, customer: C-1001, amount: 110 }
    query: {}
steps:
  - step: tell
    at: 2027-03-04T10:15:00.000Z
    calls:
      - tool: events.send
        write: true
        input: { name: payment, key: C-1001, data: { id: P-1, amount: 110 } }
        result: { id: evt_example }
end:
  at: 2027-03-04T10:15:01.000Z
  status: completed
