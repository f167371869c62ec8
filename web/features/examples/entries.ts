import type { JsonObject } from '../../../schemas/json.ts';
import type { Column } from '../../../schemas/records/tables.ts';
import { t } from '../../ui/language.ts';

export const purposes = {
  invoices: t('Invoices', 'Rechnungen'),
  dunning: t('Dunning', 'Mahnwesen'),
  onboarding: t('Onboarding', 'Neue Mitarbeitende'),
  mail: t('Mail', 'E-Mail'),
  requests: t('Forms and webhooks', 'Formulare und Webhooks'),
  reports: t('Reports', 'Berichte'),
};

/** What the gallery knows of an example beyond its definition, which has the title and the description. */
export interface Entry {
  purpose: keyof typeof purposes;
  /** In place of a description that is meant for others, such as a form's visitors. */
  sentence?: string;
  /** Fills its form for a first run. */
  sample?: JsonObject;
  /** A file of examples/files for its field `invoice`. */
  sampleInvoice?: string;
}

const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

const supplier = t('Example Office Supplies Ltd', 'Beispiel Bürobedarf GmbH');
const customer = t('Sample Trading Ltd', 'Muster Handels AG');
const invoice = { supplier, number: 'RE-1001', amount: t('1,428.50', '1.428,50') };
const booking = { ...invoice, cost_centre: '4100' };
const colleague = { name: t('New Colleague', 'Neue Kollegin'), first_day: inDays(30) };

/** The one that the guide offers: it needs nothing, and asks for one approval. */
export const firstExample = 'invoice-register';

/** By the key of each file's first workflow, in the order of the gallery. */
export const entries: Record<string, Entry> = {
  'invoice-register': { purpose: 'invoices', sample: invoice },
  'table-invoice-approval': { purpose: 'invoices', sample: booking },
  'invoice-booking': { purpose: 'invoices', sample: { ...booking, number: 'RE-1002' } },
  'invoice-batch': {
    purpose: 'invoices',
    sample: {
      invoices: [
        { supplier, number: 'RE-1003', amount: 84.2 },
        { supplier, number: 'RE-1004', amount: 2380 },
      ],
    },
  },
  'invoice-inbox': { purpose: 'invoices', sampleInvoice: 'xrechnung.xml' },
  'invoice-approval': { purpose: 'invoices', sample: booking },
  'invoice-intake': { purpose: 'invoices', sampleInvoice: 'invoice-scan.pdf' },
  'order-invoices': { purpose: 'invoices' },
  'table-dunning': { purpose: 'dunning', sample: {} },
  'payment-reminder': {
    purpose: 'dunning',
    sample: {
      customer,
      address: t('1 Sample Street\nDublin 4', 'Musterstraße 1\n10115 Berlin'),
      email: 'customer@example.com',
      invoices: [{ number: 'AR-2001', due: inDays(-20), amount: 595 }],
    },
  },
  dunning: { purpose: 'dunning', sample: {} },
  'payment-webhook': { purpose: 'dunning' },
  'table-onboarding': { purpose: 'onboarding', sample: colleague },
  'onboarding-supervisor': {
    purpose: 'onboarding',
    sample: {
      ...colleague,
      private_email: 'colleague@example.com',
      role: t('Field sales, travels a lot', 'Außendienst, viel unterwegs'),
    },
  },
  onboarding: { purpose: 'onboarding', sample: colleague },
  'mail-to-slack': { purpose: 'mail' },
  'mail-filing': { purpose: 'mail' },
  'repair-request': {
    purpose: 'requests',
    sentence: t(
      'A public form on which anyone can report a fault. Each report is kept in a table.',
      'Ein öffentliches Formular, über das alle einen Schaden melden können. Jede Meldung landet in einer Tabelle.',
    ),
  },
  'ticket-routing': {
    purpose: 'requests',
    sample: {
      sender: 'colleague@example.com',
      request: t(
        'My laptop does not start, and I need a copy of my last payslip.',
        'Mein Laptop startet nicht, und ich brauche eine Kopie meiner letzten Gehaltsabrechnung.',
      ),
    },
  },
  'order-webhook': { purpose: 'requests' },
  'scheduled-report': { purpose: 'reports', sample: {} },
};

interface SampleTable {
  columns: Record<string, Column['type']>;
  unique: string[];
  rows: JsonObject[];
}

/** The tables that an example reads before it has written them. `email` is that of the member who sets it up. */
export const sampleTables = (email: string): Record<string, SampleTable> => ({
  'cost-centres': {
    columns: { number: 'text', name: 'text', approver: 'text', second_approver: 'text' },
    unique: ['number'],
    rows: [
      { number: '4100', name: t('Purchasing', 'Einkauf'), approver: email },
      { number: '4200', name: 'Marketing', approver: email },
    ],
  },
  'open-items': {
    columns: {
      invoice: 'text',
      customer: 'text',
      email: 'text',
      amount: 'number',
      due: 'date',
      level: 'number',
      paid_on: 'date',
    },
    unique: ['invoice'],
    rows: [
      { invoice: 'AR-2001', customer, amount: 595, due: inDays(-20) },
      {
        invoice: 'AR-2002',
        customer: t('Example Works Ltd', 'Beispielwerke KG'),
        amount: 1190,
        due: inDays(-5),
      },
      { invoice: 'AR-2003', customer, amount: 238, due: inDays(10) },
    ].map((row) => ({ ...row, email: 'customer@example.com' })),
  },
});
