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
  /** Shown on its page, where nobody sees the comments of its file. */
  advice?: string;
  /** The advice is about colleagues, who may have to be invited. */
  involvesOthers?: boolean;
  /** The key of an example that does the same without an outside system. */
  withTables?: string;
}

const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

const supplier = t('Example Office Supplies Ltd', 'Beispiel Bürobedarf GmbH');
const customer = t('Sample Trading Ltd', 'Muster Handels AG');
const invoice = { supplier, number: 'RE-1001', amount: t('1,428.50', '1.428,50') };
const booking = { ...invoice, cost_centre: '4100' };
const colleague = { name: t('New Colleague', 'Neue Kollegin'), first_day: inDays(30) };
const onboarding: Entry = {
  purpose: 'onboarding',
  sample: colleague,
  involvesOthers: true,
  advice: t(
    'The manager must have joined this workspace. They choose the equipment, and you approve a large laptop. Reject it to see how all that was done is taken back.',
    'Die Führungskraft muss diesem Arbeitsbereich beigetreten sein. Sie wählt die Ausstattung, einen großen Laptop geben Sie frei. Lehnen Sie ihn ab, um zu sehen, wie alles Erledigte zurückgenommen wird.',
  ),
};

/** The one that the guide offers: it needs nothing, and asks for one approval. */
export const firstExample = 'invoice-register';

/** By the key of each file's first workflow, in the order of the gallery. */
export const entries: Record<string, Entry> = {
  'invoice-register': { purpose: 'invoices', sample: invoice },
  'table-invoice-approval': {
    purpose: 'invoices',
    sample: booking,
    involvesOthers: true,
    advice: t(
      'This is not yet a four-eyes check: you may approve your own invoice, so that you can try it alone. For four eyes, invite a colleague and enter their email as approver in the table cost-centres. Then press "Edit", choose the step "Book the invoice", open "Who approves, and when", add "Whoever started the run" under "Never decided by", and publish.',
      'Das ist noch kein Vier-Augen-Prinzip: Sie dürfen Ihre eigene Rechnung freigeben, damit Sie es allein ausprobieren können. Für vier Augen laden Sie eine zweite Person ein und tragen ihre E-Mail-Adresse in der Tabelle cost-centres unter approver ein. Wählen Sie dann „Bearbeiten“ und den Schritt „Rechnung buchen“, öffnen Sie „Wer freigibt, und wann“, ergänzen Sie unter „Nie entschieden von“ die Angabe „Wer den Lauf gestartet hat“ und veröffentlichen Sie.',
    ),
  },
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
  'invoice-approval': {
    purpose: 'invoices',
    sample: booking,
    withTables: 'table-invoice-approval',
    involvesOthers: true,
    advice: t(
      'You cannot finish this alone, since nobody approves their own invoice. It asks the cost centre\'s owner from the ERP (for 4100 in the practice ERP: purchasing@example.com), above 10,000 euros finance@example.com too, and after three days management@example.com. Invite them, or name your own colleagues in the step "Book the invoice".',
      'Allein kommen Sie hier nicht ans Ziel, denn niemand gibt die eigene Rechnung frei. Gefragt wird, wer laut ERP die Kostenstelle verantwortet (für 4100 im Übungs-ERP: purchasing@example.com), über 10.000 Euro auch finance@example.com und nach drei Tagen management@example.com. Laden Sie diese ein, oder nennen Sie im Schritt „Rechnung buchen“ Ihre eigenen Leute.',
    ),
  },
  'invoice-intake': { purpose: 'invoices', sampleInvoice: 'invoice-scan.pdf' },
  'order-invoices': {
    purpose: 'invoices',
    advice: t(
      'Before you end its pause, put your own mailbox into its trigger, and your SharePoint site into the workflow that it calls. The database needs the tables of examples/files/purchasing.sql.',
      'Bevor Sie die Pause beenden, tragen Sie im Auslöser Ihr Postfach und im aufgerufenen Workflow Ihre SharePoint-Website ein. Die Datenbank braucht die Tabellen aus examples/files/purchasing.sql.',
    ),
  },
  'table-dunning': {
    purpose: 'dunning',
    sample: {},
    advice: t(
      'No mail is sent: the reminders are written to the table reminders. To report a payment, press "Send the event" on the item\'s run, or fill in paid_on in the table open-items.',
      'Es wird keine E-Mail verschickt: Die Mahnungen landen in der Tabelle reminders. Eine Zahlung melden Sie mit „Ereignis senden“ im Lauf des Postens, oder Sie füllen paid_on in der Tabelle open-items aus.',
    ),
  },
  'payment-reminder': {
    purpose: 'dunning',
    sample: {
      customer,
      address: t('1 Sample Street\nDublin 4', 'Musterstraße 1\n10115 Berlin'),
      email: 'customer@example.com',
      invoices: [{ number: 'AR-2001', due: inDays(-20), amount: 595 }],
    },
  },
  dunning: { purpose: 'dunning', sample: {}, withTables: 'table-dunning' },
  'payment-webhook': { purpose: 'dunning' },
  'table-onboarding': onboarding,
  'onboarding-supervisor': {
    purpose: 'onboarding',
    sample: {
      ...colleague,
      private_email: 'colleague@example.com',
      role: t('Field sales, travels a lot', 'Außendienst, viel unterwegs'),
    },
  },
  onboarding: { ...onboarding, withTables: 'table-onboarding' },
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
