import { propertyNames } from '../../../../compiler/json-schema/navigate.ts';
import { hasUndeclaredDestinations, mayFetchAddresses } from '../../../../compiler/origins/destinations.ts';
import type { ToolContract } from '../../../../schemas/definitions/tools.ts';
import { isJsonObject } from '../../../../schemas/json.ts';
import { Checkbox } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';
import { DeciderPicks, EscalationFields, ExclusionFields } from './deciders.tsx';
import { AlsoOffer } from './parts/field-picker.tsx';
import { AddButton, Card, Folded } from './parts/groups.tsx';
import { Duration, Flag } from './parts/inputs.tsx';
import { StepLink } from './parts/links.tsx';
import { offersIn } from './parts/offered.ts';
import { FieldPicks, Picks } from './parts/picks.tsx';
import { useNotes } from './parts/problems.tsx';
import { Spot } from './parts/spot.ts';
import { Template } from './parts/template.tsx';
import { newTest, Test } from './parts/test.tsx';

export type Caller = 'action' | 'step' | 'undo' | 'chat';

interface ApprovalProps {
  /** An action, or one tool of an agent. */
  call: Spot;
  tool: ToolContract | undefined;
  caller: Caller;
}

/** The inputs that outside content may not choose unasked, in words. Empty if there are none. */
function exposedInputsOf(tool: ToolContract, caller: Caller): string {
  if (tool.readOnly) return mayFetchAddresses(tool) ? t('any web address', 'jede Webadresse') : '';
  if (caller === 'chat' && hasUndeclaredDestinations(tool)) return t('every input', 'jede Eingabe');
  return tool.destinations.join(', ');
}

export function Approval({ call, tool, caller }: ApprovalProps) {
  const approval = call.at('approval');
  const isWriting = !tool?.readOnly;
  const waits = approval.value === undefined ? isWriting : approval.value !== false;
  const mayGoUnasked = !waits || approval.at('when').value !== undefined;
  const unasked = isWriting
    ? t('It writes without asking anyone.', 'Es schreibt, ohne jemanden zu fragen.')
    : undefined;
  const destinations = tool && exposedInputsOf(tool, caller);
  const isDefault = approval.value === undefined;
  return (
    <>
      <Checkbox
        role="switch"
        label={t('Wait for approval', 'Auf Freigabe warten')}
        {...useNotes(approval, waits ? undefined : unasked, true)}
        value={waits}
        onChange={(isOn) => approval.set(!isOn && !isWriting ? undefined : isOn)}
      />
      {caller === 'chat' && waits && isWriting && !isJsonObject(approval.value) && (
        <Checkbox
          label={t('Also in auto mode', 'Auch im Auto-Modus')}
          value={!isDefault}
          onChange={(isOn) => approval.set(isOn || undefined)}
        />
      )}
      {waits && <Policy approval={approval} call={call} tool={tool} caller={caller} />}
      {((mayGoUnasked && destinations) || call.at('allowExternal').value !== undefined) && (
        <Flag
          spot={call.at('allowExternal')}
          label={t('Let outside content choose where it goes', 'Inhalte von außen dürfen das Ziel bestimmen')}
          hint={
            destinations &&
            t(
              `A stranger could then choose: ${destinations}.`,
              `Fremde könnten dann bestimmen: ${destinations}.`,
            )
          }
        />
      )}
    </>
  );
}

function Policy({ approval, call, tool, caller }: ApprovalProps & { approval: Spot }) {
  // Without its last key, the long form still waits.
  const policy = new Spot(
    approval.value,
    (value) => approval.set(isJsonObject(value) && Object.keys(value).length ? value : true),
    approval.path,
  );
  const when = policy.at('when');
  const inputs = offersIn('input', tool?.input ?? {});
  return (
    <Folded title={t('Who approves, and when', 'Wer freigibt, und wann')} spots={[approval]}>
      <AlsoOffer offers={inputs}>
        <Template
          spot={policy.at('title')}
          label={t('What is being decided', 'Worüber entschieden wird')}
          hint={t(
            "Shown in the inbox. Without it, the step's name.",
            'Steht im Eingang. Ohne Angabe der Name des Schritts.',
          )}
        />
      </AlsoOffer>
      <DeciderPicks
        spot={policy.at('approvers')}
        label={t('Approvers', 'Freigebende')}
        hint={t('Without any, whoever it runs for.', 'Ohne Angabe die Person, der dieser Lauf gehört.')}
      />
      <AlsoOffer offers={inputs}>
        <Count spot={policy.at('count')} />
      </AlsoOffer>
      <ExclusionFields terms={policy} />
      <Editable spot={policy.at('editable')} call={call} tool={tool} />
      <EscalationFields terms={policy} />
      <Duration
        spot={policy.at('timeoutSeconds')}
        label={t('Expires after', 'Läuft ab nach')}
        placeholder={t('Never', 'Nie')}
      />
      {caller !== 'chat' && (
        <FieldPicks spot={policy.at('show')} label={t('Fields to show beside it', 'Dazu gezeigte Felder')} />
      )}
      {caller === 'action' && (
        <StepLink
          spot={policy.at('onReject')}
          label={t('If rejected or expired', 'Bei Ablehnung oder Ablauf')}
          without={t('The run ends as rejected', 'Der Lauf endet als abgelehnt')}
        />
      )}
      {caller !== 'chat' && when.value === undefined && (
        <AddButton onClick={() => when.set(newTest)}>{t('Ask only if…', 'Nur fragen, wenn …')}</AddButton>
      )}
      {when.value !== undefined && (
        <Card spot={when} title={t('Ask only if', 'Nur fragen, wenn')}>
          <AlsoOffer offers={inputs}>
            <Test spot={when} />
          </AlsoOffer>
        </Card>
      )}
    </Folded>
  );
}

function Count({ spot }: { spot: Spot }) {
  return (
    <Template
      spot={spot}
      label={t('How many must approve', 'Wie viele freigeben müssen')}
      placeholder="1"
      hint={t(
        'Different people, on the same values. A number, or a template that gives one.',
        'Verschiedene Personen, für dieselben Werte. Eine Zahl, oder eine Vorlage, die eine ergibt.',
      )}
      onChange={(text) => spot.set(/^[1-9]\d?$/.test(text) ? Number(text) : text || undefined)}
    />
  );
}

/** An empty list locks every value, and no list locks none. */
function Editable({ spot, call, tool }: Omit<ApprovalProps, 'caller'> & { spot: Spot }) {
  const names = new Set([
    ...Object.keys(call.at('input').object),
    ...(tool ? propertyNames(tool.input, tool.input) : []),
  ]);
  const fixed = call.at('fixed').object;
  const isLocked = spot.value !== undefined;
  return (
    <>
      <Checkbox
        label={t('Lock the values', 'Werte sperren')}
        value={isLocked}
        onChange={(isOn) => spot.set(isOn ? [] : undefined)}
      />
      {isLocked && (
        <Picks
          spot={new Spot(spot.value, (value) => spot.set(value ?? []), spot.path)}
          label={t('Approvers may still change', 'Freigebende dürfen noch ändern')}
          hint={t(
            'Even to a value with which the run would have taken another path.',
            'Auch auf einen Wert, mit dem der Lauf einen anderen Weg genommen hätte.',
          )}
          options={[...names].filter((name) => !Object.hasOwn(fixed, name)).map((name) => [name, name])}
        />
      )}
    </>
  );
}
