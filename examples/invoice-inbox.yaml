# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Calls a model only for a file that is no electronic invoice:
#   stellwerk run invoice-inbox invoice=examples/files/xrechnung.xml
key: invoice-inbox
name: Invoice inbox
description: Notes an invoice for payment, with its lines and IBAN. An electronic one is read without a model.
title: 'Invoice {{ number }} from {{ supplier }}'
access: workspace
trigger:
  type: form
  fields:
    invoice: { type: file, label: Invoice }
steps:
  - id: read_data
    kind: action
    name: Read an electronic invoice
    tool: invoices.read
    input: { file: '{{ invoice }}', optional: true }
    fills:
      type: '{{ result.type }}'
      supplier: '{{ result.seller.name }}'
      number: '{{ result.number }}'
      due: '{{ result.due }}'
      currency: '{{ result.currency }}'
      iban: '{{ result.seller.iban }}'
      reference: '{{ result.paymentReference }}'
      direct_debit: '{{ result.directDebit }}'
      lines: '{{ result.lines }}'
      problems: '{{ result.problems }}'
    next: which
  # For any other file the result is null, so these fields have no value.
  - id: which
    kind: condition
    name: Was it an electronic invoice?
    rules:
      - { field: type, op: empty, next: unchecked }
    otherwise: check
  - id: unchecked
    kind: set
    name: Tell the approver
    fills: { problems: ['It is no electronic invoice. A model has read it, and its sums were not checked.'] }
    next: read_pages
  - id: read_pages
    kind: agent
    name: Read any other invoice
    instruction: Read the invoice. Copy each value as it stands there, and give every line.
    reads: [invoice]
    fills:
      type:
        type: choice
        label: Type
        options: [invoice, credit_note, self_billed, other]
        description: The buyer writes a self-billed invoice. A reminder, a quote or a pro forma invoice is "other".
      supplier: { type: text, label: Supplier }
      number: { type: text, label: Number }
      due:
        type: number
        label: Amount due
        description: The amount that is still open, with tax. 0 if it is paid.
      currency: { type: text, label: Currency, description: 'Its code, such as EUR.', evidence: false }
      iban: { type: iban, label: IBAN, description: The supplier's account. }
      reference:
        { type: text, label: Reference, description: 'What a transfer is to quote, if the invoice says so.' }
      direct_debit:
        { type: boolean, label: Direct debit, description: Whether the supplier collects the amount. }
      lines:
        type: list
        label: Lines
        items:
          name: { type: text, label: Description }
          quantity: { type: number, label: Quantity, required: false }
          net: { type: number, label: Net, description: The amount of the line without tax. }
    next: check
  - id: check
    kind: condition
    name: Is there something to transfer?
    rules:
      - any:
          - { field: type, op: empty }
          - { field: due, op: empty }
          - { field: number, op: empty }
          - { field: supplier, op: empty }
        next: unreadable
      - any:
          - { field: type, op: in, value: [credit_note, self_billed, other] }
          - { field: due, op: lte, value: 0 }
          - { field: direct_debit, op: eq, value: true }
        next: nothing_to_pay
    otherwise: look_up
  # A second copy may spell the supplier in another way, which "unique" would not catch.
  - id: look_up
    kind: action
    name: Look for the same number
    tool: records.find
    input: { table: payments, where: { number: '{{ number }}' } }
    fills: { earlier: '{{ result.items | map: "values" }}' }
    next: note
  - id: note
    kind: action
    name: Note it for payment
    tool: records.add
    input:
      table: payments
      values:
        supplier: '{{ supplier }}'
        number: '{{ number }}'
        due: '{{ due }}'
        currency: '{{ currency | default: nil }}'
        iban: '{{ iban | default: nil }}'
        reference: '{{ reference | default: number }}'
        lines: '{{ lines | default: nil }}'
      unique: [supplier, number]
    approval:
      title: >-
        Pay {{ number }} from {{ supplier }}?
        {%- if earlier.size > 0 %} This number was noted before.{% endif %}
        {%- if problems.size > 0 %} See its problems.{% endif %}
      show: [invoice, problems, earlier]
    fills: { is_new: '{{ result.created }}' }
    next: done
  - id: done
    kind: output
    name: Noted
    value: '{{ number }} from {{ supplier }} {% if is_new %}is{% else %}was already{% endif %} noted for payment'
  - id: nothing_to_pay
    kind: output
    name: Nothing to transfer
    value: >-
      {{ number }} from {{ supplier }} is not noted for payment:
      {% if type == 'credit_note' or due < 0 %}it is a credit.
      {%- elsif type == 'self_billed' %}it is self-billed.
      {%- elsif type == 'other' %}it is no invoice to be paid.
      {%- elsif due == 0 %}it is paid.
      {%- else %}it is collected by direct debit.{% endif %}
      {%- for problem in problems %} {{ problem }}{% endfor %}
  - id: unreadable
    kind: output
    name: Unreadable
    value: No type, supplier, number or amount found
    fail: true
