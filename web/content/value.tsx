import { Paperclip } from 'lucide-react';
import { createContext, useContext, useMemo, type ReactNode } from 'react';
import { FileRef } from '../../schemas/definitions/fields.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import type { JsonPath } from '../../schemas/runs/evidence.ts';
import type { ShownValue } from '../../schemas/waits/description.ts';
import { labelKeyOf } from '../../schemas/waits/names.ts';
import { wordFor } from '../../schemas/waits/plain-parts.ts';
import { remarkOnText, writeForReader } from '../../schemas/waits/plain-values.ts';
import { namesAt, partLabelsOf } from '../../schemas/waits/values.ts';
import { downloadAddressOf } from '../api/files.ts';
import { formatExactly } from '../ui/format.ts';
import { language, locale } from '../ui/language.ts';
import { Badge } from '../ui/notice.tsx';
import { Marks } from './evidence/marks.tsx';
import styles from './value.module.css';

const writer = { language, locale };
const unnamed = { name: '' };

/** What the value below is called. With it, its parts get labels, and its amounts and dates are written as the reader writes them. */
export const Naming = createContext<Pick<ShownValue, 'name' | 'labels'> | undefined>(undefined);

/** False where the server would refuse the download, so that no link leads nowhere. */
export const MayOpenFiles = createContext(true);

export function FileLink({ file }: { file: FileRef }) {
  return (
    <a className={styles.file} href={useContext(MayOpenFiles) ? downloadAddressOf(file) : undefined}>
      <Paperclip aria-hidden />
      {escapeHidden(file.name)}
    </a>
  );
}

/** Shows the values below it with their keys as words, and their amounts and dates as the reader writes them. */
export function InWords({ labels, children }: { labels?: Record<string, string>; children: ReactNode }) {
  const naming = useMemo(() => {
    const ofParts = Object.entries(labels ?? {}).map(
      ([key, label]) => [labelKeyOf(['', key]), label] as const,
    );
    return { name: '', labels: Object.fromEntries(ofParts) };
  }, [labels]);
  return <Naming value={naming}>{children}</Naming>;
}

/**
 * Any value of a run as text, with nothing left out and nothing invisible.
 * @param path Where it is inside the value that is shown, by which it finds its evidence.
 */
export function Value({ value, path = [] }: { value: Json; path?: JsonPath }) {
  const naming = useContext(Naming);
  const file = FileRef.strict().safeParse(value).data;
  if (file)
    return (
      <>
        <FileLink file={file} />
        <Marks path={[...path, 'id']} />
      </>
    );
  const names = naming && namesAt(naming, path);
  const written = names && writeForReader(value, names, writer);
  if (written)
    return (
      <>
        <span className={styles.written}>{written}</span>
        <Marks path={path} />
      </>
    );
  const remark = names && remarkOnText(value, names, writer);
  if (typeof value === 'string' && value !== '')
    return (
      <>
        <span className={styles.text}>{escapeHidden(value.replaceAll('\r\n', '\n'))}</span>
        {remark && (
          <>
            {' '}
            <Badge>{remark}</Badge>
          </>
        )}
        <Marks path={path} />
      </>
    );
  if (typeof value === 'number' || typeof value === 'bigint')
    return (
      <>
        <code>{typeof value === 'number' ? formatExactly(value) : String(value)}</code>
        <Marks path={path} />
      </>
    );
  // A badge, since a text may say "None" too.
  const word = naming || Array.isArray(value) ? wordFor(value, writer) : undefined;
  if (word) return <Badge>{word}</Badge>;
  if (isTable(value)) return <Rows rows={value} path={path} />;
  const parts = Array.isArray(value)
    ? value.map((item, index) => [index, item] as const)
    : Object.entries(isJsonObject(value) ? value : {});
  if (parts.length === 0) return <code>{stringifyJson(value)}</code>;
  const labels = partLabelsOf(naming ?? unnamed, path, isJsonObject(value) ? Object.keys(value) : []);
  return (
    <dl className={styles.parts}>
      {parts.map(([name, part]) => (
        <div key={name}>
          <dt>{typeof name === 'number' ? name + 1 : labels.get(name)}</dt>
          <dd>
            <Value value={part} path={[...path, name]} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

const mostColumns = 8;

/** Whether it is a list of objects that hold plain values under the same few names, such as the lines of an invoice. */
function isTable(value: Json): value is JsonObject[] {
  if (!Array.isArray(value) || !value.every(isJsonObject)) return false;
  const names = Object.keys(value[0] ?? {});
  const fits = (row: JsonObject) =>
    Object.keys(row).length === names.length &&
    names.every(
      (name) => Object.hasOwn(row, name) && (row[name] === null || typeof row[name] !== 'object'),
    ) &&
    !FileRef.strict().safeParse(row).success;
  return names.length > 1 && names.length <= mostColumns && value.every(fits);
}

/** A table where there is room, and else each row as a block. It never scrolls sideways, which could hide a value. */
function Rows({ rows, path }: { rows: JsonObject[]; path: JsonPath }) {
  const labels = partLabelsOf(useContext(Naming) ?? unnamed, path, Object.keys(rows[0] ?? {}));
  const columns = [...labels].map(([name, label]) => ({
    name,
    label,
    isNumber: rows.some((row) => typeof row[name] === 'number'),
  }));
  return (
    <div className={styles.rows} data-wide={columns.length > 4}>
      <table>
        <thead>
          <tr>
            {columns.map(({ name, label, isNumber }) => (
              <th key={name} scope="col" data-number={isNumber}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ name, label, isNumber }) => (
                <td key={name} data-label={label} data-number={isNumber}>
                  <Value value={row[name] ?? null} path={[...path, index, name]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
