# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs no model. Calls invoice-register.yaml for each invoice of a list:
#   stellwerk run invoice-batch --input @examples/files/invoices.json
key: invoice-batch
name: Invoice batch
description: Registers a list of invoices. One that is wrong, or waits for approval, holds up no other.
title: '{{ invoices | size }} invoices'
access: workspace
trigger:
  type: form
  fields:
    invoices: { type: json, label: 'Invoices, each with supplier, number and amount' }
steps:
  - id: register
    kind: call
    name: Register each
    workflow: invoice-register
    each: '{{ invoices }}'
    input: '{{ item }}'
    into: results
    # Without this, an invoice that fails would fail the run, once the others have ended.
    onFailure: continue
    next: done
  - id: done
    kind: output
    name: Report
    value: |-
      {% for entry in results %}{{ forloop.index }}. {{ entry.output | default: entry.error.message }}
      {% endfor %}
