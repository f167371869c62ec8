import { useState } from 'react';
import { Belongings, FormerMember, hasAnythingToHandOver } from '../../../schemas/workspaces/handovers.ts';
import { path, send } from '../../api/client.ts';
import { useAll, useChange, useGet } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, Select } from '../../ui/fields.tsx';
import { formatTime } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { useMembers } from './use-members.ts';

interface RemovalProps {
  member: { id: string; name: string };
  /** They are gone already, and only what they have left is to be settled. */
  isFormer?: boolean;
  onClose: () => void;
}

function wordsFor({ member: { name }, isFormer }: RemovalProps, isMe: boolean, hasSuccessor: boolean) {
  if (isFormer) {
    const action = hasSuccessor ? t('Hand over', 'Übergeben') : t('Apply', 'Anwenden');
    return { title: t(`What ${name} has left`, `Was ${name} hinterlassen hat`), action };
  }
  if (isMe) {
    const action = hasSuccessor
      ? t('Hand over and leave', 'Übergeben und verlassen')
      : t('Leave', 'Verlassen');
    return { title: t('Leave this workspace?', 'Diesen Arbeitsbereich verlassen?'), action };
  }
  const action = hasSuccessor
    ? t('Hand over and remove', 'Übergeben und entfernen')
    : t('Remove', 'Entfernen');
  return { title: t(`Remove ${name}?`, `${name} entfernen?`), action };
}

/** Shows what would stop without a member, and offers a successor. */
export function RemoveMemberDialog(props: RemovalProps) {
  const { member, isFormer, onClose } = props;
  const isMe = useSession().me.id === member.id;
  const belongings = useGet(path`/members/${member.id}/belongings`, Belongings);
  const [handTo, setHandTo] = useState('');
  const [cancelRuns, setCancelRuns] = useState(false);
  const remove = useChange(
    async () => {
      await send('DELETE', path`/members/${member.id}`, { query: handTo ? { handTo } : { cancelRuns } });
      if (isMe) location.assign('/app/');
    },
    '/members',
    '/former-members',
    '/keys',
    '/handovers',
    '/inbox',
  );
  return (
    <FormDialog
      {...wordsFor(props, isMe, handTo !== '')}
      isDangerous={!isFormer}
      isIncomplete={isFormer ? !handTo && !cancelRuns : belongings.isPending}
      change={remove}
      onClose={onClose}
    >
      {!isFormer && (
        <p>
          {t(
            'Keys and connections end at once. Keys that they made for service accounts stay: replace those of which they may have a copy.',
            'Schlüssel und Verbindungen enden sofort. Schlüssel, die das Mitglied für Dienstkonten erzeugt hat, bleiben. Ersetzen Sie die, von denen es eine Kopie haben könnte.',
          )}
        </p>
      )}
      <Loaded query={belongings}>
        {(found) =>
          hasAnythingToHandOver(found) && (
            <>
              <Notice
                tone="warn"
                title={
                  isFormer
                    ? t('This has stopped', 'Das steht still')
                    : t('Without a successor, this stops', 'Ohne Nachfolge steht das still')
                }
              >
                <ul>
                  {linesOf(found).map((line) => (
                    <li key={line}>{line}</li>
                  ))}
                </ul>
              </Notice>
              <SuccessorSelect leaver={member.id} value={handTo} onChange={setHandTo} />
              {!handTo && found.runs.open > 0 && (
                <Checkbox
                  label={t('Cancel the open runs', 'Offene Läufe abbrechen')}
                  value={cancelRuns}
                  onChange={setCancelRuns}
                />
              )}
            </>
          )
        }
      </Loaded>
    </FormDialog>
  );
}

const triggers: Record<string, string | undefined> = {
  webhook: t('its webhook', 'sein Webhook'),
  public_form: t('its public form', 'sein öffentliches Formular'),
  schedule: t('its schedule', 'sein Zeitplan'),
  integration: t('the events that start it', 'die Ereignisse, die ihn starten'),
};

function linesOf({ workflows, installations, runs, waiting }: Belongings): string[] {
  const authored = workflows.map(({ name }) => name).join(', ');
  const sharing = t(
    ' (its author has to share it with the successor)',
    ' (muss erst mit der übernehmenden Person geteilt werden)',
  );
  const counts: [number, string][] = [
    [runs.open, t('Open runs', 'Offene Läufe')],
    [runs.failed, t('Failed runs', 'Fehlgeschlagene Läufe')],
    [waiting, t('Entries in their inbox', 'Einträge im Eingang')],
  ];
  return [
    ...installations.map(
      ({ name, trigger, needsSharing }) =>
        `${name}: ${triggers[trigger] ?? t('their installation', 'die Installation')}${needsSharing ? sharing : ''}`,
    ),
    ...counts.flatMap(([count, label]) => (count > 0 ? `${label}: ${count}` : [])),
    ...(authored ? [t(`Workflows without an author: ${authored}`, `Workflows ohne Autor: ${authored}`)] : []),
  ];
}

function SuccessorSelect({
  leaver,
  ...props
}: {
  leaver: string;
  value: string;
  onChange: (id: string) => void;
}) {
  const candidates = (useMembers().data ?? []).filter(({ id, disabled }) => id !== leaver && !disabled);
  return (
    <Select
      {...props}
      label={t('Successor', 'Nachfolge')}
      hint={
        props.value
          ? t(
              'They get all of this at the same addresses, and see the open and failed runs. Later approvals that lack this member can go to them too. They get no connection, chat or finished run. Viewers and operators are dropped.',
              'Diese Person erhält all das unter denselben Adressen und sieht die offenen und fehlgeschlagenen Läufe. Auch spätere Freigaben, bei denen das Mitglied fehlt, können an sie gehen. Verbindungen, Chats und abgeschlossene Läufe erhält sie nicht. Mitlesende und Betreuende entfallen.',
            )
          : t('An admin can also hand it over later.', 'Ein Admin kann es auch später übergeben.')
      }
      options={[
        ['', t('Nobody for now', 'Vorerst niemand')],
        ...candidates.map(
          ({ id, name, email }) => [id, email && email !== name ? `${name} (${email})` : name] as const,
        ),
      ]}
    />
  );
}

/** Only those who have left something behind. */
export function FormerMembers() {
  const { data: members = [], error } = useAll('/former-members', FormerMember);
  const [chosen, choose] = useState<FormerMember>();
  const title = t('Former members', 'Ehemalige Mitglieder');
  return (
    <>
      <Failed error={error} />
      {members.length > 0 && (
        <section className="stack tight">
          <h2>{title}</h2>
          <p className="soft">
            {t(
              'They have left work that nobody has taken over.',
              'Diese Personen haben Arbeit hinterlassen, die niemand übernommen hat.',
            )}
          </p>
          <Table
            label={title}
            items={members}
            keyOf={({ id }) => id}
            columns={[
              { title: 'Name', cell: ({ name }) => name },
              { title: t('Email', 'E-Mail'), isMinor: true, cell: ({ email }) => email },
              { title: t('Left', 'Ausgeschieden'), isMinor: true, cell: ({ leftAt }) => formatTime(leftAt) },
              {
                title: t('Actions', 'Aktionen'),
                kind: 'actions',
                cell: (member) => (
                  <Button look="quiet" onClick={() => choose(member)}>
                    {t('Hand over', 'Übergeben')}
                  </Button>
                ),
              },
            ]}
          />
        </section>
      )}
      {chosen && <RemoveMemberDialog isFormer member={chosen} onClose={() => choose(undefined)} />}
    </>
  );
}
