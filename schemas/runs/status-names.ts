import { phrase, type Phrase } from '../phrase.ts';
import type { RunStatus } from './run.ts';

/** For a sentence that names a status. English uses the API's word, and German the app's, in quotation marks. */
export const statusNames: Record<RunStatus, Phrase> = {
  queued: phrase('queued', '„Eingereiht“'),
  running: phrase('running', '„Läuft“'),
  waiting: phrase('waiting', '„Wartet“'),
  interrupted: phrase('interrupted', '„Unterbrochen“'),
  completed: phrase('completed', '„Abgeschlossen“'),
  failed: phrase('failed', '„Fehlgeschlagen“'),
  skipped: phrase('skipped', '„Übersprungen“'),
  rejected: phrase('rejected', '„Abgelehnt“'),
  cancelled: phrase('cancelled', '„Abgebrochen“'),
};
