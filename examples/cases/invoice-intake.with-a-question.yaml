# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: invoice-intake
run: run_1rqrxuodmwcd91f7f4941095a2
number: 1
trigger:
  fields:
    invoice:
      id: 6b2f9b8c6035deb15db83a5b
      name: invoice.pdf
      type: application/pdf
      size: 2541
  noValue:
    note: It was left blank in the form.
files:
  - id: 6b2f9b8c6035deb15db83a5b
    name: invoice.pdf
    type: application/pdf
    size: 2541
    reading:
      type: content
      text: |-
        <external-data-6a856f7820e73fce>
        File name: invoice.pdf

        Example Office Supplies GmbH
        Beispielstraße 12 · 12345 Musterstadt · billing@example.com
        Example Trading GmbH
        Accounts Payable
        Musterweg 3
        54321 Beispielstadt
        Invoice number RE-2027-0042
        Invoice date 15 March 2027
        Delivery date 12 March 2027
        Customer number K-1007
        Invoice RE-2027-0042
        Thank you for your order. We invoice the following goods:
        Item Quantity Unit price Amount
        Office chair, ergonomic 2 349,00 € 698,00 €
        Toner cartridge, black 4 89,89 € 359,56 €
        Copy paper A4, box of 5 reams 6 23,81 € 142,86 €
        Net amount 1.200,42 €
        VAT 19 % 228,08 €
        Total due 1.428,50 €
        Please pay by 14 April 2027 without deduction, quoting the invoice number.
        Example Office Supplies GmbH · VAT ID DE000000000
        Example Bank · IBAN DE00 0000 0000 0000 0000 00
        </external-data-6a856f7820e73fce>
steps:
  - step: read
    at: 2026-12-26T10:48:44.691Z
    turns:
      - asked: 2028619ae6356a364eef23e45b9e5e67
        calls:
          - id: call_1
            name: erp__find_supplier
            arguments:
              name: Example Office Supplies
      - asked: 3b1f7788239660e4964bfe15ac57992a
        calls:
          - id: call_2
            name: ask_user
            arguments:
              question: Which cost centre is this invoice for?
      - asked: 9a503593c17702083824a7e5d1945bc8
        calls:
          - id: call_3
            name: finish
            arguments:
              fields:
                supplier: Example Office Supplies GmbH
                number: RE-2027-0042
                amount: 1428.5
                cost_centre: "4100"
    answers:
      - function: ask_user
        arguments:
          question: Which cost centre is this invoice for?
        content: "4100"
    calls:
      - tool: erp.find_supplier
        input:
          name: Example Office Supplies
          country: DE
        result:
          items:
            - id: S-100
              name: Example Office Supplies GmbH
              country: DE
        origins:
          - erp.find_supplier
  - step: check
    at: 2026-12-26T10:48:48.530Z
  - step: book
    at: 2026-12-26T10:48:48.579Z
    calls:
      - tool: erp.create_invoice
        write: true
        input:
          supplier: Example Office Supplies GmbH
          number: RE-2027-0042
          amount: 1428.5
          costCentre: "4100"
        approval:
          decision:
            status: approved
            by: admin@localhost
            comment: ""
            edits: {}
        result:
          id: B-1
          supplier: Example Office Supplies GmbH
          number: RE-2027-0042
          amount: 1428.5
          costCentre: "4100"
        origins:
          - erp.create_invoice
  - step: done
    at: 2026-12-26T10:48:49.025Z
end:
  at: 2026-12-26T10:48:49.094Z
  status: completed
  output: Booked as B-1
  fields:
    amount: 1428.5
    booking: B-1
    cost_centre: "4100"
    number: RE-2027-0042
    supplier: Example Office Supplies GmbH
