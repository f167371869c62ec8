import { BookOpen, CircleHelp, FileText, ShieldCheck, Workflow } from 'lucide-react';
import { Link } from 'wouter';
import type { Card, CardRequest } from '../../../../schemas/chat/cards.ts';
import { path, send } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { ApprovalForm, QuestionForm } from '../../../content/pending.tsx';
import { Proposal } from '../../../content/pending/values.tsx';
import { StatusBadge } from '../../../content/status.tsx';
import { Value } from '../../../content/value.tsx';
import { t } from '../../../ui/language.ts';
import styles from '../chat.module.css';
import { Confirmation, type Decide } from './confirmation.tsx';
import { Standing } from './standing.tsx';

const kinds = {
  workflow: [Workflow, 'Workflow'],
  document: [FileText, t("Add to the agent's documents", 'Zu den Dokumenten des Agenten hinzufügen')],
  knowledge: [BookOpen, t('Add to global knowledge', 'Zum globalen Wissen hinzufügen')],
  approval: [ShieldCheck, t('Approval', 'Freigabe')],
  question: [CircleHelp, t('Question', 'Frage')],
} as const;

export function CardView({ card }: { card: Card }) {
  const { id, type, status, run, workflow } = card;
  const [Icon, kind] = kinds[type];
  const title = card.name ?? (workflow ? `${kind}: ${workflow}` : kind);
  const { mutateAsync } = useChange(
    (body: CardRequest) => send('POST', path`/cards/${id}`, { body }),
    '/conversations',
    '/inbox',
    '/runs',
  );
  return (
    <section className={`panel stack ${styles.card ?? ''}`} aria-label={title} data-open={card.mayDecide}>
      <div className="row apart">
        <div className="row">
          <Icon aria-hidden /> <h2>{title}</h2> <StatusBadge status={status} />
        </div>
        {run && type === 'workflow' && (
          <Link href={path`/runs/${run}`}>{t('Open the run', 'Lauf öffnen')}</Link>
        )}
      </div>
      <Body card={card} decide={mutateAsync} />
      {status === 'pending' && !card.mayDecide && (
        <p className="soft">{t('This waits for someone else.', 'Das wartet auf eine andere Person.')}</p>
      )}
    </section>
  );
}

function Body({ card, decide }: { card: Card; decide: Decide }) {
  const { type, mayDecide, text, input, tool = '' } = card;
  if (type === 'approval') {
    if (mayDecide) return <ApprovalForm approval={{ ...card, tool }} decide={decide} />;
    return (
      <details open={card.status === 'pending'}>
        <summary>
          <code>{tool}</code>
        </summary>
        <Proposal {...card} tool={tool} />
      </details>
    );
  }
  if (type === 'question') {
    if (mayDecide) return <QuestionForm id={card.id} text={text} answer={(answer) => decide({ answer })} />;
    return (
      <div className="stack tight">
        <p className="soft">
          <Value value={text} />
        </p>
        {input.answer !== undefined && <Value value={input.answer} />}
      </div>
    );
  }
  return mayDecide ? <Confirmation card={card} decide={decide} /> : <Standing card={card} />;
}
