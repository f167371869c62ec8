# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: ticket-routing
run: run_1rqrxv5musbe0f768b870ba9fa
number: 2
trigger:
  fields:
    sender: shop@example.com
    request: Toner at half the price!
steps:
  - step: null
    at: 2026-12-26T10:48:52.741Z
    turns:
      - asked: 87b3360c08dec5bd6421c732d3f03714
        calls:
          - id: call_6
            name: decide
            arguments:
              responsible: false
              reason: It is advertising.
end:
  at: 2026-12-26T10:48:53.204Z
  status: skipped
  reason: It is advertising.
