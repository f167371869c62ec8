# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs no model and no account. Tables stand in for the shop, the academy and the staff list.
# Run it again with the same name, and the second laptop and seat are taken back.
key: table-onboarding
name: Onboarding with tables
description: Asks the manager what a new colleague needs, orders it, and takes everything back if that cannot be finished.
title: 'Onboarding of {{ name }}'
access: workspace
undoOn: [failed, rejected, cancelled]
trigger:
  type: form
  fields:
    name: { type: text, label: Full name }
    first_day: { type: date, label: First day }
    manager:
      { type: email, label: Manager, description: 'A member. Without one, you are asked.', required: false }
steps:
  - id: equipment
    kind: ask
    name: Ask the manager
    to: ['{{ manager | default: run.owner }}']
    title: 'Equipment and training for {{ name }}'
    show: [name, first_day]
    fields:
      model: { type: choice, label: Laptop, options: [small, large] }
      course: { type: choice, label: First training, options: [safety, sales] }
    timeoutSeconds: 604800
    next: prepare
  - { id: prepare, kind: parallel, name: Prepare the first day, branches: [laptop, training], next: register }
  - id: laptop
    kind: action
    name: Order the laptop
    tool: records.add
    input: { table: laptops, values: { name: '{{ name }}', model: '{{ model }}', due: '{{ first_day }}' } }
    approval: { title: 'A laptop for {{ name }}' }
    undo: { tool: records.delete, input: { table: laptops, id: '{{ result.id }}' }, approval: false }
  - id: training
    kind: action
    name: Book the training
    tool: records.add
    input: { table: trainings, values: { name: '{{ name }}', course: '{{ course }}' } }
    approval: false
    undo: { tool: records.delete, input: { table: trainings, id: '{{ result.id }}' } }
  - id: register
    kind: action
    name: Register the employee
    tool: records.add
    input: { table: employees, values: { name: '{{ name }}', first_day: '{{ first_day }}' }, unique: [name] }
    approval: false
    fills: { is_new: '{{ result.created }}' }
    next: check
  - id: check
    kind: condition
    name: Is the name new?
    rules:
      - { field: is_new, op: eq, value: true, next: done }
    otherwise: duplicate
  - { id: done, kind: output, name: Ready, value: 'All is ready for {{ name }} on {{ first_day | date }}.' }
  - { id: duplicate, kind: output, name: Give up, value: '{{ name }} is already registered.', fail: true }
