import { Plus, X } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { Button, IconButton } from '../ui/button.tsx';
import fieldStyles from '../ui/fields.module.css';
import { t } from '../ui/language.ts';
import styles from './item-list.module.css';

interface ItemListProps {
  label: ReactNode;
  hint?: string;
  problem?: string;
  isRequired: boolean;
  items: JsonObject[];
  onChange: (items: JsonObject[]) => void;
  /** The inputs of one item. */
  children: (item: JsonObject, index: number, change: (item: JsonObject) => void) => ReactNode;
}

/** The items of a `list` field in a form, where they can be added and removed. */
export function ItemList({ label, hint, problem, isRequired, items, onChange, children }: ItemListProps) {
  const list = useRef<HTMLFieldSetElement>(null);
  // An input may hold text of its own, which must not pass to the item that moves up into its place.
  const [removals, setRemovals] = useState(0);
  const shown = items.length === 0 && isRequired ? [{}] : items;
  const focusLast = (selector: string) =>
    [...(list.current?.querySelectorAll<HTMLElement>(selector) ?? [])].at(-1)?.focus();
  function add() {
    flushSync(() => onChange([...shown, {}]));
    focusLast('[role="group"] > div:last-child > :first-child :is(input, select, textarea)');
  }
  function remove(index: number) {
    setRemovals(removals + 1);
    onChange(shown.toSpliced(index, 1));
    focusLast('button');
  }
  return (
    <fieldset ref={list} className={styles.list}>
      <legend>{label}</legend>
      <p className={problem ? fieldStyles.problem : fieldStyles.hint}>{problem ?? hint}</p>
      {shown.map((item, index) => {
        const name = t(`Item ${index + 1}`, `Eintrag ${index + 1}`);
        return (
          <div key={`${removals} ${index}`} role="group" aria-label={name} className={styles.item}>
            <div className="row apart">
              <span className="soft">{name}</span>
              <IconButton
                icon={X}
                label={t(`Remove item ${index + 1}`, `Eintrag ${index + 1} entfernen`)}
                onClick={() => remove(index)}
              />
            </div>
            <div className={styles.inputs}>
              {children(item, index, (changed) => onChange(shown.with(index, changed)))}
            </div>
          </div>
        );
      })}
      <div>
        <Button icon={Plus} disabled={shown.length >= limits.itemsPerField} onClick={add}>
          {t('Add an item', 'Eintrag hinzufügen')}
        </Button>
      </div>
    </fieldset>
  );
}
