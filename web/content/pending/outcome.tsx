import { markIfUnverified } from '../../../schemas/accounts/unverified.ts';
import type { Outcome, WaitRequest } from '../../../schemas/runs/waits.ts';
import { language, t } from '../../ui/language.ts';
import type { Tone } from '../../ui/notice.tsx';
import { Value } from '../value.tsx';
import { Proposal } from './values.tsx';

export function describeOutcome(outcome: Outcome): [text: string, tone: Tone] {
  const by =
    'by' in outcome && outcome.by ? markIfUnverified(outcome.by, outcome.unverified, language) : undefined;
  const texts: Record<Outcome['status'], [string, Tone]> = {
    approved: [t(`Approved by ${by}`, `Freigegeben von ${by}`), 'good'],
    rejected: [t(`Rejected by ${by}`, `Abgelehnt von ${by}`), 'neutral'],
    answered: [t(`Answered by ${by}`, `Beantwortet von ${by}`), 'good'],
    done: [t(`It arrived, says ${by}`, `Angekommen, laut ${by}`), 'good'],
    not_done: [t(`It had not arrived, says ${by}`, `Nicht angekommen, laut ${by}`), 'info'],
    resumed: [by ? t(`Resumed by ${by}`, `Fortgesetzt von ${by}`) : t('Resumed', 'Fortgesetzt'), 'good'],
    expired: [t('The time ran out', 'Die Zeit ist abgelaufen'), 'neutral'],
  };
  return texts[outcome.status];
}

/** The comment, the answer or the result that came with a decision. */
export function Remark({ outcome }: { outcome: Outcome | null }) {
  if (!outcome) return null;
  const remark =
    'comment' in outcome
      ? outcome.comment
      : 'answer' in outcome
        ? outcome.answer
        : 'result' in outcome && outcome.result;
  return remark ? (
    <div>
      <Value value={remark} />
    </div>
  ) : null;
}

/** What was asked, with the values as they were approved. */
export function Asked({ item, outcome }: { item: WaitRequest; outcome: Outcome | null }) {
  if (item.type === 'approval')
    return <Proposal {...item} edits={outcome?.status === 'approved' ? outcome.edits : undefined} />;
  const write = item.type === 'interruption' && (item.write ?? item.written);
  return (
    <>
      <p className="panel">
        <Value value={item.type === 'question' ? item.text : item.message} />
      </p>
      {write && <Proposal {...write} />}
    </>
  );
}
