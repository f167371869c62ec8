import { RotateCw } from 'lucide-react';
import { useLocation } from 'wouter';
import { hasEnded, type Run } from '../../../schemas/runs/run.ts';
import { ApiError, path, send } from '../../api/client.ts';
import { useChange } from '../../api/queries.ts';
import { Value } from '../../content/value.tsx';
import { Button } from '../../ui/button.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed } from '../../ui/states.tsx';

/** Cancel or delete. An interrupted run is discarded where its interruption is explained. */
export function EndButton({ run: { id, status, parent } }: { run: Run }) {
  const [, navigate] = useLocation();
  const cancelling = useChange(() => send('POST', path`/runs/${id}/cancel`), '/runs', '/inbox');
  const deleting = useChange(async () => {
    await send('DELETE', path`/runs/${id}`);
    navigate('/runs', { replace: true });
  }, '/runs');
  if (status === 'interrupted' || (hasEnded(status) && parent)) return null;
  const isInDoubt = deleting.error instanceof ApiError && deleting.error.code === 'write_in_doubt';
  // The keys close an open dialog when the run ends, so that "cancel" never turns into "delete".
  return hasEnded(status) ? (
    <>
      {isInDoubt && status === 'failed' && (
        <ConfirmButton
          label={t('Discard the run', 'Lauf verwerfen')}
          title={t('Discard this run?', 'Diesen Lauf verwerfen?')}
          change={cancelling}
        >
          {t(
            'One of its writes may or may not have arrived. Nobody will be asked about it, and the run cannot be retried.',
            'Ob einer seiner Schreibzugriffe angekommen ist, bleibt offen. Niemand wird danach gefragt, und der Lauf lässt sich nicht wiederholen.',
          )}
        </ConfirmButton>
      )}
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
    </>
  ) : (
    <ConfirmButton
      key="cancel"
      label={t('Cancel run', 'Lauf abbrechen')}
      title={t('Cancel this run?', 'Diesen Lauf abbrechen?')}
      change={cancelling}
    >
      {t(
        'It stops for good, with the runs that it called. What it has written stays, and a write that has begun may still arrive.',
        'Er endet endgültig, samt den Läufen, die er aufgerufen hat. Was er geschrieben hat, bleibt, und was schon unterwegs ist, kann noch ankommen.',
      )}
    </ConfirmButton>
  );
}

export function Failure({ run: { id, error, steps, parent }, isOwner }: { run: Run; isOwner: boolean }) {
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
          isOwner &&
          !parent && (
            <Button icon={RotateCw} isBusy={retrying.isPending} onClick={() => retrying.mutate()}>
              {t('Retry from this step', 'Ab diesem Schritt wiederholen')}
            </Button>
          )
        }
      >
        {error && <Value value={error.message} />}
        {isOwner && (
          <p className="soft">
            {parent
              ? t(
                  'It is retried with the run that called it.',
                  'Er wird mit dem aufrufenden Lauf wiederholt.',
                )
              : t(
                  'A retry repeats nothing that was already written.',
                  'Eine Wiederholung schreibt nichts ein zweites Mal.',
                )}
          </p>
        )}
      </Notice>
      <Failed error={retrying.error} />
    </>
  );
}
