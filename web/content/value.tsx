import { Paperclip } from 'lucide-react';
import { FileRef } from '../../schemas/definitions/fields.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { isJsonObject, stringifyJson, type Json } from '../../schemas/json.ts';
import { downloadAddressOf } from '../api/files.ts';
import { formatExactly } from '../ui/format.ts';
import styles from './value.module.css';

export function FileLink({ file }: { file: FileRef }) {
  return (
    <a className={styles.file} href={downloadAddressOf(file)}>
      <Paperclip aria-hidden />
      {escapeHidden(file.name)}
    </a>
  );
}

/** Any value of a run as text, with nothing left out and nothing invisible. */
export function Value({ value }: { value: Json }) {
  const file = FileRef.strict().safeParse(value).data;
  if (file) return <FileLink file={file} />;
  if (typeof value === 'string' && value !== '')
    return <span className={styles.text}>{escapeHidden(value.replaceAll('\r\n', '\n'))}</span>;
  if (typeof value === 'number') return <code>{formatExactly(value)}</code>;
  const parts = Array.isArray(value)
    ? value.map((item, index) => [String(index + 1), item] as const)
    : Object.entries(isJsonObject(value) ? value : {});
  if (parts.length === 0) return <code>{stringifyJson(value)}</code>;
  return (
    <dl className={styles.parts}>
      {parts.map(([name, part]) => (
        <div key={name}>
          <dt>{escapeHidden(name)}</dt>
          <dd>
            <Value value={part} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
