import { own, type Json } from '../../../../schemas/json.ts';
import type { Change, ValueChange } from '../../../../schemas/rehearsals/rehearsal.ts';
import { statuses } from '../../../content/status.tsx';
import { read, t } from '../../../ui/language.ts';

// Most values of a rehearsal's changes are the user's data. The others are codes, which are put into words here.

/** A change of a write or of an undo that names no tool is about the whole run. */
function holdsCodes({ type, name }: Change): boolean {
  return (
    type === 'status' || type === 'wait' || ((type === 'write' || type === 'undo') && name === undefined)
  );
}

const labels: Record<string, string> = {
  status: t('Status', 'Status'),
  error: t('Error', 'Fehler'),
  reason: t('Reason', 'Grund'),
  until: t('Until', 'Bis'),
  order: t('Order', 'Reihenfolge'),
  starts: t('Starts', 'Beginnt'),
};

export function labelOf(change: Change, { path }: ValueChange): string {
  return (holdsCodes(change) ? own(labels, path) : undefined) ?? path;
}

const nameOfStatus = (status: string) => own(statuses, status)?.[0] ?? status;

/** A step's id, with its status in brackets unless it has completed. */
function describeVisit(visit: string): string {
  return visit
    .replace('(responsibility)', t('(responsibility)', '(Zuständigkeit)'))
    .replace(/(?<= \()\w+(?=\)$)/, (status) => nameOfStatus(status).toLowerCase());
}

export function shownValue(change: Change, changed: ValueChange, side: 'before' | 'after'): Json | undefined {
  const [value, inWords] = [changed[side], changed.inWords?.[side]];
  if (inWords) return read(inWords);
  if (change.type === 'path' && Array.isArray(value)) return value.map(String).map(describeVisit).join(' → ');
  if (!holdsCodes(change) || typeof value !== 'string') return value;
  if (changed.path === 'status') return nameOfStatus(value);
  if (changed.path !== 'starts') return value;
  return value === 'by itself' ? t('by itself', 'von selbst') : t('on request', 'auf Anforderung');
}
