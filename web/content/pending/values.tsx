import { Lock, Mail, Wrench } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import { own, type Json, type JsonObject } from '../../../schemas/json.ts';
import type { FieldView } from '../../../schemas/runs/fields.ts';
import { madeUpAddress } from '../../../schemas/runs/made-up-address.ts';
import { repeatLabel } from '../../../schemas/runs/waits.ts';
import { t } from '../../ui/language.ts';
import { Badge, Notice } from '../../ui/notice.tsx';
import { Origins } from '../status.tsx';
import { Value } from '../value.tsx';
import styles from './pending.module.css';

/** In the order of a mail. */
const mailLabels: Record<string, string> = {
  from: t('From', 'Von'),
  to: t('To', 'An'),
  cc: 'Cc',
  bcc: 'Bcc',
  subject: t('Subject', 'Betreff'),
  text: 'Text',
  body: t('Body', 'Inhalt'),
  html: t('HTML source', 'HTML-Quelltext'),
  attachments: t('Attachments', 'Anhänge'),
};
const mailBodies = ['text', 'body', 'html'];

export interface ProposalProps {
  tool: string;
  input: JsonObject;
  fixed?: string[];
  origins?: Record<string, string[]>;
  show?: Record<string, FieldView>;
  /** Shown in place of `input`, and marked. */
  edits?: JsonObject;
  editorOf?: (name: string, row: { label: string; isLong: boolean }) => ReactNode;
}

/** A call with every one of its values. */
export function Proposal({
  tool,
  input,
  fixed,
  origins = {},
  show = {},
  edits = {},
  editorOf,
}: ProposalProps) {
  const values = { ...input, ...edits };
  const isMail = /^g?mail\./.test(tool)
    ? 'text' in values || 'html' in values || 'subject' in values
    : 'to' in values && 'subject' in values;
  const inOrder = isMail ? Object.keys(mailLabels).filter((name) => name in values) : [];
  const Icon = isMail ? Mail : Wrench;
  const { [madeUpAddress.label]: caution, [repeatLabel]: repeat, ...fields } = show;
  return (
    <div className="stack">
      {repeat && 'value' in repeat && (
        <Notice
          tone="warn"
          title={t('This may write a second time', 'Das schreibt womöglich ein zweites Mal')}
        >
          <Value value={repeat.value} />
        </Notice>
      )}
      {caution && (
        <Notice tone="warn" title={t(madeUpAddress.label, madeUpAddress.germanLabel)}>
          {t(madeUpAddress.text, madeUpAddress.germanText)}
        </Notice>
      )}
      <div className={styles.sheet}>
        <p className={styles.tool}>
          <Icon aria-hidden /> <code>{tool}</code>
        </p>
        <dl>
          {[...new Set([...inOrder, ...Object.keys(values)])].map((name) => {
            const label = (isMail && own(mailLabels, name)) || escapeHidden(name);
            const isLong = isMail && mailBodies.includes(name);
            const isFixed = fixed?.includes(name);
            const value = own(values, name) ?? null;
            return (
              <Row
                key={name}
                label={label}
                isLong={isLong}
                marks={
                  <>
                    {isFixed && (
                      <Badge>
                        <Lock aria-hidden /> {t('fixed', 'fest')}
                      </Badge>
                    )}
                    {Object.hasOwn(edits, name) && <Badge tone="info">{t('edited', 'geändert')}</Badge>}
                    <Origins origins={own(origins, name)} />
                  </>
                }
              >
                {(!isFixed && editorOf?.(name, { label, isLong })) ||
                  (inOrder.includes(name) ? <Lines value={value} /> : <Value value={value} />)}
              </Row>
            );
          })}
        </dl>
      </div>
      {Object.keys(fields).length > 0 && (
        <div className="stack tight">
          <p className="soft">{t('For your information', 'Zu Ihrer Information')}</p>
          <FieldList fields={fields} />
        </div>
      )}
    </div>
  );
}

export function FieldList({
  fields,
  Shown = Value,
}: {
  fields: Record<string, FieldView>;
  Shown?: ComponentType<{ value: Json }>;
}) {
  return (
    <div className={styles.sheet}>
      <dl>
        {Object.entries(fields).map(([name, field]) => (
          <Row key={name} label={name} marks={'value' in field && <Origins origins={field.origins} />}>
            {'value' in field ? (
              <Shown value={field.value} />
            ) : (
              <span className="soft">
                <Badge>{t('No value', 'Kein Wert')}</Badge> {escapeHidden(field.noValue)}
              </span>
            )}
          </Row>
        ))}
      </dl>
    </div>
  );
}

function Lines({ value }: { value: Json }) {
  return (Array.isArray(value) && value.length > 0 ? value : [value]).map((line, index) => (
    <div key={index}>
      <Value value={line} />
    </div>
  ));
}

function Row(props: { label: string; marks: ReactNode; isLong?: boolean; children: ReactNode }) {
  return (
    <div className={styles.row} data-long={props.isLong}>
      <dt>{props.label}</dt>
      <dd>{props.children}</dd>
      <dd className={styles.marks}>{props.marks}</dd>
    </div>
  );
}
