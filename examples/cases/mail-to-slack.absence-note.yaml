# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: mail-to-slack
run: run_1rqrxvkplob20629a230991ad7
number: 1
trigger:
  fields:
    event:
      from: sales@example.com
      subject: "Out of office: invoice"
      automatic: true
      attachments: []
steps:
  - step: sort
    at: 2026-12-26T10:48:59.775Z
  - step: ignored
    at: 2026-12-26T10:49:00.014Z
end:
  at: 2026-12-26T10:49:00.192Z
  status: completed
  output: No invoice was attached
