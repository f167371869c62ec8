import { Forward } from 'lucide-react';
import { useState } from 'react';
import type { WaitAction } from '../../../schemas/waits/description.ts';
import { bodyOf, routeOf } from '../../../schemas/waits/sending.ts';
import { send } from '../../api/client.ts';
import { useChange } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { t } from '../../ui/language.ts';
import { MemberSelect } from '../member-select.tsx';

interface ReassigningProps {
  action: WaitAction;
  /** An admin may pick themselves if nobody else could decide. */
  offersSelf: boolean;
  onDone?: () => void;
}

/** The button and the dialog with which a wait is given to another member. */
export function Reassigning({ action, offersSelf, onDone }: ReassigningProps) {
  const [isOpen, setOpen] = useState(false);
  const [to, setTo] = useState('');
  const reassign = useChange(
    async () => {
      await send('POST', routeOf(action), { body: bodyOf(action, { to }) });
      onDone?.();
    },
    '/inbox',
    '/runs',
    '/conversations',
  );
  return (
    <div>
      <Button
        look={action.look === 'primary' ? 'primary' : 'quiet'}
        icon={Forward}
        onClick={() => setOpen(true)}
      >
        {action.label}
      </Button>
      {isOpen && (
        <FormDialog
          title={action.label}
          action={action.label}
          isIncomplete={!to}
          change={reassign}
          onClose={() => setOpen(false)}
        >
          <p>{action.confirmation?.effect}</p>
          <MemberSelect label={t('Member', 'Mitglied')} offersSelf={offersSelf} value={to} onChange={setTo} />
        </FormDialog>
      )}
    </div>
  );
}
