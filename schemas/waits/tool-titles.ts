import type { ToolTitles } from '../definitions/tools.ts';
import { escapeHidden } from '../hidden-text.ts';
import { own } from '../json.ts';
import { inLanguage, phrase, type Phrase } from '../phrase.ts';
import { capitalized, inWords } from './names.ts';
import type { Reader } from './reader.ts';

type Deeds = Record<string, Phrase>;

const mailbox = {
  search: phrase('search the mailbox', 'das Postfach durchsuchen'),
  read: phrase('read a mail', 'eine E-Mail lesen'),
  send: phrase('send a mail', 'eine E-Mail senden'),
  reply: phrase('reply to a mail', 'auf eine E-Mail antworten'),
} satisfies Deeds;
const draft = phrase('save a mail as a draft', 'eine E-Mail als Entwurf speichern');

const calendar: Deeds = {
  list_events: phrase('list calendar events', 'Termine auflisten'),
  find_free_time: phrase('find free time', 'freie Zeiten suchen'),
  create_event: phrase('add a calendar event', 'einen Termin eintragen'),
  update_event: phrase('change a calendar event', 'einen Termin ändern'),
};

const storage = (name: string): Deeds => ({
  search: phrase(`search ${name}`, `${name} durchsuchen`),
  read: phrase(`read a file in ${name}`, `eine Datei in ${name} lesen`),
  upload: phrase(`save a file to ${name}`, `eine Datei in ${name} speichern`),
  create_folder: phrase(`create a folder in ${name}`, `einen Ordner in ${name} anlegen`),
});

/** What each built-in tool does, worded so that it can follow "Stellwerk will". */
const deeds: Record<string, Deeds> = {
  records: {
    find: phrase('find rows of a table', 'Zeilen einer Tabelle suchen'),
    add: phrase('add a row to a table', 'eine Zeile in eine Tabelle eintragen'),
    update: phrase('change a row of a table', 'eine Zeile einer Tabelle ändern'),
    delete: phrase('delete a row of a table', 'eine Zeile einer Tabelle löschen'),
  },
  files: {
    read: phrase('read a file', 'eine Datei lesen'),
    write: phrase('make a file', 'eine Datei erstellen'),
  },
  invoices: { read: phrase('read an electronic invoice', 'eine E-Rechnung lesen') },
  events: { send: phrase('send an event to waiting runs', 'ein Ereignis an wartende Läufe senden') },
  mail: {
    ...mailbox,
    draft,
    folders: phrase("list the mailbox's folders", 'die Ordner des Postfachs auflisten'),
    move: phrase('move a mail to a folder', 'eine E-Mail in einen Ordner verschieben'),
    flag: phrase('mark a mail', 'eine E-Mail markieren'),
  },
  gmail: {
    ...mailbox,
    create_draft: draft,
    label: phrase("change a mail's labels", 'die Labels einer E-Mail ändern'),
  },
  outlook: {
    ...mailbox,
    create_draft: draft,
    label: phrase('categorize or move a mail', 'eine E-Mail kategorisieren oder verschieben'),
  },
  calendar,
  outlook_calendar: calendar,
  drive: storage('Google Drive'),
  onedrive: storage('OneDrive'),
  sheets: {
    read_rows: phrase('read rows in Google Sheets', 'Zeilen in Google Sheets lesen'),
    append_rows: phrase('add rows in Google Sheets', 'Zeilen in Google Sheets anfügen'),
    update_row: phrase('change a row in Google Sheets', 'eine Zeile in Google Sheets ändern'),
  },
  slack: {
    channels: phrase("list Slack's channels", 'die Kanäle in Slack auflisten'),
    read: phrase('read messages in Slack', 'Nachrichten in Slack lesen'),
    post: phrase('post a message in Slack', 'eine Nachricht in Slack senden'),
    reply: phrase('reply to a message in Slack', 'auf eine Nachricht in Slack antworten'),
  },
  pipedrive: {
    find_people: phrase('find people in Pipedrive', 'Personen in Pipedrive suchen'),
    get_person: phrase('read a person in Pipedrive', 'eine Person in Pipedrive lesen'),
    create_person: phrase('add a person in Pipedrive', 'eine Person in Pipedrive anlegen'),
    update_person: phrase('change a person in Pipedrive', 'eine Person in Pipedrive ändern'),
    find_organizations: phrase('find organizations in Pipedrive', 'Organisationen in Pipedrive suchen'),
    get_organization: phrase('read an organization in Pipedrive', 'eine Organisation in Pipedrive lesen'),
    create_organization: phrase('add an organization in Pipedrive', 'eine Organisation in Pipedrive anlegen'),
    update_organization: phrase(
      'change an organization in Pipedrive',
      'eine Organisation in Pipedrive ändern',
    ),
    find_deals: phrase('find deals in Pipedrive', 'Deals in Pipedrive suchen'),
    get_deal: phrase('read a deal in Pipedrive', 'einen Deal in Pipedrive lesen'),
    create_deal: phrase('add a deal in Pipedrive', 'einen Deal in Pipedrive anlegen'),
    update_deal: phrase('change a deal in Pipedrive', 'einen Deal in Pipedrive ändern'),
    add_note: phrase('add a note in Pipedrive', 'eine Notiz in Pipedrive anlegen'),
    create_activity: phrase('add an activity in Pipedrive', 'eine Aktivität in Pipedrive anlegen'),
  },
  tavily: {
    search: phrase('search the web', 'im Web suchen'),
    extract: phrase('fetch web pages', 'Webseiten abrufen'),
  },
  web: { read: phrase('fetch a web page', 'eine Webseite abrufen') },
};

