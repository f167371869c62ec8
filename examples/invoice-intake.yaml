# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs a model, and the integration in erp.yaml.
key: invoice-intake
name: Invoice intake
description: Reads a supplier invoice and books it in the ERP, once a person has approved the values.
title: 'Invoice {{ number }} from {{ supplier }}'
access: workspace
timezone: Europe/Berlin
locale: de-DE
trigger:
  type: form
  fields:
    invoice: { type: file, label: Invoice }
    note: { type: text, label: Note, required: false }
steps:
  - id: read
    kind: agent
    name: Read the invoice
    instruction: >-
      Find the supplier, the invoice number and the gross amount. Look the supplier up, and use its name
      as the ERP spells it. If neither the invoice nor the note names a cost centre, ask for it.
    reads: [invoice, note]
    fills:
      supplier: { type: text, label: Supplier }
      number: { type: text, label: Number }
      amount: { type: number, label: Amount, description: 'Gross, in euros' }
      cost_centre: { type: text, label: Cost centre }
    tools:
      - { tool: erp.find_supplier, fixed: { country: DE } }
    questions: true
    next: check
  - id: check
    kind: condition
    name: Is there an amount?
    rules:
      - { field: amount, op: empty, next: unreadable }
      - { field: amount, op: gt, value: 0, next: book }
    otherwise: unreadable
  - id: book
    kind: action
    name: Book the invoice
    tool: erp.create_invoice
    input:
      supplier: '{{ supplier }}'
      number: '{{ number }}'
      amount: '{{ amount }}'
      costCentre: '{{ cost_centre | default: nil }}'
    approval: { show: [invoice] }
    fills: { booking: '{{ result.id }}' }
    next: done
  - { id: done, kind: output, name: Booked, value: 'Booked as {{ booking }}' }
  - { id: unreadable, kind: output, name: No amount, value: No amount found }
