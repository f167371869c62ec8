# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/integration.json
# Points at the practice ERP of `npm run practice-erp`. For a real one, change baseUrl and add `auth`.
key: erp
name: Our ERP
baseUrl: http://127.0.0.1:4790
hosting: eu
tools:
  find_supplier:
    method: GET
    path: /suppliers
    readOnly: true
    description: Searches suppliers by name.
    input:
      type: object
      required: [name]
      properties: { name: { type: string }, country: { type: string } }
  find_invoice:
    method: GET
    path: /invoices
    readOnly: true
    description: Finds the invoices of a supplier by number.
  create_invoice:
    method: POST
    path: /invoices
    description: Books an invoice.
    input:
      type: object
      required: [supplier, number, amount]
      additionalProperties: false
      properties:
        supplier: { type: string }
        number: { type: string }
        amount: { type: number }
        costCentre: { type: string }
    lookup:
      tool: find_invoice
      input: { supplier: '{{ input.supplier }}', number: '{{ input.number }}' }
      found: '{{ result.items | first }}'
