import { Checkbox } from '../../../../ui/fields.tsx';
import { t } from '../../../../ui/language.ts';
import { ResultField } from '../parts/field-name.tsx';
import { AddButton, Card, Folded, Section } from '../parts/groups.tsx';
import { Amount, Choice, Duration, Flag, Text } from '../parts/inputs.tsx';
import { Offered } from '../parts/offered.ts';
import { FieldPicks } from '../parts/picks.tsx';
import { GroupNote } from '../parts/problems.tsx';
import type { Spot } from '../parts/spot.ts';
import { Template } from '../parts/template.tsx';
import { Properties, Value } from '../parts/value.tsx';
import { ModelChoice } from './model-choice.tsx';
import { useCallee, WorkflowChoice } from './callee.tsx';

export function SupervisorForm({ step }: { step: Spot }) {
  const [workflows, ownsPrompt] = [step.at('workflows'), step.at('allowPromptEditing')];
  const keys = ['model', 'maxIterations', 'timeoutSeconds', 'allowPromptEditing', 'systemPrompt'];
  return (
    <>
      <Text isLong spot={step.at('goal')} label={t('Goal', 'Ziel')} />
      <Template spot={step.at('task')} label={t('The case at hand', 'Der vorliegende Fall')} />
      <FieldPicks spot={step.at('reads')} label={t('Reads', 'Liest')} />
      <ResultField spot={step.at('into')} label={t('Field for its result', 'Feld für das Ergebnis')} />
      <Section title={t('Workflows that it can call', 'Aufrufbare Workflows')} spot={workflows}>
        {workflows.items.map((use, index) => (
          <Card key={index} spot={use} title={use.at('workflow').text || `Workflow ${index + 1}`}>
            <Supervised use={use} />
          </Card>
        ))}
        <AddButton onClick={() => workflows.add({})}>{t('Add a workflow', 'Workflow hinzufügen')}</AddButton>
      </Section>
      <Folded title={t('Model and limits', 'Modell und Grenzen')} spots={keys.map((key) => step.at(key))}>
        <ModelChoice spot={step.at('model')} />
        <Amount
          spot={step.at('maxIterations')}
          label={t('Most replies of the model', 'Höchstzahl der Modellantworten')}
          placeholder="5"
        />
        <Duration
          spot={step.at('timeoutSeconds')}
          label={t('Time for each reply', 'Zeit je Antwort')}
          hint={t('3 minutes by default.', 'Ohne Angabe 3 Minuten.')}
        />
        <Flag
          spot={ownsPrompt}
          label={t('Replace the system prompt', 'Systemprompt ersetzen')}
          onChange={(isOn) =>
            step.change(
              isOn
                ? { allowPromptEditing: true }
                : { allowPromptEditing: undefined, systemPrompt: undefined },
            )
          }
        />
        {ownsPrompt.value === true && (
          <Text isLong spot={step.at('systemPrompt')} label={t('System prompt', 'Systemprompt')} />
        )}
      </Folded>
    </>
  );
}

function Supervised({ use }: { use: Spot }) {
  const { form, steps } = useCallee(use.at('workflow').text);
  const [respondWith, inputSchema] = [use.at('respondWith'), use.at('inputSchema')];
  const answer = t('Step whose result the model gets', 'Schritt, dessen Ergebnis das Modell erhält');
  return (
    <>
      <GroupNote spot={use} />
      <WorkflowChoice spot={use.at('workflow')} />
      <Text
        isLong
        spot={use.at('description')}
        label={t('When to choose it', 'Wann er zu wählen ist')}
        placeholder={t('Its own description', 'Seine eigene Beschreibung')}
      />
      <Folded spots={['fixed', 'maxCalls', 'respondWith', 'inputSchema'].map((key) => use.at(key))}>
        <Amount spot={use.at('maxCalls')} label={t('Most calls', 'Höchstzahl der Aufrufe')} />
        {steps.length ? (
          <Choice
            spot={respondWith}
            label={answer}
            options={[['', t('Its output', 'Sein Ergebnis')], ...steps]}
          />
        ) : (
          <Text spot={respondWith} label={answer} />
        )}
        <Section
          title={t('Fixed values', 'Feste Werte')}
          spot={use.at('fixed')}
          hint={t('The model neither sees nor changes them.', 'Das Modell sieht und ändert sie nicht.')}
        >
          <Properties spot={use.at('fixed')} schema={form} shows="given" />
        </Section>
        <Checkbox
          label={t('Describe its input by a JSON Schema', 'Eingabe mit einem JSON-Schema beschreiben')}
          hint={t('Otherwise the model fills in its form.', 'Sonst füllt das Modell sein Formular aus.')}
          value={inputSchema.value !== undefined}
          onChange={(isOn) =>
            inputSchema.set(isOn ? { type: 'object', properties: form.properties ?? {} } : undefined)
          }
        />
        {inputSchema.value !== undefined && (
          <Offered value={undefined}>
            <Value spot={inputSchema} label="JSON Schema" schema={{ type: 'object' }} />
          </Offered>
        )}
      </Folded>
    </>
  );
}
