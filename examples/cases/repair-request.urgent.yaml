# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: repair-request
run: run_1rqrxukqrsa9402671b9ef917e
number: 1
trigger:
  fields:
    name: A Tenant
    email: tenant@example.com
    area: Heating
    details: The radiator in the kitchen is cold.
    urgent: true
    consent: true
  noValue:
    since: It was left blank in the form.
    photos: It was left blank in the form.
steps:
  - step: keep
    at: 2026-12-26T10:48:42.994Z
    calls:
      - tool: records.add
        write: true
        input:
          table: repairs
          values:
            name: A Tenant
            email: tenant@example.com
            area: Heating
            details: The radiator in the kitchen is cold.
            urgent: true
        result:
          id: row_1rqrxum8jw91be29e0c4b78b9f
          values:
            name: A Tenant
            email: tenant@example.com
            area: Heating
            details: The radiator in the kitchen is cold.
            urgent: true
          created: true
        origins:
          - trigger
  - step: done
    at: 2026-12-26T10:48:43.829Z
end:
  at: 2026-12-26T10:48:44.051Z
  status: completed
  output: Heating, reported by A Tenant (urgent)
