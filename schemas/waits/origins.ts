import { own } from '../json.ts';
import { inLanguage, phrase, type Phrase } from '../phrase.ts';
import { inWords } from './names.ts';
import { translatorFor, type Reader } from './reader.ts';
import { splitToolName } from './tool-titles.ts';

const mail = phrase('a mail', 'eine E-Mail');
const calendar = phrase('a calendar', 'ein Kalender');
const web = phrase('the web', 'das Web');
const message = phrase('an error message', 'eine Fehlermeldung');

/** By the whole origin, or else by the service of the tool or event that it names. */
const sources: Record<string, Phrase> = {
  trigger: phrase('sent in at the start', 'beim Start eingereicht'),
  answer: phrase("a person's answer", 'die Antwort einer Person'),
  'answer:stand-in': phrase("a stand-in's answer", 'die Antwort einer Vertretung'),
  documents: phrase('stored documents', 'hinterlegte Dokumente'),
  records: phrase('entered in a table', 'in eine Tabelle eingetragen'),
  mcp: phrase('another AI application', 'eine andere KI-Anwendung'),
  workflow: phrase('another workflow', 'ein anderer Workflow'),
  reason: message,
  failure: message,
  'a write in doubt': phrase('a write in doubt', 'ein unklarer Schreibzugriff'),
  files: phrase('a file', 'eine Datei'),
  invoices: phrase('an electronic invoice', 'eine E-Rechnung'),
  mail,
  gmail: mail,
  outlook: mail,
  calendar,
  outlook_calendar: calendar,
  drive: phrase('Google Drive', 'Google Drive'),
  onedrive: phrase('OneDrive', 'OneDrive'),
  sheets: phrase('Google Sheets', 'Google Sheets'),
  tavily: web,
  web,
};

/** Where outside content has come from, in plain words and each source once. */
export function describeOrigins(origins: readonly string[], reader: Pick<Reader, 'language'>): string[] {
  const t = translatorFor(reader);
  const described = origins.map((origin) => {
    const event = /^event:(.*)/s.exec(origin)?.[1];
    if (event !== undefined) return t(`the event “${inWords(event)}”`, `das Ereignis „${inWords(event)}“`);
    const [service] = splitToolName(origin);
    const source = own(sources, service);
    return source ? inLanguage(source, reader.language) : inWords(service);
  });
  return [...new Set(described)];
}
