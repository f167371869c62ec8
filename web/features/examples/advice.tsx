import { UserPlus } from 'lucide-react';
import { useState } from 'react';
import { useSession } from '../../api/session.ts';
import { Button } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { AddMemberDialog } from '../workspace/member-dialogs.tsx';
import type { Example } from './library.ts';

/** What its definition does not tell: whom it involves, and what to change before it does real work. */
export function Advice({ example: { advice, involvesOthers } }: { example: Example }) {
  const { isAdmin } = useSession();
  const [isInviting, setInviting] = useState(false);
  if (!advice) return null;
  return (
    <section className="panel stack">
      <h2>{t('Good to know', 'Gut zu wissen')}</h2>
      <p>{advice}</p>
      {involvesOthers && isAdmin && (
        <div>
          <Button icon={UserPlus} onClick={() => setInviting(true)}>
            {t('Invite a person', 'Person einladen')}
          </Button>
        </div>
      )}
      {isInviting && <AddMemberDialog isPerson onClose={() => setInviting(false)} />}
    </section>
  );
}
