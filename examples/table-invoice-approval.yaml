# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs no model and no account, but a table `cost-centres` with the columns number, approver and second_approver.
# It is no four-eyes check, so that one person can try it. For one, add to the approval: exclude: ['{{ run.startedBy }}']
key: table-invoice-approval
name: Invoice approval with tables
description: Books an invoice once its cost centre's approver has agreed, even if that is the submitter. Above 10,000 euros it takes two people.
title: 'Invoice {{ number }} from {{ supplier }}'
access: workspace
trigger:
  type: form
  fields:
    supplier: { type: text, label: Supplier }
    number: { type: text, label: Invoice number }
    amount: { type: number, label: Gross amount in euros }
    cost_centre: { type: text, label: Cost centre }
    invoice: { type: file, label: Invoice, required: false }
steps:
  - id: find_approvers
    kind: action
    name: Find the approvers
    tool: records.find
    input: { table: cost-centres, where: { number: '{{ cost_centre }}' } }
    fills:
      approver: '{{ result.items[0].values.approver }}'
      second_approver: '{{ result.items[0].values.second_approver }}'
    next: check
  - id: check
    kind: condition
    name: Are there enough approvers?
    rules:
      - { field: approver, op: empty, next: no_approver }
      - all:
          - { field: amount, op: gt, value: 10000 }
          - { field: second_approver, op: empty }
        next: no_second
    otherwise: book
  - id: book
    kind: action
    name: Book the invoice
    tool: records.add
    input:
      table: bookings
      values:
        supplier: '{{ supplier }}'
        number: '{{ number }}'
        amount: '{{ amount }}'
        costCentre: '{{ cost_centre }}'
      unique: [supplier, number]
    approval:
      title: 'Book {{ number }} from {{ supplier }} over {{ input.values.amount | money }}?'
      # These two read `input`, so they follow an approver's edit of the amount.
      approvers:
        - '{{ approver }}'
        - '{% if input.values.amount > 10000 %}{{ second_approver | default: "" }}{% endif %}'
      count: '{% if input.values.amount > 10000 %}2{% else %}1{% endif %}'
      editable: [values.amount]
      show: [invoice]
    fills: { is_new: '{{ result.created }}', booked: '{{ result.values.amount }}' }
    next: done
  - id: done
    kind: output
    name: Booked
    value: '{{ number }} {% if is_new %}is{% else %}was already{% endif %} booked, over {{ booked | money }}'
  - id: no_approver
    kind: output
    name: No approver
    value: 'The table cost-centres names no approver for {{ cost_centre }}.'
    fail: true
  - id: no_second
    kind: output
    name: No second approver
    value: 'Above 10,000 euros, the table cost-centres has to name a second_approver for {{ cost_centre }}.'
    fail: true
