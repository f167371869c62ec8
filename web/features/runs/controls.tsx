import { RotateCw } from 'lucide-react';
import { useLocation } from 'wouter';
import { hasEnded, type Run } from '../../../schemas/runs/run.ts';
import { path, send } from '../../api/client.ts';
import { useChange } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Value } from '../../content/value.tsx';
import { Button } from '../../ui/button.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { read, t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed } from '../../ui/states.tsx';
import { isOnVersion, MoveButton, RerunButton } from './move.tsx';

/** Cancel or delete. A run that has stopped is discarded where the cause is explained. */
export function EndButton({ run: { id, status, parent } }: { run: Run }) {
  const [, navigate] = useLocation();
  const cancelling = useChange(() => send('POST', path`/runs/${id}/cancel`), '/runs', '/inbox');
  const deleting = useChange(async () => {
    await send('DELETE', path`/runs/${id}`);
    navigate('/runs', { replace: true });
  }, '/runs');
  if (status === 'interrupted' || (hasEnded(status) && parent)) return null;
  // The keys close an open dialog when the run ends, so that "cancel" never turns into "delete".
  return hasEnded(status) ? (
    <ConfirmButton
      key="delete"
      label={t('Delete run', 'Lauf löschen')}
      title={t('Delete this run?', 'Diesen Lauf löschen?')}
      change={deleting}
    >
      {t(
        'Its values and its journal are removed for good, with the runs that it called. What it has written elsewhere stays.',
        'Seine Werte und sein Verlauf werden endgültig entfernt, samt den Läufen, die er aufgerufen hat. Was er anderswo geschrieben hat, bleibt.',
      )}
    </ConfirmButton>
  ) : (
    <ConfirmButton
      key="cancel"
      label={t('Cancel run', 'Lauf abbrechen')}
      title={t('Cancel this run?', 'Diesen Lauf abbrechen?')}
      change={cancelling}
    >
      {t(
        'It stops for good, with the runs that it called. What it has written stays unless the run is undone, and a write that has begun may still arrive.',
        'Er endet endgültig, samt den Läufen, die er aufgerufen hat. Was er geschrieben hat, bleibt, sofern der Lauf nicht zurückgenommen wird. Was schon unterwegs ist, kann noch ankommen.',
      )}
    </ConfirmButton>
  );
}

/** Gives up a failed run, and with it any write in doubt. */
export function DiscardButton({ id }: { id: string }) {
  const discarding = useChange(() => send('POST', path`/runs/${id}/discard`), '/runs', '/inbox');
  return (
    <ConfirmButton
      label={t('Discard the run', 'Lauf verwerfen')}
      title={t('Discard this run?', 'Diesen Lauf verwerfen?')}
      change={discarding}
    >
      {t(
        'It ends as cancelled, and cannot be retried. What it has written stays unless the run is undone. If it is unknown whether one of its writes has arrived, nobody will be asked about that.',
        'Er gilt dann als abgebrochen und lässt sich nicht wiederholen. Was er geschrieben hat, bleibt, sofern der Lauf nicht zurückgenommen wird. Ist unklar, ob einer seiner Schreibzugriffe angekommen ist, wird niemand danach gefragt.',
      )}
    </ConfirmButton>
  );
}

export function SkipUndoButton({ id }: { id: string }) {
  const skipping = useChange(() => send('POST', path`/runs/${id}/skip-undo`), '/runs', '/inbox');
  return (
    <ConfirmButton
      look={undefined}
      label={t('Skip and go on', 'Überspringen und fortfahren')}
      title={t('Leave this write as it is?', 'Diesen Schreibzugriff bestehen lassen?')}
      change={skipping}
    >
      {t(
        'It is listed as not taken back, and the undo goes on with the writes before it.',
        'Er wird als nicht zurückgenommen vermerkt, und die Rücknahme fährt mit den früheren fort.',
      )}
    </ConfirmButton>
  );
}

export function Failure({ run, mayOperate }: { run: Run; mayOperate: boolean }) {
  const { id, version, error, steps, parent, undo, undoRequest, undoes } = run;
  const isOwner = useSession().me.id === run.owner;
  const mayGoOn = mayOperate && !undo && undoRequest?.status !== 'pending';
  const retrying = useChange(() => send('POST', path`/runs/${id}/retry`), '/runs');
  const step = steps.findLast((each) => each.id === error?.step)?.name;
  return (
    <>
      <Notice
        tone="bad"
        title={
          step
            ? t(`Failed at "${step}"`, `Fehlgeschlagen bei „${step}“`)
            : t('The run has failed', 'Der Lauf ist fehlgeschlagen')
        }
        action={
          mayGoOn &&
          !parent && (
            <div className="row">
              <Button icon={RotateCw} isBusy={retrying.isPending} onClick={() => retrying.mutate()}>
                {t('Retry from this step', 'Ab diesem Schritt wiederholen')}
              </Button>
              {undoes && <SkipUndoButton id={id} />}
              <DiscardButton id={id} />
            </div>
          )
        }
      >
        {error && <Value value={read(error.message)} />}
        {mayGoOn && (
          <p className="soft">
            {parent
              ? t(
                  'It is retried with the run that called it.',
                  'Er wird mit dem aufrufenden Lauf wiederholt.',
                )
              : t(
                  'A retry repeats nothing that was already written.',
                  'Eine Wiederholung schreibt nichts ein zweites Mal.',
                )}{' '}
            {isOnVersion(run) &&
              t(
                `It stays on version ${version}. If the fault is in the workflow, publish a fixed version and move the run there.`,
                `Der Lauf bleibt dabei auf Version ${version}. Liegt der Fehler im Workflow, veröffentlichen Sie eine korrigierte Version, und ziehen Sie den Lauf dorthin um.`,
              )}
          </p>
        )}
      </Notice>
      {mayOperate && isOnVersion(run) && (
        <div className="row">
          <MoveButton run={run} />
          {isOwner && <RerunButton run={run} />}
        </div>
      )}
      <Failed error={retrying.error} />
    </>
  );
}
