import { Check, X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { Link } from 'wouter';
import { escapeHidden } from '../../../../schemas/hidden-text.ts';
import { limits } from '../../../../schemas/limits.ts';
import { BulkResult } from '../../../../schemas/runs/bulk.ts';
import type { DecisionRequest } from '../../../../schemas/runs/requests.ts';
import { call, path } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { useDeciding } from '../../../content/waits/use-deciding.ts';
import { Button } from '../../../ui/button.tsx';
import { TextInput } from '../../../ui/fields.tsx';
import { read, t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Failed } from '../../../ui/states.tsx';
import styles from './review.module.css';
import type { Selection } from './sheets.tsx';
import { Writes } from './writes.tsx';

type Decision = DecisionRequest['decision'];

export interface Decided extends BulkResult {
  decision: Decision;
  selection: Selection;
}

interface DecisionBarProps {
  selection: Selection;
  /** The buttons sleep while a page is turned, since the bar may move under the pointer. */
  isPageShown: boolean;
  onClear: () => void;
  onDecided: (decided: Decided) => void;
}

export function DecisionBar({ selection, isPageShown, onClear, onDecided }: DecisionBarProps) {
  const [comment, setComment] = useState('');
  const { buttonOf, error, isSent } = useDeciding(isPageShown);
  const { mutateAsync } = useChange(
    async (decision: Decision) => {
      const body = { ids: [...selection.keys()], decision, comment };
      onDecided({ decision, selection, ...(await call('POST', '/approvals/bulk', BulkResult, { body })) });
    },
    '/inbox',
    '/runs',
    '/conversations',
  );
  const { size } = selection;
  return (
    <section className={styles.bar} aria-label={t('Selected approvals', 'Ausgewählte Freigaben')}>
      <Failed error={error} />
      <div className="row">
        <div className={styles.comment}>
          <TextInput
            label={t('Comment for all', 'Kommentar für alle')}
            placeholder={t('Comment for all', 'Kommentar für alle')}
            isLabelHidden
            maxLength={limits.commentCharacters}
            value={comment}
            onChange={setComment}
          />
        </div>
        <Button look="quiet" disabled={isSent} onClick={onClear}>
          {t('Select none', 'Auswahl aufheben')}
        </Button>
        <Button look="danger" icon={X} {...buttonOf('reject', () => mutateAsync('reject'))}>
          {t(`Reject ${size}`, `${size} ablehnen`)}
        </Button>
        <Button look="primary" icon={Check} {...buttonOf('approve', () => mutateAsync('approve'))}>
          {t(`Approve ${size}`, `${size} freigeben`)}
        </Button>
      </div>
    </section>
  );
}

/** Says how many decisions have counted, and lists the others with their reasons. */
export function Outcome({ decision, selection, items }: Decided) {
  const notice = useRef<HTMLDivElement>(null);
  // The button that had the focus is gone.
  useEffect(() => notice.current?.focus(), []);
  const refused = items.filter(({ ok }) => !ok);
  const [done, all] = [items.length - refused.length, items.length];
  const title =
    decision === 'approve'
      ? t(`You have approved ${done} of ${all}`, `Sie haben ${done} von ${all} freigegeben`)
      : t(`You have rejected ${done} of ${all}`, `Sie haben ${done} von ${all} abgelehnt`);
  return (
    <div ref={notice} tabIndex={-1} className={styles.outcome}>
      <Notice tone={refused.length > 0 ? 'warn' : 'good'} title={title}>
        {decision === 'approve' && (
          <Writes ids={items.filter(({ ok }) => ok).map(({ id }) => id)} selection={selection} />
        )}
        {refused.length > 0 && (
          <ul aria-label={t('Refused', 'Nicht möglich')}>
            {refused.map(({ id, message }) => (
              <li key={id}>
                <Link href={path`/inbox/${id}`} target="_blank">
                  {selection.get(id)}
                </Link>
                : {message && escapeHidden(read(message))}
              </li>
            ))}
          </ul>
        )}
      </Notice>
    </div>
  );
}
