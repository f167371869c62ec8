import { useState } from 'react';
import { TriedCode } from '../../../../../schemas/definitions/code.ts';
import { isJsonObject, parseForeignJson, type JsonObject } from '../../../../../schemas/json.ts';
import { call } from '../../../../api/client.ts';
import { useChange } from '../../../../api/queries.ts';
import { Value } from '../../../../content/value.tsx';
import { Button } from '../../../../ui/button.tsx';
import { Select, TextArea } from '../../../../ui/fields.tsx';
import { read, t } from '../../../../ui/language.ts';
import { Notice } from '../../../../ui/notice.tsx';
import { Failed } from '../../../../ui/states.tsx';
import type { Spot } from '../parts/spot.ts';
import { usePastRuns } from '../templates/past-run.tsx';
import styles from './code.module.css';

const ownValues = 'own';

function valuesIn(text: string): JsonObject | undefined {
  try {
    const values = parseForeignJson(text.trim() || '{}');
    return isJsonObject(values) ? values : undefined;
  } catch {
    return undefined;
  }
}

interface TryCodeProps {
  step: Spot;
  workflow: Spot;
  /** Gets the code that was tried, and the line at which it has failed. */
  onTried: (tried: { code: string; line?: number }) => void;
}

export function TryCode({ step, workflow, onTried }: TryCodeProps) {
  const { runs, options } = usePastRuns();
  const [chosen, choose] = useState<string>();
  const [typed, setTyped] = useState('');
  const source = chosen ?? runs.data?.items[0]?.id ?? ownValues;
  const values = valuesIn(typed);
  const trying = useChange(async () => {
    const { timezone, locale } = workflow.object;
    const given = source === ownValues ? { values } : { run: source };
    const tried = await call('POST', '/try-code', TriedCode, {
      body: { step: step.object, timezone, locale, ...given },
    });
    onTried({ code: step.at('code').text, line: tried.error?.line });
    return tried;
  });
  return (
    <div role="group" aria-label={t('Try the code', 'Code ausprobieren')} className="stack tight">
      <Select
        label={t('Try it on', 'Ausprobieren mit')}
        options={[...options, [ownValues, t('Values that I type', 'Eigenen Werten')]]}
        value={source}
        onChange={choose}
      />
      {source === ownValues && (
        <TextArea
          isCode
          label={t('Values, as JSON', 'Werte, als JSON')}
          placeholder={`{ "${step.at('reads').at(0).text || 'amount'}": 100 }`}
          problem={values ? undefined : t('This is not a JSON object.', 'Das ist kein JSON-Objekt.')}
          value={typed}
          onChange={setTyped}
        />
      )}
      <div>
        <Button
          isBusy={trying.isPending}
          disabled={runs.isPending || (source === ownValues && !values)}
          onClick={() => trying.mutate()}
        >
          {t('Try the code', 'Code ausprobieren')}
        </Button>
      </div>
      <Failed error={trying.error ?? runs.error} />
      <div role="status" className="stack tight">
        {trying.data && <Outcome {...trying.data} />}
      </div>
    </div>
  );
}

function Outcome({ values, overwritten, fields, error, logs }: TriedCode) {
  const filled = Object.entries(fields).map(
    ([name, field]) => [name, 'value' in field ? field.value : null] as const,
  );
  return (
    <>
      {error ? (
        <Notice tone="bad">{read(error.message)}</Notice>
      ) : (
        <div className="panel">
          {filled.length ? (
            <Value value={Object.fromEntries(filled)} />
          ) : (
            t('It works, and fills no field yet.', 'Der Code läuft, füllt aber noch kein Feld.')
          )}
        </div>
      )}
      {overwritten.length > 0 && (
        <Notice tone="warn">
          {t(
            `The run has since overwritten ${overwritten.join(', ')}. The code has read the latest value.`,
            `Der Lauf hat ${overwritten.join(', ')} seither überschrieben. Der Code hat den letzten Wert gelesen.`,
          )}
        </Notice>
      )}
      {logs.length > 0 && <pre className={styles.log}>{logs.join('\n')}</pre>}
      <details>
        <summary>{t('What it has read', 'Was er gelesen hat')}</summary>
        <Value value={values} />
      </details>
    </>
  );
}
