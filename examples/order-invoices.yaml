# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/workflow.json
# Needs no model, but the connections outlook and onedrive (see docs/services/microsoft.md), and a PostgreSQL
# database with the tables of files/purchasing.sql. Put in your own mailbox and site, and then:
#   PURCHASING_URL=postgres://… stellwerk apply examples/order-invoices.yaml
key: order-invoices
name: Invoices for orders
description: Matches each electronic invoice in a shared mailbox with its order, books it once you approve, and files it in SharePoint.
title: '{{ event.subject }}'
trigger:
  type: integration
  event: outlook.new_mail
  input: { mailbox: invoices@example.com }
steps:
  - id: check
    kind: condition
    name: Is something attached?
    rules:
      - { field: event.attachments, op: not_empty, next: book }
  - id: book
    kind: call
    name: Book each invoice
    workflow: book-order-invoice
    each: '{{ event.attachments }}'
    input: { invoice: '{{ item }}' }
    into: outcomes
    next: mark
  - id: mark
    kind: action
    name: Show the outcome as a category
    tool: outlook.label
    input:
      mailbox: invoices@example.com
      id: '{{ event.id }}'
      add: '{{ outcomes | map: "output" }}'
    approval: false
---
key: book-order-invoice
name: Book an invoice for an order
title: 'Invoice {{ number }} from {{ supplier }}'
trigger:
  type: form
  fields:
    invoice: { type: file, label: Invoice }
steps:
  - id: read
    kind: action
    name: Read the invoice
    tool: invoices.read
    input: { file: '{{ invoice }}', optional: true }
    fills:
      type: '{{ result.type }}'
      supplier: '{{ result.seller.name }}'
      vat_id: '{{ result.seller.vatId }}'
      iban: '{{ result.seller.iban }}'
      number: '{{ result.number }}'
      order: '{{ result.orderNumber }}'
      currency: '{{ result.currency }}'
      net: '{{ result.net }}'
      gross: '{{ result.gross }}'
      problems: '{{ result.problems }}'
    next: is_invoice
  - id: is_invoice
    kind: condition
    name: Is it an electronic invoice?
    rules:
      - { field: type, op: empty, next: by_hand }
      - { field: type, op: eq, value: invoice, next: match }
    otherwise: by_hand
  - id: match
    kind: action
    name: Match it with its order
    tool: purchasing.match
    input:
      order: '{{ order | default: "" }}'
      vat_id: '{{ vat_id | default: "" }}'
      iban: '{{ iban | default: "" }}'
      number: '{{ number }}'
      currency: '{{ currency }}'
      net: '{{ net }}'
    fills: { verdict: '{{ result.rows[0].verdict }}', open_amount: '{{ result.rows[0].open_amount }}' }
    next: fits
  - id: fits
    kind: condition
    name: Does it fit?
    rules:
      - { field: verdict, op: eq, value: Fits, next: book }
    otherwise: no_match
  - id: book
    kind: action
    name: Book it
    tool: purchasing.book
    input: { order: '{{ order }}', number: '{{ number }}', net: '{{ net }}', gross: '{{ gross }}' }
    approval:
      title: 'Book {{ number }} from {{ supplier }} on {{ order }}?'
      show: [invoice, open_amount, problems]
      onReject: rejected
    fills: { booking: '{{ result.rows[0].id }}' }
    next: is_new
  # Two copies can wait for approval at the same time.
  - id: is_new
    kind: condition
    name: Was it still open?
    rules:
      - { field: booking, op: not_empty, next: file }
    otherwise: second_copy
  - id: file
    kind: action
    name: File it in SharePoint
    tool: onedrive.upload
    input:
      site: https://example.sharepoint.com/sites/finance
      folder: Invoices
      name: '{{ booking }} {{ number }}.{{ invoice.name | split: "." | last }}'
      file: '{{ invoice }}'
    approval: false
    next: booked
  - { id: booked, kind: output, name: Booked, value: Booked }
  - { id: rejected, kind: output, name: Rejected, value: Rejected }
  - { id: second_copy, kind: output, name: Second copy, value: Second copy }
  - { id: no_match, kind: output, name: No match, value: '{{ verdict }}' }
  - { id: by_hand, kind: output, name: Left to a person, value: Check by hand }
---
# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/integration.json
key: purchasing
name: Purchasing
database: { url: '${PURCHASING_URL}' }
tools:
  match:
    title: Match invoice with order
    description: Says whether an invoice fits its order, and how much of the order is open.
    readOnly: true
    sql: |
      select orders.net - orders.invoiced as open_amount,
        case
          when orders.number is null then 'No such order'
          when bookings.id is not null then 'Second copy'
          when orders.iban <> :iban then 'Other bank account'
          when orders.currency <> :currency or orders.net - orders.invoiced < :net then 'Amount differs'
          else 'Fits'
        end as verdict
      from (select) as invoice
      left join orders on orders.number = :order and orders.supplier_vat_id = :vat_id
      left join bookings on bookings.order_number = orders.number and bookings.number = :number
  book:
    title: Book invoice
    description: Books an invoice, and takes its amount off the order.
    sql: |
      with booking as (
        insert into bookings (order_number, number, net, gross) values (:order, :number, :net, :gross)
        on conflict do nothing returning *
      )
      update orders set invoiced = invoiced + booking.net
      from booking where orders.number = booking.order_number
      returning booking.id
