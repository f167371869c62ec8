import { isJsonObject, own, type Json } from '../json.ts';
import { inLanguage, phrase, type Language, type Phrase } from '../phrase.ts';
import { labelKeyOf } from '../waits/names.ts';
import { parameterLabels } from '../waits/parameter-labels.ts';
import { builtinDeedOf } from '../waits/tool-titles.ts';
import type { AuditEntry } from './audit.ts';

/** The keys of an entry's details, at any depth. Any other is shown under its name, in words. */
const labels: Record<string, Phrase> = {
  access: phrase('Access', 'Zugriff'),
  account: phrase('Account', 'Konto'),
  added: phrase('Rows added', 'Neue Zeilen'),
  amountEur: phrase('Amount in euros', 'Betrag in Euro'),
  api: phrase('API', 'Schnittstelle'),
  appId: phrase('App ID', 'App-ID'),
  approvedBy: phrase('Approved by', 'Freigegeben von'),
  asAdmin: phrase('As an admin', 'Als Admin'),
  auth: phrase('Credentials', 'Zugangsdaten'),
  balanceEur: phrase('Balance in euros', 'Guthaben in Euro'),
  baseUrl: phrase('Address', 'Adresse'),
  before: phrase('Before', 'Vorher'),
  beforeEur: phrase('Balance before, in euros', 'Guthaben vorher, in Euro'),
  budgetEur: phrase('Budget in euros', 'Budget in Euro'),
  by: phrase('By', 'Von'),
  cancelRuns: phrase('Open runs cancelled', 'Offene Läufe abgebrochen'),
  chosen: phrase('Chosen', 'Gewählt'),
  columns: phrase('Columns', 'Spalten'),
  comment: phrase('Comment', 'Kommentar'),
  connections: phrase('Connections', 'Verbindungen'),
  count: phrase('Approvals needed', 'Nötige Freigaben'),
  defaultModel: phrase('Default model', 'Standardmodell'),
  deputy: phrase('Deputy', 'Vertretung'),
  destinations: phrase('Destinations', 'Ziele'),
  edited: phrase('Edited', 'Geändert'),
  embeddingModel: phrase('Embedding model', 'Embedding-Modell'),
  euOnly: phrase('EU only', 'Nur EU'),
  file: phrase('File', 'Datei'),
  filled: phrase('Filled in', 'Ausgefüllt'),
  fingerprint: phrase('Fingerprint', 'Prüfsumme'),
  for: phrase('In place of', 'In Vertretung für'),
  from: phrase('From', 'Von'),
  handedOver: phrase('Handed over', 'Übergeben'),
  hasApiKey: phrase('Has an API key', 'Mit API-Schlüssel'),
  hasNewSecret: phrase('Has a new secret', 'Mit neuem Geheimnis'),
  hosting: phrase('Hosted', 'Standort'),
  input: phrase('Input', 'Eingabe'),
  inputEur: phrase('Euros per million tokens in', 'Euro je Million Eingabe-Token'),
  key: phrase('Key', 'Schlüssel'),
  madeWith: phrase('Made with the key', 'Erzeugt mit dem Schlüssel'),
  mail: phrase('By mail', 'Per E-Mail'),
  maxOutputTokens: phrase('Most tokens in an answer', 'Token je Antwort höchstens'),
  member: phrase('Member', 'Mitglied'),
  method: phrase('Method', 'Verfahren'),
  models: phrase('Models', 'Modelle'),
  monthlyLimitEur: phrase('Monthly limit in euros', 'Monatslimit in Euro'),
  number: phrase('Number of the run', 'Nummer des Laufs'),
  operators: phrase('Operators', 'Betreuende'),
  outcome: phrase('Outcome', 'Ausgang'),
  outputEur: phrase('Euros per million tokens out', 'Euro je Million Ausgabe-Token'),
  owner: phrase('Run belongs to', 'Lauf gehört'),
  paused: phrase('Paused', 'Pausiert'),
  preset: phrase('Provider', 'Anbieter'),
  price: phrase('Price', 'Preis'),
  readOnly: phrase('Only reads', 'Liest nur'),
  reason: phrase('Reason', 'Grund'),
  remindAfterSeconds: phrase('Seconds between reminders', 'Sekunden zwischen Erinnerungen'),
  reminders: phrase('Reminders', 'Erinnerungen'),
  repeatable: phrase('Repeatable', 'Wiederholbar'),
  replacedBy: phrase('Replaced by', 'Ersetzt durch'),
  resume: phrase('Resume runs', 'Läufe fortsetzen'),
  role: phrase('Role', 'Rolle'),
  row: phrase('Row', 'Zeile'),
  rows: phrase('Rows', 'Zeilen'),
  scope: phrase('Scope', 'Umfang'),
  sections: phrase('Sections', 'Abschnitte'),
  service: phrase('Service', 'Dienst'),
  sharedWith: phrase('Shared with', 'Geteilt mit'),
  signingSecret: phrase('Signing secret', 'Signaturgeheimnis'),
  step: phrase('Step', 'Schritt'),
  tenantId: phrase('Tenant ID', 'Mandanten-ID'),
  tier: phrase('Tier', 'Stufe'),
  timezone: phrase('Time zone', 'Zeitzone'),
  title: phrase('Title', 'Titel'),
  to: phrase('To', 'An'),
  tool: phrase('Tool', 'Werkzeug'),
  tools: phrase('Tools', 'Werkzeuge'),
  trustErrors: phrase('An error means that nothing was done', 'Ein Fehler heißt, dass nichts geschah'),
  type: phrase('Type', 'Typ'),
  unchanged: phrase('Rows unchanged', 'Unveränderte Zeilen'),
  undoes: phrase('Takes back the run', 'Nimmt diesen Lauf zurück'),
  undoRun: phrase('Undo run', 'Lauf der Rücknahme'),
  unique: phrase('Unique columns', 'Eindeutige Spalten'),
  until: phrase('Until', 'Bis'),
  updated: phrase('Rows changed', 'Geänderte Zeilen'),
  url: phrase('Address', 'Adresse'),
  viewers: phrase('Viewers', 'Mitlesende'),
  voided: phrase('Approvals that no longer count', 'Verfallene Freigaben'),
  votes: phrase('Approvals', 'Freigaben'),
  webhookHost: phrase('Host of the webhook', 'Host des Webhooks'),
};

/** The keys below these are an author's, so an invoice's `number` must not be called that of a run. */
const authored = new Set(['input', 'chosen', 'connections']);

/** The labels of an entry's details, by their paths from `details` on. */
export function labelsOfDetails(
  { details }: Pick<AuditEntry, 'details'>,
  language: Language,
): Record<string, string> {
  function within(value: Json, above: string[]): [path: string[], label: Phrase | undefined][] {
    if (Array.isArray(value)) return value.flatMap((item) => within(item, above));
    return Object.entries(isJsonObject(value) ? value : {}).flatMap(([key, part]) => [
      [[...above, key], own(labels, key)],
      ...(authored.has(key) ? [] : within(part, [...above, key])),
    ]);
  }
  const isBuiltIn = typeof details.tool === 'string' && builtinDeedOf(details.tool) !== undefined;
  const ofTool = Object.entries(isBuiltIn ? parameterLabels : {}).map(
    ([key, label]) => [['input', key], label] as const,
  );
  return Object.fromEntries(
    [...within(details, []), ...ofTool].flatMap(([path, label]) =>
      label ? [[labelKeyOf(['details', ...path]), inLanguage(label, language)]] : [],
    ),
  );
}
