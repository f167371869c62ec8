import { ExternalLink } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { Link } from 'wouter';
import { listOf, objectOf } from '../../../compiler/outline/loose.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../schemas/json.ts';
import { hasEnded, RunContext, type Run } from '../../../schemas/runs/run.ts';
import { describeWait, waitOfInterruption } from '../../../schemas/waits/describe.ts';
import { describeShownFields } from '../../../schemas/waits/values.ts';
import { path } from '../../api/client.ts';
import { useGet } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { WithDocuments } from '../../content/evidence/with-documents.tsx';
import { statuses } from '../../content/status.tsx';
import { FileLink, InWords, Value } from '../../content/value.tsx';
import { OpenWait } from '../../content/waits/open-wait.tsx';
import { reader } from '../../content/waits/reader.ts';
import { ValueList } from '../../content/waits/values.tsx';
import { formatEuros, formatTime } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Page, Tabs } from '../../ui/page.tsx';
import { Loaded, Loading } from '../../ui/states.tsx';
import { ItemList } from '../inbox/list.tsx';
import { EventNotice } from './awaited-event.tsx';
import { EndButton, Failure, SkipUndoButton } from './controls.tsx';
import { Duration, ProgressBadge, UndoBadge, VersionBadge, YouBadge } from './facts.tsx';
import { LongValue } from './long-value.tsx';
import { MoveButton } from './move.tsx';
import styles from './runs.module.css';
import { Timeline } from './timeline.tsx';
import { UndoButton, UndoStanding } from './undo.tsx';
import { useLiveRun } from './use-run.ts';
import { useRunNames } from './workflow-names.ts';

const Graph = lazy(async () => ({ default: (await import('../graph/graph.tsx')).WorkflowGraph }));

