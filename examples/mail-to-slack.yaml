# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs no model, but a connection to a mailbox and one to Slack: see docs/services/mail.md and slack.md.
key: mail-to-slack
name: Announce and confirm invoices
description: Tells the team about each invoice that comes by mail, and confirms its receipt once you approve.
title: '{{ event.subject }}'
trigger:
  type: integration
  event: mail.new_mail
  input: { subject: Invoice }
steps:
  - id: sort
    kind: condition
    name: Is there anything to confirm?
    rules:
      # Answering an absence note could start an endless exchange.
      - { field: event.automatic, op: eq, value: true, next: ignored }
      - { field: event.attachments, op: empty, next: ignored }
    otherwise: announce
  - id: announce
    kind: action
    name: Tell the team
    tool: slack.post
    input:
      channel: '#invoices'
      text: "{{ event.from }} sent {{ event.attachments | map: 'name' | join: ', ' }}: {{ event.subject }}"
    approval: false
    next: confirm
  - id: confirm
    kind: action
    name: Confirm the receipt
    # The sender chooses where this goes, so it waits for approval.
    tool: mail.reply
    input:
      id: '{{ event.id }}'
      to: '{{ event.replyTo }}'
      text: Thank you. We have received your invoice.
    next: done
  - { id: done, kind: output, name: Confirmed, value: 'Confirmed to {{ event.replyTo }}' }
  - { id: ignored, kind: output, name: Ignored, value: No invoice was attached }
