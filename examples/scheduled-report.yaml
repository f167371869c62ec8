# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs no model and no account. It sums up what invoice-register.yaml has entered.
# To see a report at once: stellwerk run scheduled-report
key: scheduled-report
name: Invoice report
description: Files the number and the sum of all registered invoices, every weekday at 08:00.
timezone: Europe/Berlin
trigger:
  type: schedule
  cron: 0 8 * * mon-fri
steps:
  - id: read
    kind: action
    name: Read the register
    tool: records.find
    input: { table: invoices, limit: 1000 }
    fills:
      day: '{{ scheduled_at | date: "%Y-%m-%d" }}'
      count: '{{ result.items | size }}'
      total: '{{ result.items | map: "values" | map: "amount" | sum }}'
      more: '{{ result.next }}'
    next: check
  - id: check
    kind: condition
    name: Was that all?
    rules:
      - { field: more, op: empty, next: file }
    otherwise: too_many
  - id: file
    kind: action
    name: File the report
    tool: records.add
    input:
      table: reports
      values: { day: '{{ day }}', count: '{{ count }}', total: '{{ total }}' }
    approval: false
    next: done
  - id: done
    kind: output
    name: Report
    value: 'Invoices as of {{ day }}: {{ count }}, over {{ total | money }} in all'
  - id: too_many
    kind: output
    name: Too many invoices
    value: The register holds more than the 1,000 invoices that this report reads.
    fail: true