const eventTitles: Record<string, Phrase> = {
  'mail.new_mail': phrase('New mail (IMAP)', 'Neue E-Mail (IMAP)'),
  'gmail.new_mail': phrase('New mail in Gmail', 'Neue E-Mail in Gmail'),
  'outlook.new_mail': phrase('New mail in Outlook', 'Neue E-Mail in Outlook'),
  'calendar.new_or_changed_event': phrase(
    'New or changed event in Google Calendar',
    'Neuer oder geänderter Termin in Google Kalender',
  ),
  'outlook_calendar.new_or_changed_event': phrase(
    'New or changed event in Outlook',
    'Neuer oder geänderter Termin in Outlook',
  ),
  'drive.new_file': phrase('New file in Google Drive', 'Neue Datei in Google Drive'),
  'onedrive.new_file': phrase('New file in OneDrive', 'Neue Datei in OneDrive'),
  'pipedrive.deal_changed': phrase(
    'New or changed deal in Pipedrive',
    'Neuer oder geänderter Deal in Pipedrive',
  ),
};

/** What people call an event of a service. An unknown one keeps its name. */
export function eventTitle(event: string, reader: Pick<Reader, 'language'>): string {
  const title = own(eventTitles, event);
  return title ? inLanguage(title, reader.language) : event;
}

export function splitToolName(tool: string): [service: string, name: string] {
  const [service = '', ...rest] = tool.split('.');
  return [service, rest.join('.')];
}

/** Undefined unless a built-in tool has this name. */
export function builtinDeedOf(tool: string): Phrase | undefined {
  const [service, name] = splitToolName(tool);
  return own(own(deeds, service) ?? {}, name);
}

/** The service and the name of a workspace's own tool: as its author has titled them, or else their keys in words. */
function wordsFor(tool: string, titles?: ToolTitles): string[] {
  const [service = '', name = ''] = splitToolName(tool).map(inWords);
  if (!titles) return [service, name];
  return [titles.integration ?? service, titles.tool].map((text) => escapeHidden(text.replace(/\s+/g, ' ')));
}

/** A name without a dot is that of a workflow. */
export function deedByName(tool: string, titles?: ToolTitles): Phrase {
  const [service = '', name] = wordsFor(tool, titles);
  // German would have to decline a name such as "Unser ERP" after "in".
  if (titles) return phrase(`run “${name}” in ${service}`, `„${name}“ (${service}) ausführen`);
  return name
    ? phrase(`run “${name}” in ${service}`, `„${name}“ in ${service} ausführen`)
    : phrase(`start the workflow “${service}”`, `den Workflow „${service}“ starten`);
}

export function titleByName(tool: string, titles?: ToolTitles): string {
  const [service = '', name] = wordsFor(tool, titles);
  return name ? `${name} (${service})` : service;
}

/** What people call a tool, such as "Send a mail" or "Create invoice (ERP)". */
export function toolTitle(tool: string, reader: Pick<Reader, 'language'>, titles?: ToolTitles): string {
  const deed = !titles && builtinDeedOf(tool);
  return deed ? capitalized(inLanguage(deed, reader.language)) : titleByName(tool, titles);
}
