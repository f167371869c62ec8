import { Play } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import type { ResumeRequest } from '../../../schemas/runs/requests.ts';
import type { Interruption } from '../../../schemas/runs/waits.ts';
import { path, send } from '../../api/client.ts';
import { useChange } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { ConfirmButton, FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, TextArea } from '../../ui/fields.tsx';
import { formatEuros, formatTime } from '../../ui/format.ts';
import { language, t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed } from '../../ui/states.tsx';
import { Value } from '../value.tsx';
import styles from './pending.module.css';
import { reasons } from './reasons.ts';
import { resultIn } from './result.ts';
import { Proposal } from './values.tsx';

interface Props {
  run: string;
  interruption: Interruption;
}

/** Why a run has stopped, and for its owner the ways on. */
export function InterruptionNotice({ isOwner = true, ...props }: Props & { isOwner?: boolean }) {
  const { id, reason, message, resumesAt, write, run: stopped = props.run } = props.interruption;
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
  const { id, write, budget, resumesAt, run: stopped = run } = interruption;
  const [verdict, setVerdict] = useState<ResumeRequest['outcome']>();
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
      {verdict && <Verdict run={stopped} id={id} outcome={verdict} onClose={() => setVerdict(undefined)} />}
    </>
  );
}

function Verdict(props: {
  run: string;
  id?: string;
  outcome: ResumeRequest['outcome'];
  onClose: () => void;
}) {
  const { run, id, outcome, onClose } = props;
  const [typed, setTyped] = useState('');
  const [isSure, setSure] = useState(false);
  const reading = resultIn(typed);
  const settling = useChange(
    () => send('POST', path`/runs/${run}/resume`, { body: { interruption: id, outcome, result: reading } }),
    '/runs',
    '/inbox',
  );
  const isDone = outcome === 'done';
  return (
    <FormDialog
      title={isDone ? t('It arrived', 'Es ist angekommen') : t('It is not there', 'Es ist nicht da')}
      action={
        isDone ? t('Go on without sending', 'Ohne Senden fortfahren') : t('Send it again', 'Erneut senden')
      }
      change={settling}
      onClose={onClose}
    >
      <p>
        {isDone
          ? t(
              'Nothing is sent again, and the run goes on.',
              'Nichts wird erneut gesendet, und der Lauf geht weiter.',
            )
          : t(
              'Stellwerk waits until the first try can no longer arrive, and then sends it again. If it is there after all, it will be there twice.',
              'Stellwerk wartet, bis der erste Versuch nicht mehr ankommen kann, und sendet dann erneut. Ist es doch da, gibt es das danach doppelt.',
            )}
      </p>
      <Checkbox
        required
        label={t('I have looked in the other system', 'Ich habe im anderen System nachgesehen')}
        value={isSure}
        onChange={setSure}
      />
      {isDone && (
        <TextArea
          label={t('What the other system shows (optional)', 'Was das andere System zeigt (optional)')}
          placeholder="id: B-17"
          hint={t(
            'One "name: value" a line, or JSON. Without it, fields that come from the answer get no value.',
            'Ein „Name: Wert“ je Zeile, oder JSON. Ohne Angabe bleiben Felder aus der Antwort ohne Wert.',
          )}
          value={typed}
          onChange={setTyped}
        />
      )}
      {reading !== undefined && (
        <div className="panel">
          <Value value={reading} />
        </div>
      )}
    </FormDialog>
  );
}
