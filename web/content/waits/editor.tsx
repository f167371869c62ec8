import { Plus, X } from 'lucide-react';
import { readIban } from '../../../compiler/values/iban.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Checkbox, TextArea, TextInput } from '../../ui/fields.tsx';
import { formatExactly } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { FileLink } from '../value.tsx';
import { valueOf, type Draft } from './drafts.ts';
import styles from './waits.module.css';

interface EditorProps {
  label: string;
  /** The labels of the parts of the object at this path inside the value. */
  labelsAt: (path: string[], parts: string[]) => Map<string, string>;
  draft: Draft;
  onChange: (draft: Draft) => void;
  isLong?: boolean;
  /** False at the top, where the row names the value. */
  isLabelShown?: boolean;
}

const unreadable = t(
  'Write one clear number, such as 1250 or 1250.50.',
  'Schreiben Sie eine eindeutige Zahl, etwa 1250 oder 1250,50.',
);

export function Editor({ label, labelsAt, draft, onChange, isLong, isLabelShown }: EditorProps) {
  switch (draft.kind) {
    case 'file':
      return <FileLink file={draft.value} />;
    case 'boolean':
      return (
        <Checkbox label={label} value={draft.value} onChange={(value) => onChange({ ...draft, value })} />
      );
    case 'text':
    case 'iban':
    case 'number': {
      const proposed = draft.proposed ?? '';
      const first = typeof proposed === 'string' ? proposed : formatExactly(proposed);
      const common = {
        label,
        isLabelHidden: !isLabelShown,
        value: draft.typed ?? first,
        onChange: (typed: string) => onChange({ ...draft, typed: typed === first ? undefined : typed }),
      };
      if (draft.kind === 'number') {
        const problem = valueOf(draft) === undefined ? unreadable : undefined;
        return <TextInput {...common} inputMode="decimal" problem={problem} />;
      }
      if (draft.kind === 'iban') {
        const iban = readIban(common.value);
        const problem =
          valueOf(draft) === undefined && 'problem' in iban ? `${read(iban.problem)}.` : undefined;
        return <TextInput {...common} autoCapitalize="characters" spellCheck={false} problem={problem} />;
      }
      return isLong || first.length > 60 || /[\r\n]/.test(first) ? (
        <TextArea {...common} />
      ) : (
        <TextInput {...common} />
      );
    }
    case 'object': {
      const labels = labelsAt(
        [],
        draft.parts.map(([name]) => name),
      );
      return (
        <fieldset className={styles.group}>
          <legend className={isLabelShown ? undefined : 'unseen'}>{label}</legend>
          {draft.parts.map(([name, part], index) => (
            <Editor
              key={name}
              isLabelShown
              label={labels.get(name) ?? name}
              labelsAt={(path, parts) => labelsAt([name, ...path], parts)}
              draft={part}
              onChange={(changed) => onChange({ ...draft, parts: draft.parts.with(index, [name, changed]) })}
            />
          ))}
        </fieldset>
      );
    }
    case 'list':
      return (
        <fieldset className={styles.group}>
          <legend className={isLabelShown ? undefined : 'unseen'}>{label}</legend>
          {draft.items.map((item, index) => (
            <div key={index} className={styles.item}>
              <Editor
                label={`${label} ${index + 1}`}
                labelsAt={labelsAt}
                draft={item}
                onChange={(changed) => onChange({ ...draft, items: draft.items.with(index, changed) })}
              />
              <IconButton
                icon={X}
                label={t(`Remove ${label} ${index + 1}`, `${label} ${index + 1} entfernen`)}
                onClick={() => onChange({ ...draft, items: draft.items.toSpliced(index, 1) })}
              />
            </div>
          ))}
          {draft.pattern.kind !== 'file' && (
            <div>
              <Button
                look="quiet"
                icon={Plus}
                onClick={() => onChange({ ...draft, items: [...draft.items, draft.pattern] })}
              >
                {t('Add', 'Hinzufügen')}
              </Button>
            </div>
          )}
        </fieldset>
      );
  }
}
