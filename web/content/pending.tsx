import type { AnswerRequest, DecisionRequest } from '../../schemas/runs/requests.ts';
import { InboxEntry, type Pending } from '../../schemas/runs/waits.ts';
import { ApiError, path, send } from '../api/client.ts';
import { useChange, useGet } from '../api/queries.ts';
import { formatTime } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { ApprovalForm } from './pending/approval.tsx';
import { QuestionForm } from './pending/question.tsx';
import { Proposal } from './pending/values.tsx';
import { Value } from './value.tsx';

export { ApprovalForm, QuestionForm };
export { InterruptionNotice } from './pending/interruption.tsx';

/** An approval or a question of a run. Who may not decide it only reads it. */
export function PendingItem({ item }: { item: Pending }) {
  const { error } = useGet(path`/inbox/${item.id}`, InboxEntry);
  const { mutateAsync } = useChange(
    (body: DecisionRequest | AnswerRequest) => send('POST', path`/${item.type}s/${item.id}`, { body }),
    '/inbox',
    '/runs',
  );
  if (error instanceof ApiError && error.status === 403) {
    return (
      <div className="stack">
        {item.type === 'approval' ? <Proposal {...item} /> : <Value value={item.text} />}
        <p className="soft">{t('This waits for someone else.', 'Das wartet auf eine andere Person.')}</p>
      </div>
    );
  }
  return (
    // The key keeps what was typed for one item from the next.
    <div className="stack" key={item.id}>
      {item.type === 'approval' ? (
        <ApprovalForm approval={item} decide={mutateAsync} />
      ) : (
        <QuestionForm id={item.id} text={item.text} answer={(answer) => mutateAsync({ answer })} />
      )}
      {item.expiresAt && (
        <p className="soft">
          {t('Expires', 'Läuft ab')}: {formatTime(item.expiresAt)}
        </p>
      )}
    </div>
  );
}
