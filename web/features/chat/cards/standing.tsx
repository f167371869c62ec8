import type { Card } from '../../../../schemas/chat/cards.ts';
import { path, send } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { InWords, Value } from '../../../content/value.tsx';
import { ConfirmButton } from '../../../ui/dialog.tsx';
import { formatDuration } from '../../../ui/format.ts';
import { read, t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Interrupted } from '../interrupted.tsx';

const remarks: Partial<Record<Card['status'], string>> = {
  denied: t(
    'You may not use this, so nothing was done.',
    'Sie dürfen das nicht verwenden, daher ist nichts geschehen.',
  ),
  deleted: t('Its run has been deleted.', 'Der Lauf wurde gelöscht.'),
};

/** How a card stands once it is decided. */
export function Standing({ card }: { card: Card }) {
  const { id, status, reason, input, run, step, seconds, output, error, interruption } = card;
  const cancelling = useChange(
    () => send('POST', path`/cards/${id}/cancel`),
    '/conversations',
    '/inbox',
    '/runs',
  );
  const remark = reason ? read(reason) : remarks[status];
  const facts = [
    step && `${t('Step', 'Schritt')}: ${step}`,
    seconds !== undefined && `${t('Duration', 'Dauer')}: ${formatDuration(seconds)}`,
  ].filter(Boolean);
  return (
    <>
      {remark && <p>{remark}</p>}
      {error && <Notice tone="bad">{read(error.message)}</Notice>}
      {output !== undefined && (
        <div>
          <InWords>
            <Value value={output} />
          </InWords>
        </div>
      )}
      {run && interruption && <Interrupted run={run} interruption={interruption} />}
      {facts.length > 0 && <p className="soft">{facts.join(' · ')}</p>}
      {Object.keys(input).length > 0 && (
        <details>
          <summary>{t('Input', 'Eingabe')}</summary>
          <InWords>
            <Value value={input} />
          </InWords>
        </details>
      )}
      {run && (status === 'running' || status === 'waiting') && (
        <div className="row">
          <ConfirmButton
            look="plain"
            label={t('Cancel run', 'Lauf abbrechen')}
            title={t('Cancel this run?', 'Diesen Lauf abbrechen?')}
            change={cancelling}
          >
            {t(
              'No further step begins. What it has written stays.',
              'Kein weiterer Schritt beginnt. Was er geschrieben hat, bleibt.',
            )}
          </ConfirmButton>
        </div>
      )}
    </>
  );
}
