import { useState } from 'react';
import { propertyNames } from '../../../../../compiler/json-schema/navigate.ts';
import type { ToolContract } from '../../../../../schemas/definitions/tools.ts';
import { Button } from '../../../../ui/button.tsx';
import { t } from '../../../../ui/language.ts';
import { Failed } from '../../../../ui/states.tsx';
import { Approval } from '../approval.tsx';
import { AlsoOffer } from '../parts/field-picker.tsx';
import { Section } from '../parts/groups.tsx';
import { Hint } from '../parts/hint.tsx';
import { offersIn } from '../parts/offered.ts';
import styles from '../parts/parts.module.css';
import type { Spot } from '../parts/spot.ts';
import { Properties } from '../parts/value.tsx';
import { titleOfTool, ToolLabels, ToolPicker, useTools } from '../tool-picker.tsx';
import { UndoForm } from '../undo.tsx';

export function ActionForm({ step }: { step: Spot }) {
  const [tools, [isPicking, setPicking]] = [useTools(), useState(false)];
  const name = step.at('tool').text;
  const tool = tools.data?.find((each) => each.name === name);
  const pick = (picked: ToolContract) => {
    if (picked.name === name) return;
    const known = propertyNames(picked.input, picked.input);
    const kept = Object.entries(step.at('input').object).filter(
      ([key]) => known.length === 0 || known.includes(key),
    );
    // Leave to go unasked was given to the other tool, and the undo was made for it.
    const approval = step.object.approval === false ? undefined : step.object.approval;
    step.change({
      tool: picked.name,
      input: Object.fromEntries(kept),
      approval,
      allowExternal: undefined,
      undo: undefined,
    });
  };
  const offers = [
    { name: 'result', isExternal: tool && (tool.external || name.startsWith('records.')) },
    ...(tool?.endpoint.type === 'http'
      ? [
          { name: 'response.status', isExternal: true },
          { name: 'response.headers', isExternal: true },
        ]
      : []),
    ...offersIn('input', tool?.input ?? {}),
    { name: 'approval.by' },
    { name: 'approval.all' },
    { name: 'approval.comment' },
  ];
  return (
    <>
      <Section
        title={t('Tool', 'Werkzeug')}
        spot={step.at('tool')}
        hint={
          tool && (
            <span className={styles.brief}>
              <Hint text={tool.description} />
            </span>
          )
        }
      >
        <div className="row apart">
          {name && (
            <span className="row">
              {tool && titleOfTool(tool)} <code>{name}</code> <ToolLabels tool={tool} />
            </span>
          )}
          <Button onClick={() => setPicking(true)}>
            {name ? t('Change', 'Ändern') : t('Choose a tool', 'Werkzeug wählen')}
          </Button>
        </div>
        <Failed error={tools.error} onRetry={tools.refetch} />
        {isPicking && <ToolPicker onPick={pick} onClose={() => setPicking(false)} />}
      </Section>
      {name && !tools.isPending && (
        <>
          <Section title={t('Input', 'Eingabe')} spot={step.at('input')}>
            <Properties key={name} spot={step.at('input')} schema={tool?.input} />
          </Section>
          <div className={styles.section}>
            <Approval call={step} tool={tool} caller="action" />
          </div>
          <Section
            title={t('Fills', 'Füllt')}
            spot={step.at('fills')}
            hint={t(
              'What to keep of the answer, such as {{ result.id }}.',
              'Was von der Antwort bleibt, etwa {{ result.id }}.',
            )}
          >
            <AlsoOffer offers={offers}>
              <Properties isOfFields spot={step.at('fills')} />
            </AlsoOffer>
          </Section>
          <UndoForm call={step} tool={tool} />
        </>
      )}
    </>
  );
}
