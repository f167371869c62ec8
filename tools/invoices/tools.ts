import { z } from 'zod';
import { ToolFault } from '../faults.ts';
import { GivenFile, noSuchFile } from '../files/given-file.ts';
import { runTask } from '../files/reading/read.ts';
import { isRefused } from '../files/reading/reading.ts';
import { defineBuiltin } from '../tool.ts';

export const invoiceTools = [
  defineBuiltin({
    name: 'invoices.read',
    description:
      'Gives the data of an electronic invoice (XRechnung, ZUGFeRD, Factur-X, Peppol): ' +
      '`{ number, type, issueDate, dueDate, currency, seller: { name, vatId, iban }, buyer: { name, vatId }, orderNumber, net, tax, gross, due, ' +
      'directDebit, paymentReference, taxes: [{ rate, net, tax }], lines: [{ name, quantity, unit, price, net, taxRate }], problems }`. ' +
      'The amounts of a credit note are negative. `problems` lists what a person should check.',
    readOnly: true,
    external: true,
    timeoutSeconds: 120,
    input: z.strictObject({
      file: GivenFile.describe('A file, or its id.'),
      optional: z
        .boolean()
        .optional()
        .describe(
          'Gives `null` for a file that is no electronic invoice, instead of failing. A damaged one still fails.',
        ),
    }),
    async run({ file, optional }, { openFile, locale }) {
      const content = await openFile(file);
      if (!content) throw noSuchFile();
      const { name, bytes, encoding } = content;
      const task = optional ? 'readOptionalInvoice' : 'readInvoice';
      const invoice = await runTask(task, { name, size: bytes.length }, bytes, { encoding, locale });
      if (isRefused(invoice)) throw new ToolFault('refused', invoice.reason);
      return { result: invoice, origins: ['invoices.read'] };
    },
  }),
];
