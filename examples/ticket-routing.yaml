# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs a model. A supervisor hands each concern of a request to IT, HR or facilities.
key: ticket-routing
name: Ticket routing
description: Routes a colleague's request to the teams that can help.
title: 'Request from {{ sender }}'
access: workspace
trigger:
  type: form
  responsibility: Requests for help at work. No advertising, no private matters.
  fields:
    sender: { type: email, label: Your email }
    request: { type: text, label: What do you need? }
steps:
  - id: route
    kind: supervisor
    name: Choose the teams
    goal: Open one ticket for each concern of the request, then tell the sender which tickets were opened.
    reads: [request]
    workflows:
      - { workflow: it-ticket, fixed: { sender: '{{ sender }}' }, maxCalls: 2 }
      - { workflow: hr-ticket, fixed: { sender: '{{ sender }}' }, maxCalls: 1 }
      - { workflow: facilities-ticket, fixed: { sender: '{{ sender }}' }, maxCalls: 2 }
    maxIterations: 6
    into: routing
    next: done
  - { id: done, kind: output, name: Report, value: '{{ routing.response }}' }
---
key: it-ticket
name: IT ticket
description: For computers, software, accounts and the network.
access: workspace
trigger:
  type: form
  fields:
    sender: { type: email, label: Sender }
    problem: { type: text, label: Problem }
    urgency: { type: choice, label: Urgency, options: [low, normal, high] }
steps:
  - id: add
    kind: action
    name: Note it in it-tickets
    tool: records.add
    input:
      table: it-tickets
      values: { sender: '{{ sender }}', problem: '{{ problem }}', urgency: '{{ urgency }}' }
    approval: false
    fills: { entry: '{{ result.id }}' }
    next: done
  - { id: done, kind: output, name: Report, value: { team: IT, ticket: '{{ entry }}' } }
---
key: hr-ticket
name: HR ticket
description: For pay, leave, contracts and certificates.
access: workspace
trigger:
  type: form
  fields:
    sender: { type: email, label: Sender }
    matter: { type: text, label: Matter }
steps:
  - id: add
    kind: action
    name: Note it in hr-tickets
    tool: records.add
    input:
      table: hr-tickets
      values: { sender: '{{ sender }}', matter: '{{ matter }}' }
    approval: true
    fills: { entry: '{{ result.id }}' }
    next: done
  - { id: done, kind: output, name: Report, value: { team: HR, ticket: '{{ entry }}' } }
---
key: facilities-ticket
name: Facilities ticket
description: For rooms, furniture, heating, keys and parking.
access: workspace
trigger:
  type: form
  fields:
    sender: { type: email, label: Sender }
    problem: { type: text, label: Problem }
    room: { type: text, label: Room, required: false }
steps:
  - id: add
    kind: action
    name: Note it in facilities-tickets
    tool: records.add
    input:
      table: facilities-tickets
      values: { sender: '{{ sender }}', problem: '{{ problem }}', room: '{{ room | default: nil }}' }
    approval: false
    fills: { entry: '{{ result.id }}' }
    next: done
  - { id: done, kind: output, name: Report, value: { team: Facilities, ticket: '{{ entry }}' } }
