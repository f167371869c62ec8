import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { own, type JsonObject } from '../../../schemas/json.ts';
import type { Confirmation, WaitAction } from '../../../schemas/waits/description.ts';
import { bodyOf, isComplete } from '../../../schemas/waits/sending.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { FormFields } from '../form-fields.tsx';
import { Value } from '../value.tsx';
import type { SendAction } from './form.tsx';

interface ActionDialogProps {
  action: WaitAction;
  confirmation: Confirmation;
  sendAction: SendAction;
  onClose: () => void;
}

/** Says what an action will do, asks for its fields, and sends it. */
export function ActionDialog({ action, confirmation, sendAction, onClose }: ActionDialogProps) {
  const { title, effect, label, pledge } = confirmation;
  const [filled, setFilled] = useState<JsonObject>({});
  const [hasPledged, setPledged] = useState(false);
  const sending = useMutation({ mutationFn: () => sendAction(action, filled) });
  // Free text can be read in several ways, so the person sees what was made of it.
  const hasFreeText = Object.entries(action.fields).some(
    ([name, { reads }]) => reads === 'result' && own(filled, name),
  );
  const result = hasFreeText ? bodyOf(action, filled).result : undefined;
  return (
    <FormDialog
      title={title}
      action={label}
      isDangerous={action.look === 'danger'}
      isIncomplete={!isComplete(action, filled)}
      change={sending}
      onClose={onClose}
    >
      <p>{effect}</p>
      {pledge && <Checkbox required label={pledge} value={hasPledged} onChange={setPledged} />}
      <FormFields fields={action.fields} values={filled} onChange={setFilled} />
      {result !== undefined && (
        <div className="panel">
          <Value value={result} />
        </div>
      )}
    </FormDialog>
  );
}
