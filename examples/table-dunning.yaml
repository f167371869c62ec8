# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs no model and no account, but a table `open-items` with the columns invoice, customer, email, amount and due.
# The table `reminders` stands in for the mailbox: put `mail.send` there to send them.
key: table-dunning
name: Dunning with tables
description: Writes a reminder for each overdue item in a table, and a second one if it is not paid within 14 days.
access: workspace
trigger:
  type: manual
steps:
  - id: find
    kind: action
    name: Find overdue items
    tool: records.find
    input:
      table: open-items
      where:
        { due: { lt: '{{ "now" | date: "%Y-%m-%d" }}' }, paid_on: { empty: true }, level: { empty: true } }
    fills: { overdue: '{{ result.items }}' }
    next: remind
  - id: remind
    kind: call
    name: Remind each
    workflow: table-dunning-item
    each: '{{ overdue }}'
    input:
      row: '{{ item.id }}'
      invoice: '{{ item.values.invoice }}'
      customer: '{{ item.values.customer }}'
      email: '{{ item.values.email }}'
      amount: '{{ item.values.amount }}'
    into: results
    # A reminder that is rejected does not concern the others.
    onFailure: continue
    next: done
  - id: done
    kind: output
    name: Report
    value: |-
      Overdue items: {{ overdue | size }}
      {% for entry in results %}{{ entry.output | default: entry.error.message | default: entry.status }}
      {% endfor %}
---
key: table-dunning-item
name: Dunning for one item
description: Writes one reminder, and waits up to 14 days for the payment.
title: 'Dunning for {{ customer }}'
access: workspace
trigger:
  type: form
  fields:
    row: { type: text, label: Row }
    invoice: { type: text, label: Invoice number }
    customer: { type: text, label: Customer }
    email: { type: email, label: Email }
    amount: { type: number, label: Amount due }
steps:
  - id: remind
    kind: action
    name: Write the reminder
    tool: records.add
    input:
      table: reminders
      values:
        invoice: '{{ invoice }}'
        level: 1
        email: '{{ email }}'
        text: 'We have not yet received {{ amount | money }} for invoice {{ invoice }}. Please pay within 14 days.'
      unique: [invoice, level]
    approval: { title: 'Remind {{ customer }} of {{ amount | money }}?' }
    next: note_level
  - id: note_level
    kind: action
    name: Note the first level
    tool: records.update
    input: { table: open-items, id: '{{ row }}', values: { level: 1 } }
    approval: false
    next: wait
  - id: wait
    kind: wait
    name: Wait for the payment
    event: payment
    key: '{{ invoice }}'
    seconds: 1209600 # 14 days
    onTimeout: look_again
    next: note_payment
  - id: note_payment
    kind: action
    name: Note the payment
    tool: records.update
    input: { table: open-items, id: '{{ row }}', values: { paid_on: '{{ "now" | date: "%Y-%m-%d" }}' } }
    approval: false
    next: paid
  # Someone may have entered the payment in the table, without sending the event.
  - id: look_again
    kind: action
    name: Look at the item again
    tool: records.find
    input: { table: open-items, where: { invoice: '{{ invoice }}', paid_on: { empty: true } } }
    fills: { still_open: '{{ result.items }}' }
    next: check
  - id: check
    kind: condition
    name: Was it still open?
    rules:
      - { field: still_open, op: empty, next: paid }
    otherwise: remind_again
  - id: remind_again
    kind: action
    name: Write the second reminder
    tool: records.add
    input:
      table: reminders
      values:
        invoice: '{{ invoice }}'
        level: 2
        email: '{{ email }}'
        text: 'Despite our reminder, {{ amount | money }} for invoice {{ invoice }} is still open. Please pay at once.'
      unique: [invoice, level]
    approval: { title: 'Remind {{ customer }} a second time?' }
    next: note_second
  - id: note_second
    kind: action
    name: Note the second level
    tool: records.update
    input: { table: open-items, id: '{{ row }}', values: { level: 2 } }
    approval: false
    next: unpaid
  - { id: paid, kind: output, name: Paid, value: '{{ customer }} has paid {{ invoice }}' }
  - id: unpaid
    kind: output
    name: Not paid
    value: '{{ customer }} has not paid, and got the second reminder'
