# yaml-language-server: $schema=http://127.0.0.1:4780/api/v1/schemas/integration.json
# Points at the practice ERP of `npm run practice-erp`. For a real one, change baseUrl and add `auth`.
key: erp
name: Our ERP
baseUrl: http://127.0.0.1:4790
hosting: eu
tools:
  find_supplier:
    title: Find supplier
    method: GET
    path: /suppliers
    readOnly: true
    description: Searches suppliers by name.
    input:
      type: object
      required: [name]
      properties: { name: { type: string }, country: { type: string } }
  get_cost_centre:
    title: Look up cost centre
    method: GET
    path: /cost-centres/{id}
    readOnly: true
    description: Gives a cost centre with the email of its owner.
    input:
      type: object
      required: [id]
      properties: { id: { type: string } }
  find_invoice:
    title: Find invoice
    method: GET
    path: /invoices
    readOnly: true
    description: Finds the invoices of a supplier by number.
  create_invoice:
    title: Book invoice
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
  find_overdue:
    title: List overdue customers
    method: GET
    path: /overdue
    readOnly: true
    description: Lists the customers who are overdue and have had no reminder, each with the amount that is due.
  find_reminder:
    title: Find reminder
    method: GET
    path: /reminders
    readOnly: true
    description: Finds the reminders of a customer by level.
  send_reminder:
    title: Send reminder
    method: POST
    path: /reminders
    description: Sends a customer a reminder of this dunning level.
    input:
      type: object
      required: [customer, level, due]
      additionalProperties: false
      properties:
        customer: { type: string }
        level: { type: integer, minimum: 1 }
        due: { type: number }
    lookup:
      tool: find_reminder
      input: { customer: '{{ input.customer }}', level: '{{ input.level }}' }
      found: '{{ result.items | first }}'
  create_account:
    title: Create account
    method: POST
    path: /accounts
    description: Creates the account of a new colleague.
    idempotencyHeader: Idempotency-Key
    input:
      type: object
      required: [name]
      properties: { name: { type: string } }
  close_account:
    title: Close account
    method: DELETE
    path: /accounts/{id}
    description: Closes an account.
    idempotencyHeader: Idempotency-Key
    input:
      type: object
      required: [id]
      properties: { id: { type: string } }
  order_laptop:
    title: Order laptop
    method: POST
    path: /laptops
    description: Orders a laptop.
    idempotencyHeader: Idempotency-Key
    input:
      type: object
      required: [name, model, due]
      properties: { name: { type: string }, model: { type: string }, due: { type: string } }
  cancel_laptop:
    title: Cancel laptop
    method: DELETE
    path: /laptops/{id}
    description: Cancels the order of a laptop.
    idempotencyHeader: Idempotency-Key
    input:
      type: object
      required: [id]
      properties: { id: { type: string } }
  book_training:
    title: Book training
    method: POST
    path: /trainings
    description: Books a seat in a course.
    idempotencyHeader: Idempotency-Key
    input:
      type: object
      required: [name, course]
      properties: { name: { type: string }, course: { type: string } }
  cancel_training:
    title: Cancel training
    method: DELETE
    path: /trainings/{id}
    description: Gives a seat in a course back.
    idempotencyHeader: Idempotency-Key
    input:
      type: object
      required: [id]
      properties: { id: { type: string } }
  register_employee:
    title: Register employee
    method: POST
    path: /employees
    description: Registers an employee. It refuses a name that is registered already.
    idempotencyHeader: Idempotency-Key
    input:
      type: object
      required: [name, firstDay, account]
      properties: { name: { type: string }, firstDay: { type: string }, account: { type: string } }
  open_ticket:
    title: Open ticket
    method: POST
    path: /tickets
    description: Opens a ticket for IT.
    idempotencyHeader: Idempotency-Key
    input:
      type: object
      required: [subject, text]
      properties: { subject: { type: string }, text: { type: string } }
