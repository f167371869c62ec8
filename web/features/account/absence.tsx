import { useState } from 'react';
import { Member, type AbsenceRequest } from '../../../schemas/workspaces/members.ts';
import { send } from '../../api/client.ts';
import { useAll, useChange } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { MemberSelect } from '../../content/member-select.tsx';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextInput } from '../../ui/fields.tsx';
import { formatTime } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed, Loaded } from '../../ui/states.tsx';

const route = '/me/absence';

/** It ends at midnight, which would read as if it took in the next day. */
const lastMomentOf = ({ until }: { until: string }) =>
  formatTime(new Date(Date.parse(until) - 1).toISOString());

export function Absence() {
  const { me } = useSession();
  const [isSetting, setSetting] = useState(false);
  const end = useChange(() => send('DELETE', route), '/members');
  return (
    <section className="panel stack">
      <div>
        <h2>{t('Absence', 'Abwesenheit')}</h2>
        <p className="soft">
          {t(
            'While you are away, a deputy decides the approvals and questions that wait for you in this workspace. They see nothing of your chats.',
            'Solange Sie abwesend sind, entscheidet eine Vertretung die Freigaben und Fragen, die in diesem Arbeitsbereich auf Sie warten. Ihre Chats sieht sie nicht.',
          )}
        </p>
      </div>
      <Loaded query={useAll('/members', Member)}>
        {(members) => {
          const absence = members.find(({ id }) => id === me.id)?.absence;
          const deputy = members.find(({ id, disabled }) => id === absence?.deputy && !disabled)?.name;
          const represented = members
            .filter((each) => each.absence?.deputy === me.id)
            .map(({ name }) => name)
            .join(', ');
          return (
            <>
              {absence && (
                <Notice
                  tone={deputy ? 'info' : 'warn'}
                  title={t(`Absent until ${lastMomentOf(absence)}`, `Abwesend bis ${lastMomentOf(absence)}`)}
                >
                  <p>
                    {deputy
                      ? t(`${deputy} is your deputy.`, `${deputy} vertritt Sie.`)
                      : t(
                          'Your deputy is no longer a member. Choose another.',
                          'Ihre Vertretung ist kein Mitglied mehr. Wählen Sie eine andere.',
                        )}
                  </p>
                </Notice>
              )}
              {represented && (
                <p>{t(`You are the deputy of ${represented}.`, `Sie vertreten ${represented}.`)}</p>
              )}
              <div className="row">
                <Button onClick={() => setSetting(true)}>
                  {absence
                    ? t('Change absence', 'Abwesenheit ändern')
                    : t('Set an absence', 'Abwesenheit eintragen')}
                </Button>
                {absence && (
                  <Button isBusy={end.isPending} onClick={() => end.mutate()}>
                    {t('I am back', 'Ich bin zurück')}
                  </Button>
                )}
              </div>
            </>
          );
        }}
      </Loaded>
      <Failed error={end.error} />
      {isSetting && <AbsenceDialog onClose={() => setSetting(false)} />}
    </section>
  );
}

function AbsenceDialog({ onClose }: { onClose: () => void }) {
  const [body, setBody] = useState<AbsenceRequest>({ until: '', deputy: '' });
  const save = useChange(() => send('PUT', route, { body }), '/members');
  return (
    <FormDialog
      title={t('Absence', 'Abwesenheit')}
      action={t('Save', 'Speichern')}
      isIncomplete={!body.until || !body.deputy}
      change={save}
      onClose={onClose}
    >
      <TextInput
        required
        type="date"
        label={t('Last day away', 'Letzter Tag der Abwesenheit')}
        hint={t(
          'It begins at once, and includes what already waits.',
          'Sie beginnt sofort und gilt auch für das, was schon wartet.',
        )}
        value={body.until}
        onChange={(until) => setBody({ ...body, until })}
      />
      <MemberSelect
        label={t('Deputy', 'Vertretung')}
        value={body.deputy}
        onChange={(deputy) => setBody({ ...body, deputy })}
      />
    </FormDialog>
  );
}
