import { phrase, type Phrase } from '../phrase.ts';

/** The values among which a parameter of a built-in tool or event chooses. */
export const optionLabels: Record<string, Phrase> = {
  address: phrase('Address', 'Adresse'),
  advanced: phrase('Thorough', 'Gründlich'),
  basic: phrase('Quick', 'Schnell'),
  created: phrase('New ones', 'Neue'),
  custom_fields: phrase('Custom fields', 'Eigene Felder'),
  day: phrase('A day', 'Ein Tag'),
  email: phrase('Email', 'E-Mail'),
  files: phrase('Files', 'Dateien'),
  finance: phrase('Finance', 'Finanzen'),
  folders: phrase('Folders', 'Ordner'),
  general: phrase('General', 'Allgemein'),
  lost: phrase('Lost', 'Verloren'),
  month: phrase('A month', 'Ein Monat'),
  name: phrase('Name', 'Name'),
  news: phrase('News', 'Nachrichten'),
  notes: phrase('Notes', 'Notizen'),
  open: phrase('Open', 'Offen'),
  phone: phrase('Phone', 'Telefon'),
  title: phrase('Title', 'Titel'),
  updated: phrase('Changed ones', 'Geänderte'),
  week: phrase('A week', 'Eine Woche'),
  won: phrase('Won', 'Gewonnen'),
  year: phrase('A year', 'Ein Jahr'),
};
