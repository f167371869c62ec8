import type { InvoiceType } from '../../../schemas/invoices.ts';
import { own, type JsonObject } from '../../../schemas/json.ts';
import { t } from '../../ui/language.ts';
import { Naming, Value } from '../value.tsx';
import styles from './evidence.module.css';

const [net, tax, rate] = [t('Net', 'Netto'), t('Tax', 'Steuer'), t('Tax rate', 'Steuersatz')];
const vatId = t('VAT ID', 'USt-IdNr.');
const labelsByPath = {
  number: t('Invoice number', 'Rechnungsnummer'),
  type: t('Type', 'Art'),
  issueDate: t('Issued on', 'Ausgestellt am'),
  dueDate: t('Due on', 'Fällig am'),
  currency: t('Currency', 'Währung'),
  seller: t('Seller', 'Verkäufer'),
  'seller.vatId': vatId,
  buyer: t('Buyer', 'Käufer'),
  'buyer.vatId': vatId,
  orderNumber: t('Order number', 'Bestellnummer'),
  net,
  tax,
  gross: t('Gross', 'Brutto'),
  due: t('Amount due', 'Zahlbetrag'),
  directDebit: t('Direct debit', 'Lastschrift'),
  paymentReference: t('Payment reference', 'Verwendungszweck'),
  taxes: t('Taxes', 'Steuern'),
  'taxes.rate': rate,
  'taxes.net': net,
  'taxes.tax': tax,
  lines: t('Lines', 'Positionen'),
  'lines.quantity': t('Quantity', 'Menge'),
  'lines.unit': t('Unit', 'Einheit'),
  'lines.price': t('Price', 'Preis'),
  'lines.net': net,
  'lines.taxRate': rate,
};
const naming = {
  name: 'invoice',
  labels: Object.fromEntries(Object.entries(labelsByPath).map(([path, label]) => [`invoice.${path}`, label])),
};

const types: Record<InvoiceType, string> = {
  invoice: t('Invoice', 'Rechnung'),
  credit_note: t('Credit note', 'Gutschrift'),
  correction: t('Corrected invoice', 'Rechnungskorrektur'),
  self_billed: t('Self-billed invoice', 'Abrechnung durch den Käufer'),
  other: t('Other document', 'Anderer Beleg'),
};

/** An electronic invoice has no pages, and its XML is not for people. */
export function InvoiceData({ invoice }: { invoice: JsonObject }) {
  const type = typeof invoice.type === 'string' && own(types, invoice.type);
  return (
    <div className={`stack ${styles.invoice}`}>
      <p className="soft">
        {t(
          'The main data of this electronic invoice. The file itself may hold more.',
          'Die wichtigsten Daten dieser E-Rechnung. Die Datei selbst kann mehr enthalten.',
        )}
      </p>
      <Naming value={naming}>
        <Value value={type ? { ...invoice, type } : invoice} />
      </Naming>
    </div>
  );
}
