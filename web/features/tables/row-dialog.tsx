import { useState } from 'react';
import { readCell } from '../../../compiler/values/cells.ts';
import { own, stringifyJson, type Json } from '../../../schemas/json.ts';
import type { Column, Row, TableSettings } from '../../../schemas/records/tables.ts';
import { path, send } from '../../api/client.ts';
import { newIdempotencyKey } from '../../api/idempotency.ts';
import { useChange } from '../../api/queries.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Select, TextArea, TextInput } from '../../ui/fields.tsx';
import { formatExactly, formatTime } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { columnsOf } from './cells.tsx';

/** As a person would type it. 1.234 gets a zero, since it would else have two readings. */
function textOf(value: Json | undefined): string {
  if (typeof value === 'number') return formatExactly(value).replace(/^-?[1-9]\d{0,2}[.,]\d{3}$/, '$&0');
  return typeof value === 'object' && value !== null ? stringifyJson(value) : String(value ?? '');
}

/** Adds a row, or changes one. Only the cells that were typed in are sent, so the others keep their exact value. */
export function RowDialog({ table, row, onClose }: { table: TableSettings; row?: Row; onClose: () => void }) {
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const [left, setLeft] = useState<ReadonlySet<string>>(new Set());
  const [idempotencyKey] = useState(newIdempotencyKey);
  const cells = columnsOf(table.columns, [row?.values ?? {}]).map((column) => {
    const before = textOf(row && own(row.values, column.name));
    const text = typed.get(column.name) ?? before;
    const reading = text === before ? undefined : readCell(column.type, text);
    const isMissing = table.unique.includes(column.name) && text.trim() === '' && (!row || before !== '');
    const problem =
      reading && 'problem' in reading
        ? read(reading.problem)
        : isMissing
          ? t(
              'Rows are told apart by this, so it needs a value.',
              'Daran werden Zeilen erkannt, daher ist ein Wert nötig.',
            )
          : undefined;
    return { column, text, problem, value: reading && 'value' in reading ? reading.value : undefined };
  });
  const changes = cells.flatMap(({ column, value }) =>
    value === undefined || (value === null && !row) ? [] : [[column.name, value] as const],
  );
  const values = Object.fromEntries(changes);
  const change = useChange(
    () =>
      row
        ? send('PUT', path`/records/${table.name}/${row.id}`, { body: { values, revision: row.revision } })
        : send('POST', path`/records/${table.name}`, {
            body: { values },
            headers: { 'Idempotency-Key': idempotencyKey },
          }),
    '/records',
  );
  return (
    <FormDialog
      title={row ? t('Edit row', 'Zeile bearbeiten') : t('Add row', 'Neue Zeile')}
      action={t('Save', 'Speichern')}
      change={change}
      isIncomplete={changes.length === 0 || cells.some(({ problem }) => problem)}
      onClose={onClose}
    >
      {cells.map(({ column, text, problem }) => (
        <CellInput
          key={column.name}
          column={column}
          value={text}
          problem={left.has(column.name) ? problem : undefined}
          required={!row && table.unique.includes(column.name)}
          onChange={(value) => setTyped(new Map(typed).set(column.name, value))}
          onBlur={() => setLeft(new Set(left).add(column.name))}
        />
      ))}
      {row && (
        <p className="soft">
          {t('Last changed', 'Zuletzt geändert')}: {formatTime(row.updatedAt)}
        </p>
      )}
    </FormDialog>
  );
}

interface CellProps {
  column: Column;
  value: string;
  problem?: string;
  required: boolean;
  onChange: (value: string) => void;
  onBlur: () => void;
}

const yesOrNo = [
  ['', ''],
  ['true', t('Yes', 'Ja')],
  ['false', t('No', 'Nein')],
] as const;

function CellInput({ column: { name, type }, ...rest }: CellProps) {
  // A single line would drop the line breaks of a value.
  const [hasLines] = useState(rest.value.includes('\n'));
  const label = rest.required ? `${name} *` : name;
  if (type === 'boolean') return <Select<string> label={label} options={yesOrNo} {...rest} />;
  if (type === 'json' || hasLines) return <TextArea label={label} isCode={type === 'json'} {...rest} />;
  const example = { text: undefined, number: t('1428.50', '1.428,50'), date: t('2027-04-03', '3.4.2027') };
  return <TextInput label={label} placeholder={example[type]} {...rest} />;
}
