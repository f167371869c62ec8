import { Play } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import type { Interruption } from '../../../schemas/runs/waits.ts';
import { path, send } from '../../api/client.ts';
import { useChange } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { formatEuros, formatTime } from '../../ui/format.ts';
import { language, t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed } from '../../ui/states.tsx';
import styles from './pending.module.css';
import { reasons } from './reasons.ts';
import { Proposal } from './values.tsx';
import { useLinkedVerdict, VerdictDialog, type Verdict } from './verdict.tsx';

interface Props {
  run: string;
  interruption: Interruption;
}

/** Why a run has stopped, and for its owner the ways on. */
export function InterruptionNotice({ isOwner = true, ...props }: Props & { isOwner?: boolean }) {
  const { id, reason, message, resumesAt, run: stopped = props.run } = props.interruption;
  const write = props.interruption.write ?? props.interruption.written;
  return (
    <div className="stack">
      <Notice tone="warn" title={reasons[reason].title}>
        <p>
          {resumesAt
            ? t(
                `The run tries again by itself: ${formatTime(resumesAt)}.`,
                `Der Lauf versucht es selbst erneut: ${formatTime(resumesAt)}.`,
              )
            : reasons[reason].remedy}
        </p>
        {write || reason === 'reconnect' || language !== 'en' ? (
          <details className="soft">
            <summary>{t('Technical details', 'Technische Angaben')}</summary>
            {escapeHidden(message)}
          </details>
        ) : (
          <p className="soft">{escapeHidden(message)}</p>
        )}
        {stopped !== props.run && (
          <Link href={path`/runs/${stopped}`}>
            {t('Open the run that has stopped', 'Angehaltenen Lauf öffnen')}
          </Link>
        )}
      </Notice>
      {write && (
        <div className="stack tight">
          <p className="soft">
            {t('Sent', 'Gesendet')}: {formatTime(write.sentAt)}
          </p>
          <Proposal {...write} />
        </div>
      )}
      {isOwner ? (
        // An open dialog must not pass to the next interruption.
        <WaysOn key={resumesAt ? reason : id} {...props} />
      ) : (
        !resumesAt && (
          <p className="soft">
            {t("Only the run's owner can make it go on.", 'Nur wem der Lauf gehört, kann ihn fortsetzen.')}
          </p>
        )
      )}
    </div>
  );
}

function WaysOn({ run, interruption }: Props) {
  const { id, write, written, needs, budget, resumesAt, run: stopped = run } = interruption;
  const [verdict, setVerdict] = useState<Verdict | undefined>(useLinkedVerdict(interruption));
  // Without a write in doubt, all children that have stopped go on together.
  const resuming = useChange(
    () => send('POST', path`/runs/${run}/resume`, { body: stopped === run ? { interruption: id } : {} }),
    '/runs',
    '/inbox',
  );
  const discarding = useChange(() => send('POST', path`/runs/${run}/discard`), '/runs', '/inbox');
  const raised = budget && formatEuros(budget.afterResumeEur);
  const plain = resumesAt ? t('Try now', 'Jetzt versuchen') : t('Resume', 'Fortsetzen');
  return (
    <>
      <Failed error={resuming.error} />
      <div className={styles.buttons}>
        {write ? (
          <>
            <Button onClick={() => setVerdict('done')}>
              {t('Yes, it arrived', 'Ja, es ist angekommen')}
            </Button>
            <Button onClick={() => setVerdict('not_done')}>
              {t('No, it is not there', 'Nein, es ist nicht da')}
            </Button>
          </>
        ) : written ? (
          <Button look="primary" onClick={() => setVerdict('result')}>
            {t('Enter the values', 'Werte eingeben')}
          </Button>
        ) : (
          <Button look="primary" icon={Play} isBusy={resuming.isPending} onClick={() => resuming.mutate()}>
            {raised ? t(`Raise the budget to ${raised}`, `Budget auf ${raised} erhöhen`) : plain}
          </Button>
        )}
        <ConfirmButton
          label={t('Discard run', 'Lauf verwerfen')}
          title={t('Discard this run?', 'Diesen Lauf verwerfen?')}
          change={discarding}
        >
          {t(
            'It ends as cancelled, and cannot be resumed. What it has written stays.',
            'Er endet als abgebrochen und lässt sich nicht fortsetzen. Was er geschrieben hat, bleibt.',
          )}
          {write && t(' Runs that called it end too.', ' Läufe, die ihn aufgerufen haben, enden ebenfalls.')}
        </ConfirmButton>
      </div>
      {verdict && (
        <VerdictDialog
          run={stopped}
          id={id}
          needs={needs}
          verdict={verdict}
          onClose={() => setVerdict(undefined)}
        />
      )}
    </>
  );
}
