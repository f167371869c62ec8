import { Lock, Mail, Table2, Wrench } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import type { Json } from '../../../schemas/json.ts';
import type {
  CallDescription,
  RowChange,
  RowColumn,
  ShownValue,
} from '../../../schemas/waits/description.ts';
import { read, t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Marked } from '../evidence/marks.tsx';
import { Origins } from '../status.tsx';
import { Naming, Value } from '../value.tsx';
import { Preview } from './preview.tsx';
import styles from './waits.module.css';

export type EditorOf = (shown: ShownValue) => ReactNode;

/** A call with every one of its values. With `editorOf`, those that are not fixed can be changed. */
export function CallSheet({ call, editorOf }: { call: CallDescription; editorOf?: EditorOf }) {
  const Icon = call.isMail ? Mail : call.row ? Table2 : Wrench;
  const row = editorOf ? undefined : call.row;
  // Without values from the table, only the id tells which row is meant.
  const isRowKnown = row?.columns.some(({ before, isWritten }) => before !== undefined || !isWritten);
  const told = ['table', 'unique', ...(isRowKnown ? ['id'] : [])];
  // The sentence and the row say what these say, unless there is something to mark.
  const isTold = ({ name, isEdited, origins }: ShownValue) =>
    name === 'values' || (told.includes(name) && !isEdited && origins.length === 0);
  return (
    <div className="stack tight">
      {call.caption && <p className="soft">{call.caption}</p>}
      <div className={styles.sheet}>
        <p className={styles.tool}>
          <Icon aria-hidden /> {call.sentence ?? call.title}
        </p>
        {row && <TableRow row={row} values={call.values.find(({ name }) => name === 'values')} />}
        <dl>
          {call.values
            .filter((shown) => !row || !isTold(shown))
            .map((shown) => (
              <Row key={shown.name} shown={shown}>
                {(!shown.isFixed && editorOf?.(shown)) || <Sent shown={shown} />}
              </Row>
            ))}
        </dl>
      </div>
    </div>
  );
}

function Sent({ shown: { value, layout, preview } }: { shown: ShownValue }) {
  if (preview) return <Preview preview={preview} />;
  if (!layout || !Array.isArray(value) || value.length === 0) return <Value value={value} />;
  return value.map((line, index) => (
    <div key={index}>
      <Value value={line} path={[index]} />
    </div>
  ));
}

/** @param values The call's parameter that holds the columns, and has their marks. */
function TableRow({ row: { columns, remark }, values }: { row: RowChange; values?: ShownValue }) {
  const hasMarks = values && (values.isFixed || values.isEdited || values.origins.length > 0);
  return (
    <Naming value={values ?? { name: 'values', labels: {} }}>
      <dl>
        {columns.map((column) => (
          <div key={column.name} className={styles.row} data-kept={!column.isWritten}>
            <dt>{column.label}</dt>
            <dd>
              <Marked extractions={column.isWritten ? values?.extractions : undefined}>
                <Cell {...column} />
              </Marked>
            </dd>
          </div>
        ))}
      </dl>
      {(remark ?? hasMarks) && (
        <div className={styles.remark}>
          {hasMarks && (
            <div className={styles.marks}>
              <Badges shown={values} />
            </div>
          )}
          {remark}
        </div>
      )}
    </Naming>
  );
}

function Cell({ name, before, after }: RowColumn) {
  const now = after !== undefined && <Value value={after} path={[name]} />;
  if (before === undefined) return now;
  const earlier = (
    <Marked>
      <Value value={before} path={[name]} />
    </Marked>
  );
  if (!now) return earlier;
  return (
    <div className={styles.change}>
      <span>{t('Before', 'Vorher')}</span>
      <del>{earlier}</del>
      <span>{t('After', 'Nachher')}</span>
      <ins>{now}</ins>
    </div>
  );
}

export function ValueList({
  values,
  Shown = Value,
}: {
  values: ShownValue[];
  Shown?: ComponentType<{ value: Json }>;
}) {
  return (
    <div className={styles.sheet}>
      <dl>
        {values.map((shown) => (
          <Row key={shown.name} shown={shown}>
            {shown.noValue === undefined ? (
              <Shown value={shown.value} />
            ) : (
              <span className="soft">
                <Badge>{t('No value', 'Kein Wert')}</Badge> {escapeHidden(read(shown.noValue))}
              </span>
            )}
          </Row>
        ))}
      </dl>
    </div>
  );
}

function Row({ shown, children }: { shown: ShownValue; children: ReactNode }) {
  return (
    <div className={styles.row} data-long={shown.layout === 'body'}>
      <dt title={shown.name}>{shown.label}</dt>
      <dd>
        <Naming value={shown.labels && shown}>
          <Marked extractions={shown.extractions}>{children}</Marked>
        </Naming>
      </dd>
      <dd className={styles.marks}>
        <Badges shown={shown} />
      </dd>
    </div>
  );
}

function Badges({ shown }: { shown: ShownValue }) {
  return (
    <>
      {shown.isFixed && (
        <Badge>
          <Lock aria-hidden /> {t('fixed', 'fest')}
        </Badge>
      )}
      {shown.isEdited && <Badge tone="info">{t('edited', 'geändert')}</Badge>}
      <Origins origins={shown.origins} />
    </>
  );
}