export function RunPage({ id, isGraph }: { id: string; isGraph?: boolean }) {
  const live = useLiveRun(id);
  const context = useGet(path`/runs/${id}/context`, RunContext).data;
  const { definition, temporalUrl, labels } = context ?? {};
  const nameOf = useRunNames();
  const run = live.data;
  const { me } = useSession();
  const isOwner = run?.owner === me.id;
  const mayOperate = isOwner || context?.mayOperate === true;
  const tabs = [
    [path`/runs/${id}`, t('Timeline', 'Verlauf')],
    [path`/runs/${id}/graph`, t('Graph', 'Diagramm')],
  ] as const;
  return (
    <Page
      back={{ to: '/runs', label: t('Runs', 'Läufe') }}
      title={run ? nameOf(run, run.title) : t('Run', 'Lauf')}
      badges={
        run && (
          <>
            <span role="status">
              <ProgressBadge status={run.status} steps={run.steps} />
            </span>
            <UndoBadge run={run} />
            <VersionBadge run={run} />
            <YouBadge run={run} />
          </>
        )
      }
      description={run && <Summary run={run} />}
      actions={
        <>
          {temporalUrl && (
            <a className={styles.outward} href={temporalUrl} target="_blank" rel="noreferrer">
              Temporal <ExternalLink aria-hidden />
            </a>
          )}
          {run && mayOperate && !hasEnded(run.status) && <MoveButton run={run} />}
          {run && mayOperate && <UndoButton run={run} />}
          {run && (hasEnded(run.status) ? isOwner : mayOperate) && <EndButton run={run} />}
        </>
      }
    >
      <Loaded query={live}>
        {(run) => (
          <>
            {live.isLost && (
              <Notice tone="warn">
                {t(
                  'The connection is lost. This page catches up once it is back.',
                  'Die Verbindung ist unterbrochen. Sobald sie wieder steht, aktualisiert sich diese Seite.',
                )}
              </Notice>
            )}
            <Standing run={run} definition={definition} mayOperate={mayOperate} />
            {isJsonObject(definition) && <Tabs label={t('View', 'Ansicht')} tabs={tabs} />}
            <div className={styles.columns}>
              {isGraph && isJsonObject(definition) ? (
                <OnGraph run={run} labels={labels} definition={definition} />
              ) : (
                <>
                  <Timeline run={run} labels={labels} />
                  <Values run={run} labels={labels} />
                </>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ run }: { run: Run }) {
  return (
    <>
      {formatTime(run.createdAt)} · <Duration from={run.createdAt} to={run.endedAt} />
      {run.costEur > 0 && ` · ${formatEuros(run.costEur)}`}
      {run.undoes && (
        <>
          {' · '}
          <Link href={path`/runs/${run.undoes.run}`}>
            {t(`Takes back run #${run.undoes.number}`, `Nimmt Lauf #${run.undoes.number} zurück`)}
          </Link>
        </>
      )}
      {run.parent && (
        <>
          {' · '}
          <Link href={path`/runs/${run.parent}`}>{t('The run that called it', 'Aufrufender Lauf')}</Link>
        </>
      )}
    </>
  );
}

/** What the run waits for or needs from a person, or why it has ended. */
function Standing({ run, definition, mayOperate }: { run: Run; definition?: Json; mayOperate: boolean }) {
  const { id, status, reason, interruption, pending } = run;
  const nameOf = useRunNames();
  const only = pending.length === 1 ? pending[0] : undefined;
  const maySkip = mayOperate && status === 'rejected' && !!run.undoes?.remaining;
  return (
    <>
      {status === 'failed' && <Failure run={run} mayOperate={mayOperate} />}
      {reason && (
        <Notice tone="neutral" title={statuses[status][0]} action={maySkip && <SkipUndoButton id={id} />}>
          <Value value={read(reason)} />
        </Notice>
      )}
      <UndoStanding run={run} />
      {interruption && <OpenWait wait={waitOfInterruption(id, interruption)} mayAct={mayOperate} />}
      {run.steps.map(
        ({ id: step, startedAt, event, until }) =>
          event && <EventNotice key={step + startedAt} {...{ event, step, definition, until, mayOperate }} />,
      )}
      {only && (
        <section key={only.id} className="panel stack">
          <h2>
            {describeWait(only, reader).kind.name}
            {only.run !== id && `: ${nameOf(only, undefined)}`}
          </h2>
          <OpenWait wait={only} />
        </section>
      )}
      {pending.length > 1 && <ItemList items={pending} />}
    </>
  );
}

type LabelledRun = { run: Run } & Pick<RunContext, 'labels'>;

function OnGraph({ run, labels, definition }: LabelledRun & { definition: JsonObject }) {
  const [selected, setSelected] = useState<'workflow' | 'trigger' | number>('workflow');
  const step = typeof selected === 'number' && Array.isArray(definition.steps) && definition.steps[selected];
  const hasBranches = listOf(definition.steps).some((each) => objectOf(each).kind === 'parallel');
  return (
    <>
      <div className="stack tight">
        <div className={styles.graph} data-branches={hasBranches}>
          <Suspense fallback={<Loading />}>
            <Graph definition={definition} run={run} selected={selected} onSelect={setSelected} />
          </Suspense>
        </div>
        <p className="soft">
          {t('Choose a step to see what it did.', 'Wählen Sie einen Schritt, um zu sehen, was er getan hat.')}
        </p>
      </div>
      <div className="stack">
        {isJsonObject(step) && typeof step.id === 'string' && <Timeline run={run} step={step.id} />}
        <Values run={run} labels={labels} />
      </div>
    </>
  );
}

function Values({ run: { output, fields, files, abridged }, labels }: LabelledRun) {
  const values = describeShownFields(fields, labels);
  return (
    <div className="stack">
      {output !== null && (
        <section className="stack tight">
          <h2>{t('Result', 'Ergebnis')}</h2>
          <div className="panel">
            <InWords>
              <LongValue value={output} />
            </InWords>
          </div>
        </section>
      )}
      {files && (
        <section className="stack tight">
          <h2>{t('Files', 'Dateien')}</h2>
          <div className="panel row">
            {files.map((file) => (
              <FileLink key={file.id} file={file} />
            ))}
          </div>
        </section>
      )}
      <section className="stack tight">
        <h2>{t('Fields', 'Felder')}</h2>
        {Object.keys(fields).length > 0 ? (
          <WithDocuments values={values}>
            <ValueList values={values} Shown={LongValue} />
          </WithDocuments>
        ) : (
          <p className="soft">{t('No field is filled.', 'Kein Feld ist gefüllt.')}</p>
        )}
        {abridged && (
          <p className="soft">
            {t(
              'Large values are left out while the run works, and long lists of runs are cut.',
              'Große Werte fehlen, solange der Lauf arbeitet, und lange Listen von Läufen sind gekürzt.',
            )}
          </p>
        )}
      </section>
    </div>
  );
}
