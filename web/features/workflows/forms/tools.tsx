import { useState } from 'react';
import { listOf, objectOf } from '../../../../compiler/outline/loose.ts';
import type { Json, JsonObject } from '../../../../schemas/json.ts';
import type { Problem } from '../../../../schemas/problems.ts';
import { t } from '../../../ui/language.ts';
import { Failed } from '../../../ui/states.tsx';
import { Approval, type Caller } from './approval.tsx';
import { AddButton, Card, Section } from './parts/groups.tsx';
import { Hint } from './parts/hint.tsx';
import styles from './parts/parts.module.css';
import { FindingsScope, GroupNote, isWithin } from './parts/problems.tsx';
import { Spot } from './parts/spot.ts';
import { Properties } from './parts/value.tsx';
import { ToolLabels, ToolPicker, useTools } from './tool-picker.tsx';
import { UndoForm } from './undo.tsx';

/** The tools of an agent. */
export function ToolUses({ spot, caller }: { spot: Spot; caller: Caller }) {
  const [tools, [isPicking, setPicking]] = [useTools(), useState(false)];
  return (
    <>
      <Failed error={tools.error} onRetry={tools.refetch} />
      {spot.items.map((use, index) => {
        const name = use.at('tool').text;
        const tool = tools.data?.find((each) => each.name === name);
        return (
          <Card
            key={`${index} ${name}`}
            spot={use}
            title={name || t('Tool', 'Werkzeug')}
            badges={<ToolLabels tool={tool} />}
          >
            <GroupNote
              spot={use.at('tool')}
              hint={
                tool && (
                  <span className={styles.brief}>
                    <Hint text={tool.description} />
                  </span>
                )
              }
            />
            <GroupNote spot={use} />
            <Approval call={use} tool={tool} caller={caller} />
            <Section
              title={t('Fixed values', 'Feste Werte')}
              spot={use.at('fixed')}
              hint={t(
                'Neither the model nor the approver can change them.',
                'Weder das Modell noch die Freigebenden können sie ändern.',
              )}
            >
              <Properties spot={use.at('fixed')} schema={tool?.input} shows="given" />
            </Section>
            {caller === 'step' && <UndoForm call={use} tool={tool} />}
          </Card>
        );
      })}
      <AddButton onClick={() => setPicking(true)}>{t('Add a tool', 'Werkzeug hinzufügen')}</AddButton>
      {isPicking && (
        <ToolPicker
          taken={spot.items.map((use) => use.at('tool').text)}
          onPick={({ name }) => spot.add({ tool: name })}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}

interface ToolListProps {
  uses: Json[];
  onChange: (uses: JsonObject[]) => void;
  /** For an agent of the chat, which has no fields. */
  forAgent?: boolean;
  /** Those under `tools` are shown at their inputs. */
  problems?: readonly Problem[];
}

export function ToolList({ uses, onChange, forAgent, problems = [] }: ToolListProps) {
  const spot = new Spot(uses, (value) => onChange(listOf(value).map(objectOf)), ['tools']);
  return (
    <div className={styles.form}>
      <FindingsScope
        spot={spot}
        problems={problems.filter(({ path }) => isWithin(path, 'tools'))}
        warnings={[]}
      >
        <ToolUses spot={spot} caller={forAgent ? 'chat' : 'step'} />
      </FindingsScope>
    </div>
  );
}
