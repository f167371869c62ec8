import { escapeHidden } from '../hidden-text.ts';
import { canonicalJson, isJsonObject, own, type JsonObject } from '../json.ts';
import { phrase, type Phrase } from '../phrase.ts';
import type { PresentRow } from '../runs/waits.ts';
import type { Note, RowChange } from './description.ts';
import { labelsFor } from './names.ts';
import { translatorFor, type Reader } from './reader.ts';

// The writes of the `records` tools, as changes to a row of a table.

type LabelOf = (column: string) => string | undefined;

/** Names the table. Undefined for any other tool. */
export function deedOnTable(tool: string, { table }: JsonObject): Phrase | undefined {
  if (typeof table !== 'string') return undefined;
  const name = escapeHidden(table);
  const deeds: Record<string, Phrase> = {
    'records.add': phrase(
      `add a row to the table “${name}”`,
      `eine Zeile in die Tabelle „${name}“ eintragen`,
    ),
    'records.update': phrase(
      `change a row of the table “${name}”`,
      `eine Zeile der Tabelle „${name}“ ändern`,
    ),
    'records.delete': phrase(
      `delete a row of the table “${name}”`,
      `eine Zeile der Tabelle „${name}“ löschen`,
    ),
  };
  return own(deeds, tool);
}

/** The columns that are written come first. Without `present`, they are all that is known of the row. */
export function describeRow(
  tool: string,
  { values, unique = [] }: JsonObject,
  { present, labelOf }: { present?: PresentRow; labelOf: LabelOf },
  reader: Reader,
): RowChange {
  const t = translatorFor(reader);
  const written = isJsonObject(values) ? values : {};
  const stored = present?.values ?? {};
  const names = [...new Set([...Object.keys(written), ...Object.keys(stored)])];
  const labels = labelsFor(names, labelOf);
  const columns = names.map((name) => {
    const [before, after] = [own(stored, name), own(written, name)];
    const isWritten = after !== undefined || tool === 'records.delete';
    const isSame =
      before !== undefined && after !== undefined && canonicalJson(before) === canonicalJson(after);
    const isReplaced = !!present?.values && isWritten && !isSame;
    return {
      name,
      label: labels.get(name) ?? name,
      before: isReplaced ? (before ?? null) : undefined,
      after: isWritten ? after : before,
      isWritten,
    };
  });
  const keys = [unique]
    .flat()
    .flatMap((name) => (typeof name === 'string' ? (labels.get(name) ?? escapeHidden(name)) : []));
  const once = t(
    `If a row with the same ${keys.join(' and ')} is there already, nothing is added.`,
    `Gibt es schon eine Zeile, in der ${keys.join(' und ')} gleich ${keys.length > 1 ? 'sind' : 'ist'}, wird nichts eingetragen.`,
  );
  return {
    columns,
    remark: present?.values ? asOf(tool, present, reader) : keys.length > 0 ? once : undefined,
  };
}

/** The row can change between this look and the write, and the write does not ask again. */
function asOf(tool: string, { readAt }: PresentRow, reader: Reader): string {
  const t = translatorFor(reader);
  const time = reader.formatTime(readAt);
  return tool === 'records.delete'
    ? t(
        `The row as of ${time}. It is deleted even if it changes after that.`,
        `Stand der Zeile: ${time}. Sie wird auch gelöscht, wenn sie sich danach ändert.`,
      )
    : t(
        `The row as of ${time}. The new values also replace any that are entered after that.`,
        `Stand der Zeile: ${time}. Die neuen Werte ersetzen auch solche, die danach eingetragen werden.`,
      );
}

export function notesOnRow(present: PresentRow | undefined, reader: Reader): Note[] {
  const t = translatorFor(reader);
  if (present?.values === null) {
    const title = t('This row is not in the table', 'Diese Zeile steht nicht in der Tabelle');
    const text = t('Approving will write nothing.', 'Eine Freigabe schreibt nichts.');
    return [{ tone: 'warn', title, text }];
  }
  if (!present?.changedAt) return [];
  const time = reader.formatTime(present.changedAt);
  return [
    {
      tone: 'warn',
      title: t(
        'The row has changed since this was proposed',
        'Die Zeile wurde seit diesem Vorschlag geändert',
      ),
      text: t(
        `Its last change: ${time}. Check that the proposal still fits.`,
        `Letzte Änderung: ${time}. Prüfen Sie, ob der Vorschlag noch passt.`,
      ),
    },
  ];
}
