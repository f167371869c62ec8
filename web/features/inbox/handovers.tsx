import { useId } from 'react';
import { Link } from 'wouter';
import { Handover, type HandedWorkflow } from '../../../schemas/workspaces/handovers.ts';
import { path, send } from '../../api/client.ts';
import { useAll, useChange } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Failed } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';

export const useHandovers = () => useAll('/handovers', Handover, { refetchInterval: 15_000 });

/** What a colleague has left to the member, until they have accepted all of it. */
export function HandoverPanel({ handover: { id, from, workflows } }: { handover: Handover }) {
  const titleId = useId();
  const accepting = useChange(
    (keys: string[]) => send('POST', path`/handovers/${id}/accept`, { body: { workflows: keys } }),
    '/handovers',
    '/inbox',
    '/installations',
    '/runs',
  );
  const open = workflows.filter(({ accepted }) => !accepted).map(({ key }) => key);
  const action = ({ key, name, accepted }: HandedWorkflow) =>
    accepted ? (
      <Badge tone="good">{t('Accepted', 'Angenommen')}</Badge>
    ) : (
      open.length > 1 && (
        <Button
          look="quiet"
          aria-label={t(`Accept ${name}`, `${name} annehmen`)}
          onClick={() => accepting.mutate([key])}
        >
          {t('Accept', 'Annehmen')}
        </Button>
      )
    );
  return (
    <section aria-labelledby={titleId} className="panel stack">
      <h2 id={titleId}>{t(`Handed over from ${from.name}`, `Übergeben von ${from.name}`)}</h2>
      <p className="soft">
        {t(
          'These workflows and their open runs are yours now. They use your connections only once you accept.',
          'Diese Workflows und ihre offenen Läufe gehören jetzt Ihnen. Ihre Verbindungen nutzen sie erst, wenn Sie annehmen.',
        )}
      </p>
      <Table
        label="Workflows"
        items={workflows}
        keyOf={({ key }) => key}
        columns={[
          { title: 'Workflow', cell: (workflow) => <WorkflowCell workflow={workflow} /> },
          { title: t('Runs', 'Läufe'), kind: 'number', cell: ({ runs }) => runs },
          {
            title: t('Your connections', 'Ihre Verbindungen'),
            cell: (workflow) => <Accounts workflow={workflow} />,
          },
          { title: t('Actions', 'Aktionen'), kind: 'actions', cell: action },
        ]}
      />
      <Failed error={accepting.error} />
      <div>
        <Button look="primary" isBusy={accepting.isPending} onClick={() => accepting.mutate(open)}>
          {open.length > 1 ? t('Accept all', 'Alle annehmen') : t('Accept', 'Annehmen')}
        </Button>
      </div>
    </section>
  );
}

function WorkflowCell({ workflow }: { workflow: HandedWorkflow }) {
  const { key, name, paused, needsSharing, triggerEnded } = workflow;
  return (
    <>
      {needsSharing ? name : <Link href={path`/workflows/${key}`}>{name}</Link>}{' '}
      {paused && <Badge tone="warn">{t('Paused', 'Pausiert')}</Badge>}{' '}
      {needsSharing && (
        <Badge tone="warn">{t('Ask its author to share it', 'Nicht mit Ihnen geteilt')}</Badge>
      )}
      {triggerEnded && (
        <p className="soft">
          {t(
            'You had it installed too. Now only your installation starts runs, so check that it covers their work.',
            'Sie hatten ihn auch installiert. Jetzt startet nur noch Ihre Installation Läufe. Prüfen Sie, ob sie die übergebene Arbeit abdeckt.',
          )}
        </p>
      )}
    </>
  );
}

function Accounts({ workflow: { connections, missingConnections } }: { workflow: HandedWorkflow }) {
  const used = Object.values(connections).join(', ');
  if (missingConnections.length === 0)
    return used || <span className="soft">{t('None needed', 'Keine nötig')}</span>;
  const missing = missingConnections.join(', ');
  return (
    <>
      {used} <Link href="/tools">{t(`Connect ${missing}`, `${missing} verbinden`)}</Link>
    </>
  );
}
