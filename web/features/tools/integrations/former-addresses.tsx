import { Addresses } from '../../../../schemas/definitions/addresses.ts';
import { path, send } from '../../../api/client.ts';
import { useChange, useGet } from '../../../api/queries.ts';
import { useSession } from '../../../api/session.ts';
import { ConfirmButton } from '../../../ui/dialog.tsx';
import { t } from '../../../ui/language.ts';
import { Badge } from '../../../ui/notice.tsx';

const useAddresses = (key: string | undefined) =>
  useGet(path`/integrations/${key ?? ''}/addresses`, Addresses, { enabled: key !== undefined });

/** Leaves the page after a save, unless the address has changed. The admin then has a question to answer there. */
export function useLeaving(key: string | undefined, leave: () => void): () => Promise<void> {
  const { data: before, refetch } = useAddresses(key);
  return async () => {
    const { data: after } = await refetch();
    if (after?.address === before?.address || after?.former[0]?.isSameService !== false) leave();
    else scrollTo({ top: 0 });
  };
}

export function FormerAddresses({ integration }: { integration: string }) {
  const { data } = useAddresses(integration);
  if (!data?.former.length) return null;
  const title = t('Former addresses', 'Frühere Adressen');
  return (
    <section className="panel stack" aria-label={title}>
      <h2>{title}</h2>
      <p className="soft">
        {t(
          'A run that was published for a former address stops before its next call, unless an admin confirms that the present address is the same service.',
          'Ein Lauf, der für eine frühere Adresse veröffentlicht wurde, hält vor seinem nächsten Aufruf an, sofern kein Admin bestätigt, dass die jetzige Adresse derselbe Dienst ist.',
        )}
      </p>
      {data.former.map(({ address, isSameService }) => (
        <div key={address} className="row apart">
          <code>{address}</code>
          {isSameService ? (
            <Badge tone="good">{t('Same service', 'Derselbe Dienst')}</Badge>
          ) : (
            <Confirm integration={integration} from={address} to={data.address} />
          )}
        </div>
      ))}
    </section>
  );
}

function Confirm({ integration, from, to }: { integration: string; from: string; to: string }) {
  const confirming = useChange(
    () => send('POST', path`/integrations/${integration}/same-service`, { body: { from, to } }),
    '/integrations',
    '/runs',
    '/inbox',
  );
  return (
    useSession().isAdmin && (
      <ConfirmButton
        look={undefined}
        label={t('It is the same service', 'Es ist derselbe Dienst')}
        title={t('Let open runs go on?', 'Offene Läufe weitergehen lassen?')}
        change={confirming}
      >
        {t(
          `Runs that were published for ${from} then call ${to}, also with what has been approved. Confirm this only if both hold the same data. A write in doubt still asks.`,
          `Läufe, die für ${from} veröffentlicht wurden, rufen dann ${to} auf, auch mit bereits Freigegebenem. Bestätigen Sie nur, wenn beide dieselben Daten haben. Bei einem unklaren Schreibzugriff wird weiterhin gefragt.`,
        )}
      </ConfirmButton>
    )
  );
}
