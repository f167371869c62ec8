import { Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Run } from '../../../schemas/runs/run.ts';
import {
  isUndoable,
  reasonsForLeaving,
  UndoPreview,
  type LeftWrites,
  type NamedWrite,
} from '../../../schemas/runs/undo.ts';
import { toolTitle } from '../../../schemas/waits/tool-titles.ts';
import { ApiError, path, send } from '../../api/client.ts';
import { useChange, useGet } from '../../api/queries.ts';
import { StatusBadge } from '../../content/status.tsx';
import { Value } from '../../content/value.tsx';
import { reader } from '../../content/waits/reader.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { read, t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { DiscardButton } from './controls.tsx';
import styles from './undo.module.css';
import { useWorkflowNames } from './workflow-names.ts';

export function UndoButton({ run }: { run: Run }) {
  if (
    !isUndoable(run.status) ||
    run.parent ||
    run.undoes ||
    run.undo ||
    run.undoRequest?.status === 'pending'
  )
    return null;
  // A run that is retried and stops again may have written since.
  return <OfferOfUndo key={run.endedAt} run={run} />;
}

const usePreview = (run: Run) => useGet(path`/runs/${run.id}/undo`, UndoPreview);

/** Shows nothing for a run that has written nothing. If the preview is refused, the dialog says why. */
function OfferOfUndo({ run }: { run: Run }) {
  const [isAsking, setAsking] = useState(false);
  const { data, errorUpdateCount } = usePreview(run);
  const isOffered = data ? data.takesBack.length + data.left.length > 0 : errorUpdateCount > 0;
  if (!isOffered) return null;
  return (
    <>
      <Button icon={Undo2} onClick={() => setAsking(true)}>
        {t('Undo', 'Zurücknehmen')}
      </Button>
      {isAsking && <UndoDialog run={run} onClose={() => setAsking(false)} />}
    </>
  );
}

function UndoDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const preview = usePreview(run);
  const undoing = useChange(() => send('POST', path`/runs/${run.id}/undo`), '/runs', '/inbox');
  const isInDoubt = preview.error instanceof ApiError && preview.error.code === 'write_in_doubt';
  return (
    <FormDialog
      title={t('Undo this run?', 'Diesen Lauf zurücknehmen?')}
      action={t('Undo', 'Zurücknehmen')}
      change={undoing}
      isIncomplete={!preview.isSuccess || preview.data.takesBack.length === 0}
      onClose={onClose}
    >
      <Loaded query={preview}>
        {({ takesBack, moreTakenBack, ...left }) => (
          <>
            {takesBack.length === 0 ? (
              <p>
                {t(
                  'There is nothing that can be taken back.',
                  'Es gibt nichts, was sich zurücknehmen lässt.',
                )}
              </p>
            ) : (
              <WriteList
                title={t('Will be taken back, in this order', 'Wird zurückgenommen, in dieser Reihenfolge')}
                more={moreTakenBack}
              >
                {takesBack.map((write, index) => (
                  <WriteItem key={index} write={write} of={run}>
                    {t('with', 'mit')} <ToolName tool={write.undoTool} titles={write.undoTitles} />
                  </WriteItem>
                ))}
              </WriteList>
            )}
            <Left {...left} of={run} title={t('Will stay as it is', 'Bleibt bestehen')} />
            {takesBack.length > 0 && (
              <p className="soft">
                {t(
                  'A new run does this, and asks for approvals where the workflow says so.',
                  'Das erledigt ein neuer Lauf, der Freigaben einholt, wo der Workflow es vorsieht.',
                )}{' '}
                {run.status === 'failed' &&
                  t(
                    'This run can then no longer be retried.',
                    'Dieser Lauf lässt sich danach nicht mehr wiederholen.',
                  )}
              </p>
            )}
          </>
        )}
      </Loaded>
      {isInDoubt && (
        <div>
          <DiscardButton id={run.id} />
        </div>
      )}
    </FormDialog>
  );
}

