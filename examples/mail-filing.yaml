# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs no model, but the connections gmail, drive and calendar: see docs/services/google.md.
key: mail-filing
name: Mail filing
description: Saves the attachments of new mail in Drive, sets a reminder, and confirms receipt once you approve.
title: '{{ event.subject }}'
timezone: Europe/Berlin
trigger:
  type: integration
  event: gmail.new_mail
  input: { label: INBOX }
steps:
  - id: check
    kind: condition
    name: Is something attached?
    rules:
      - { field: event.attachments, op: not_empty, next: save }
  - id: save
    kind: call
    name: Save each attachment
    workflow: save-in-drive
    each: '{{ event.attachments }}'
    input: { file: '{{ item }}' }
    next: remind
  - id: remind
    kind: action
    name: Set a reminder
    tool: calendar.create_event
    input:
      title: 'Check: {{ event.subject }}'
      start: '{{ event.date | date: "%Y-%m-%d" }}'
      description: 'From {{ event.from }}'
    approval: false
    next: confirm
  # The sender chooses replyTo, so publishing insists on the approval.
  - id: confirm
    kind: action
    name: Confirm receipt
    tool: gmail.reply
    input:
      id: '{{ event.id }}'
      to: '{{ event.replyTo }}'
      text: 'We have received {{ event.attachments | map: "name" | join: ", " }}.'
    next: archive
  - id: archive
    kind: action
    name: Archive the mail
    tool: gmail.label
    input: { id: '{{ event.id }}', remove: [INBOX, UNREAD] }
    approval: false
---
key: save-in-drive
name: Save in Drive
trigger:
  type: form
  fields:
    file: { type: file, label: File }
steps:
  - id: upload
    kind: action
    name: Upload the file
    tool: drive.upload
    # Add `folder` with the link of a folder. By default the file goes to My Drive.
    input: { file: '{{ file }}' }
    approval: false
