import { useState } from 'react';
import type { ToolContract } from '../../../../schemas/definitions/tools.ts';
import { UndoableStatus } from '../../../../schemas/runs/undo.ts';
import { Button } from '../../../ui/button.tsx';
import { Checkbox } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';
import { Approval } from './approval.tsx';
import { AlsoOffer } from './parts/field-picker.tsx';
import { AddButton, Card, Section } from './parts/groups.tsx';
import { Flag } from './parts/inputs.tsx';
import { offersIn } from './parts/offered.ts';
import { GroupNote } from './parts/problems.tsx';
import type { Spot } from './parts/spot.ts';
import { Properties } from './parts/value.tsx';
import { ToolLabels, ToolPicker, useTools } from './tool-picker.tsx';

/** How the write of an action, or of an agent's tool, is taken back. */
export function UndoForm({ call, tool: writing }: { call: Spot; tool: ToolContract | undefined }) {
  const [tools, [isPicking, setPicking]] = [useTools(), useState(false)];
  const undo = call.at('undo');
  if (writing?.readOnly && undo.value === undefined) return null;
  const name = undo.at('tool').text;
  const tool = tools.data?.find((each) => each.name === name);
  const offers = [
    { name: 'result', isExternal: writing?.external },
    ...offersIn('input', writing?.input ?? {}),
  ];
  return (
    <Section
      title={t('Undo', 'Rücknahme')}
      spot={undo}
      hint={t(
        'How this write is taken back if the run is undone.',
        'So wird dieser Schreibzugriff zurückgenommen, wenn es zur Rücknahme des Laufs kommt.',
      )}
    >
      {undo.value === undefined ? (
        <AddButton onClick={() => setPicking(true)}>{t('Add an undo', 'Rücknahme hinzufügen')}</AddButton>
      ) : (
        <Card spot={undo} title={name || t('Undo', 'Rücknahme')} badges={<ToolLabels tool={tool} />}>
          <GroupNote
            spot={undo.at('tool')}
            hint={t(
              '{{ result }} and {{ input }} are those of the write that is taken back.',
              '{{ result }} und {{ input }} sind die des Schreibzugriffs, der zurückgenommen wird.',
            )}
          />
          {!tool && <Button onClick={() => setPicking(true)}>{t('Choose a tool', 'Werkzeug wählen')}</Button>}
          <AlsoOffer offers={offers}>
            <Properties key={name} spot={undo.at('input')} schema={tool?.input} />
            <ApprovalOfUndo undo={undo} tool={tool} writing={writing} />
          </AlsoOffer>
        </Card>
      )}
      {isPicking && (
        <ToolPicker
          onPick={(picked) => undo.change({ tool: picked.name })}
          onClose={() => setPicking(false)}
        />
      )}
    </Section>
  );
}

function ApprovalOfUndo({
  undo,
  tool,
  writing,
}: {
  undo: Spot;
  tool?: ToolContract;
  writing?: ToolContract;
}) {
  const approval = undo.at('approval');
  const isInherited = approval.value === undefined;
  return (
    <>
      <Checkbox
        label={t('The same approval as the write', 'Dieselbe Freigabe wie der Schreibzugriff')}
        value={isInherited}
        onChange={(isOn) => approval.set(isOn ? undefined : true)}
      />
      {isInherited ? (
        !!tool?.destinations.length && (
          <Flag
            spot={undo.at('allowExternal')}
            label={t(
              'Let outside content choose where it goes',
              'Inhalte von außen dürfen das Ziel bestimmen',
            )}
          />
        )
      ) : (
        // In the rules of an undo, `input` is that of the write.
        <Approval call={undo} tool={tool && { ...tool, input: writing?.input ?? {} }} caller="undo" />
      )}
    </>
  );
}

const occasions: Record<UndoableStatus, string> = {
  failed: t('When a run fails', 'Wenn ein Lauf fehlschlägt'),
  rejected: t('When a run is rejected', 'Wenn ein Lauf abgelehnt wird'),
  cancelled: t('When a run is cancelled', 'Wenn ein Lauf abgebrochen wird'),
};

export function UndoOnForm({ undoOn }: { undoOn: Spot }) {
  function choose(status: UndoableStatus, isOn: boolean) {
    const chosen = UndoableStatus.options.filter((each) =>
      each === status ? isOn : undoOn.list.includes(each),
    );
    undoOn.set(chosen.length > 0 ? chosen : undefined);
  }
  return (
    <Section
      title={t('Undo automatically', 'Automatisch zurücknehmen')}
      spot={undoOn}
      hint={t(
        'Takes back each write that has an undo. Such a run cannot be retried.',
        'Nimmt jeden Schreibzugriff zurück, der eine Rücknahme hat. Ein solcher Lauf lässt sich nicht wiederholen.',
      )}
    >
      {UndoableStatus.options.map((status) => (
        <Checkbox
          key={status}
          label={occasions[status]}
          value={undoOn.list.includes(status)}
          onChange={(isOn) => choose(status, isOn)}
        />
      ))}
    </Section>
  );
}
