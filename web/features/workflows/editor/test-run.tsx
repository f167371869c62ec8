import { X } from 'lucide-react';
import { Link } from 'wouter';
import { fieldsOfTrigger, Trigger } from '../../../../schemas/definitions/triggers.ts';
import type { JsonObject } from '../../../../schemas/json.ts';
import { hasEnded, type Run } from '../../../../schemas/runs/run.ts';
import { waitOfInterruption } from '../../../../schemas/waits/describe.ts';
import { path, send } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { FormFields, useIsUploading } from '../../../content/form-fields.tsx';
import { Value } from '../../../content/value.tsx';
import { OpenWait } from '../../../content/waits/open-wait.tsx';
import { Button, IconButton } from '../../../ui/button.tsx';
import { FormDialog } from '../../../ui/dialog.tsx';
import { read, t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Failed, Loaded } from '../../../ui/states.tsx';
import { ProgressBadge } from '../../runs/facts.tsx';
import { useStart } from '../list/use-start.ts';
import { Blocked, isReady } from './blocked.tsx';
import type { DraftProps } from './saving.tsx';

const title = t('Test run', 'Testlauf');

interface StartTestProps extends Pick<DraftProps, 'state'> {
  /** Of the test before. */
  input: JsonObject;
  onStarted: (run: string, input: JsonObject) => void;
  onClose: () => void;
}

export function StartTest({ state, input, onStarted, onClose }: StartTestProps) {
  const trigger = Trigger.safeParse(state.text.definition.trigger).data;
  const fields = trigger ? fieldsOfTrigger(trigger) : {};
  const stillAsked = Object.entries(input).filter(([name]) => Object.hasOwn(fields, name));
  const { values, setValues, start } = useStart(state.saved.key, Object.fromEntries(stillAsked));
  const starting = useChange(async () => {
    onStarted((await start({ draft: true, revision: state.saved.revision })).id, values);
  }, '/runs');
  const isUploading = useIsUploading();
  if (!isReady(state)) return <Blocked title={title} state={state} onClose={onClose} />;
  return (
    <FormDialog
      title={title}
      action={t('Start the test', 'Test starten')}
      change={starting}
      isIncomplete={isUploading}
      onClose={onClose}
    >
      <FormFields fields={fields} values={values} onChange={setValues} error={starting.error} />
      <Notice tone="warn">
        {t(
          'A test is a real run of the draft: what it writes is written.',
          'Ein Test ist ein echter Lauf des Entwurfs: Was er schreibt, ist geschrieben.',
        )}
      </Notice>
    </FormDialog>
  );
}

function Progress({ run }: { run: Run }) {
  const cancelling = useChange(() => send('POST', path`/runs/${run.id}/cancel`), '/runs', '/inbox');
  return (
    <>
      <div className="row apart">
        <span role="status">
          <ProgressBadge status={run.status} steps={run.steps} />
        </span>
        <Link href={path`/runs/${run.id}`}>{t(`Open run #${run.number}`, `Lauf #${run.number} öffnen`)}</Link>
      </div>
      {run.error && <Notice tone="bad">{read(run.error.message)}</Notice>}
      {run.reason && <Notice tone="neutral">{read(run.reason)}</Notice>}
      {run.interruption && <OpenWait wait={waitOfInterruption(run.id, run.interruption)} mayAct />}
      {run.pending.map((item) => (
        <OpenWait key={item.id} wait={item} />
      ))}
      {run.output !== null && (
        <section className="stack tight">
          <h3>{t('Result', 'Ergebnis')}</h3>
          <Value value={run.output} />
        </section>
      )}
      <Failed error={cancelling.error} />
      {!hasEnded(run.status) && (
        <div>
          <Button isBusy={cancelling.isPending} onClick={() => cancelling.mutate()}>
            {t('Cancel the run', 'Lauf abbrechen')}
          </Button>
        </div>
      )}
    </>
  );
}

interface TestRunProps {
  query: { data: Run | undefined; error: Error | null; refetch: () => unknown };
  onClose: () => void;
}

export function TestRun({ query, onClose }: TestRunProps) {
  return (
    <div className="stack">
      <div className="row apart">
        <h2>{title}</h2>
        <IconButton icon={X} label={t('Close the test run', 'Testlauf schließen')} onClick={onClose} />
      </div>
      <Loaded query={query}>{(run) => <Progress run={run} />}</Loaded>
    </div>
  );
}
