# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs a model. Tables stand in for the directory, the shop and the mail server: put your own tools there.
key: onboarding-supervisor
name: Onboarding by a supervisor
description: Prepares the first day of a new colleague.
title: 'Onboarding of {{ name }}'
access: workspace
trigger:
  type: form
  fields:
    name: { type: text, label: Full name }
    private_email: { type: email, label: Private email }
    first_day: { type: date, label: First day }
    role: { type: text, label: Role and needs }
steps:
  - id: prepare
    kind: supervisor
    name: Prepare the first day
    goal: >-
      Create an account, order the hardware that the role needs, and then send a welcome mail that names the
      login and the first day. Leave out the hardware if the person brings their own.
    task: '{{ name }} starts on {{ first_day }}. Role and needs: {{ role }}'
    workflows:
      - { workflow: create-account, fixed: { name: '{{ name }}' }, maxCalls: 2, respondWith: add }
      - { workflow: order-hardware, fixed: { name: '{{ name }}', due: '{{ first_day }}' }, maxCalls: 2 }
      - { workflow: welcome-mail, fixed: { to: '{{ private_email }}' }, maxCalls: 1 }
    maxIterations: 7
    into: preparation
    next: check
  - id: check
    kind: condition
    name: Did it come to an end?
    rules:
      - { field: preparation.stopped, op: not_empty, next: unfinished }
    otherwise: done
  - { id: done, kind: output, name: Report, value: '{{ preparation.response }}' }
  - {
      id: unfinished,
      kind: output,
      name: Give up,
      value: 'The onboarding of {{ name }} is unfinished.',
      fail: true,
    }
---
key: create-account
name: Create an account
description: Creates an account. If `is_new` is false, the login was taken and another is needed.
access: workspace
trigger:
  type: form
  fields:
    name: { type: text, label: Full name }
    login: { type: text, label: Login, description: 'Lower case, as first.last.' }
steps:
  - id: add
    kind: action
    name: Note it in accounts
    tool: records.add
    input:
      table: accounts
      values: { name: '{{ name }}', login: '{{ login }}' }
      unique: [login]
    approval: false
    fills: { is_new: '{{ result.created }}', account: '{{ result.values.login }}' }
---
key: order-hardware
name: Order hardware
description: Orders a computer. A person approves each order.
access: workspace
trigger:
  type: form
  fields:
    name: { type: text, label: Full name }
    due: { type: date, label: First day }
    device: { type: choice, label: Device, options: [laptop, workstation, tablet] }
steps:
  - id: add
    kind: action
    name: Note it in hardware-orders
    tool: records.add
    input:
      table: hardware-orders
      values: { for: '{{ name }}', due: '{{ due }}', device: '{{ device }}' }
    approval: true
    fills: { entry: '{{ result.id }}' }
    next: done
  - { id: done, kind: output, name: Report, value: 'Ordered a {{ device }} as {{ entry }}' }
---
key: welcome-mail
name: Welcome mail
description: Sends the welcome mail. A person reads it first.
access: workspace
trigger:
  type: form
  fields:
    to: { type: email, label: Recipient }
    text: { type: text, label: Message }
steps:
  - id: add
    kind: action
    name: Note it in outbox
    tool: records.add
    input:
      table: outbox
      values: { to: '{{ to }}', subject: Welcome, text: '{{ text }}' }
    approval: true
    fills: { entry: '{{ result.id }}' }
    next: done
  - { id: done, kind: output, name: Report, value: 'The mail is in the outbox as {{ entry }}' }
