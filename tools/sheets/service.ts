import { phrase } from '../../schemas/phrase.ts';
import { googleOAuth } from '../google/api.ts';
import type { Service } from '../service.ts';
import { readRows } from './reading.ts';
import { appendRows, updateRow } from './writing.ts';

export const sheets: Service = {
  key: 'sheets',
  name: phrase('Google Sheets', 'Google Sheets'),
  hosting: 'worldwide',
  baseUrl: 'https://sheets.googleapis.com',
  connect: { oauth: googleOAuth('spreadsheets') },
  tools: { read_rows: readRows, append_rows: appendRows, update_row: updateRow },
};