/** Where the undo of a run stands, with the way to it. */
export function UndoStanding({ run }: { run: Run }) {
  const { undo, undoRequest } = run;
  const { nameOf } = useWorkflowNames();
  if (undoRequest?.status === 'pending')
    return <Notice title={t('This run is about to be undone', 'Dieser Lauf wird gleich zurückgenommen')} />;
  if (undoRequest) {
    return (
      <Notice
        tone="warn"
        title={t('This run could not be undone', 'Dieser Lauf ließ sich nicht zurücknehmen')}
      >
        <Value value={undoRequest.message ? read(undoRequest.message) : ''} />
      </Notice>
    );
  }
  if (!undo) return null;
  const isWhole = undo.status === 'completed' && undo.left.length === 0;
  return (
    <Notice
      tone={isWhole ? 'good' : undo.left.length > 0 || undo.status === 'failed' ? 'warn' : 'info'}
      title={titleOf(undo)}
    >
      <p className="row">
        <Link href={path`/runs/${undo.run}`}>{`${nameOf(run.workflow)} #${undo.number}`}</Link>
        <StatusBadge status={undo.status} />
      </p>
      <Left {...undo} of={run} title={t('Not taken back', 'Nicht zurückgenommen')} />
      {undo.status === 'rejected' && undo.left.some(({ reason }) => reason === 'not_reached') && (
        <p className="soft">
          {t(
            'On the page of the undo, its owner can skip the rejected write and go on with the others.',
            'Auf der Seite der Rücknahme lässt sich der abgelehnte Schreibzugriff überspringen, um mit den übrigen fortzufahren.',
          )}
        </p>
      )}
    </Notice>
  );
}

function titleOf({ status, left }: NonNullable<Run['undo']>): string {
  switch (status) {
    case 'completed':
      return left.length === 0
        ? t('This run has been undone', 'Dieser Lauf wurde zurückgenommen')
        : t(
            'This run has been undone as far as possible',
            'Dieser Lauf wurde zurückgenommen, soweit möglich',
          );
    case 'failed':
      return t('The undo of this run has failed', 'Die Rücknahme dieses Laufs ist fehlgeschlagen');
    case 'rejected':
    case 'cancelled':
      return t('The undo of this run has ended early', 'Die Rücknahme dieses Laufs wurde vorzeitig beendet');
    default:
      return t('This run is being undone', 'Dieser Lauf wird zurückgenommen');
  }
}

function Left({ left, moreLeft, of, title }: LeftWrites & { of: Run; title: string }) {
  return (
    left.length > 0 && (
      <WriteList title={title} more={moreLeft}>
        {left.map((write, index) => (
          <WriteItem key={index} write={write} of={of}>
            <ToolName tool={write.tool} titles={write.titles} />, {read(reasonsForLeaving[write.reason])}
          </WriteItem>
        ))}
      </WriteList>
    )
  );
}

function ToolName({ tool, titles }: Pick<NamedWrite, 'tool' | 'titles'>) {
  const title = toolTitle(tool, reader, titles);
  return <span title={tool}>{t(`“${title}”`, `„${title}“`)}</span>;
}

function WriteList({ title, more, children }: { title: string; more?: number; children: ReactNode }) {
  return (
    <section className={styles.writes} aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {children}
        {more !== undefined && <li>{t(`and ${more} more`, `und ${more} weitere`)}</li>}
      </ul>
    </section>
  );
}

function WriteItem({ write, of, children }: { write: NamedWrite; of: Run; children: ReactNode }) {
  const { nameOf } = useWorkflowNames();
  return (
    <li>
      {write.name}
      {write.run !== of.id && (
        <>
          {' ('}
          <Link href={path`/runs/${write.run}`}>{`${nameOf(write.workflow)} #${write.number}`}</Link>)
        </>
      )}{' '}
      <span className="soft">– {children}</span>
    </li>
  );
}
