import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { GivenFile, noSuchFile } from '../files/given-file.ts';
import { runTask } from '../files/reading/read.ts';
import { isRefused } from '../files/reading/reading.ts';
import { defineBuiltin } from '../tool.ts';

const invoiceShape =
  '{ number, type, issueDate, dueDate, currency, seller: { name, vatId, iban }, buyer: { name, vatId }, orderNumber, net, tax, gross, due, ' +
  'directDebit, paymentReference, taxes: [{ rate, net, tax }], lines: [{ name, quantity, unit, price, net, taxRate }], problems }';

export const invoiceTools = [
  defineBuiltin({
    name: 'invoices.read',
    description: phrase(
      `Gives the data of an electronic invoice (XRechnung, ZUGFeRD, Factur-X, Peppol): \`${invoiceShape}\`. The amounts of a credit note are negative. \`problems\` lists what a person should check.`,
      `Liefert die Daten einer E-Rechnung (XRechnung, ZUGFeRD, Factur-X, Peppol): \`${invoiceShape}\`. Die Beträge einer Gutschrift sind negativ. \`problems\` nennt, was eine Person prüfen sollte.`,
    ),
    readOnly: true,
    external: true,
    timeoutSeconds: 120,
    input: z.strictObject({
      file: GivenFile.apply(withHint, phrase('A file, or its id.', 'Eine Datei oder ihre ID.')),
      optional: z
        .boolean()
        .optional()
        .apply(
          withHint,
          phrase(
            'Gives `null` for a file that is no electronic invoice, instead of failing. A damaged one still fails.',
            'Liefert `null` für eine Datei, die keine E-Rechnung ist, statt fehlzuschlagen. Eine beschädigte schlägt dennoch fehl.',
          ),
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
