import { lazy, Suspense, useState } from 'react';
import { Field, TextArea } from '../../../../ui/fields.tsx';
import { t } from '../../../../ui/language.ts';
import type { CodeEditorProps } from '../code/editor.tsx';
import { TryCode } from '../code/try-code.tsx';
import { DeclaredFields } from '../parts/declared-fields.tsx';
import { FieldPicks } from '../parts/picks.tsx';
import { useFaultyLine, useNotes } from '../parts/problems.tsx';
import type { Spot } from '../parts/spot.ts';

function PlainEditor({ label, hint, problem, value, onChange }: CodeEditorProps) {
  return <TextArea isCode {...{ label, hint, problem, value, onChange }} />;
}

/** The editor is large, and few steps need it. Without a network, the code can still be edited as plain text. */
const CodeEditor = lazy(() => import('../code/editor.tsx').catch(() => ({ default: PlainEditor })));

export function CodeForm({ step, workflow }: { step: Spot; workflow: Spot }) {
  const code = step.at('code');
  const [failure, setFailure] = useState<{ code: string; line?: number }>();
  const label = t('JavaScript', 'JavaScript');
  const notes = useNotes(
    code,
    t(
      'Return an object with the fields under "Fills". round(x, 2) rounds money, and "filters" has the filters of templates.',
      'Geben Sie ein Objekt mit den Feldern unter „Füllt“ zurück. round(x, 2) rundet Beträge, „filters“ enthält die Filter der Vorlagen.',
    ),
  );
  const ofProblem = useFaultyLine(code);
  const ofFailure = failure?.code === code.text ? failure.line : undefined;
  return (
    <>
      <FieldPicks
        spot={step.at('reads')}
        label={t('Reads', 'Liest')}
        hint={t('The only fields that the code sees.', 'Nur diese Felder sieht der Code.')}
      />
      <Suspense
        fallback={
          <Field label={label}>{() => <p className="soft">{t('Loading…', 'Wird geladen …')}</p>}</Field>
        }
      >
        <CodeEditor
          label={label}
          {...notes}
          value={code.text}
          onChange={(text) => code.set(text || undefined)}
          names={step.at('reads').items.map(({ text }) => text)}
          faultyLine={ofProblem ?? ofFailure}
        />
      </Suspense>
      <TryCode step={step} workflow={workflow} onTried={setFailure} />
      <DeclaredFields
        isComputed
        spot={step.at('fills')}
        label={t('Fills', 'Füllt')}
        hint={t(
          'What the code returns. null means no value.',
          'Was der Code zurückgibt. null heißt: kein Wert.',
        )}
      />
    </>
  );
}
