import { Plug } from 'lucide-react';
import { useState } from 'react';
import { Connection, ServiceView } from '../../../schemas/connections/connections.ts';
import { own } from '../../../schemas/json.ts';
import { useAll } from '../../api/queries.ts';
import { IconButton } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Select } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';

export function ConnectionSelect({
  service,
  connections,
  ...choice
}: {
  service: string;
  connections: Connection[];
  value: string;
  onChange: (key: string) => void;
}) {
  const name = useAll('/services', ServiceView).data?.find(({ key }) => key === service)?.name ?? service;
  const options = connections.map(
    ({ key, account }) => [key, account ? `${account} (${key})` : key] as const,
  );
  const isGone = choice.value !== '' && !connections.some(({ key }) => key === choice.value);
  return (
    <Select
      {...choice}
      label={t(`Connection to ${name}`, `Verbindung zu ${name}`)}
      problem={isGone ? t('It has been deleted.', 'Sie wurde gelöscht.') : undefined}
      options={[['', '–'], ...options, ...(isGone ? [[choice.value, choice.value] as const] : [])]}
    />
  );
}

/** Shows only where there is something to choose. */
export function ConnectionsButton({
  chosen,
  onChange,
}: {
  chosen: Record<string, string>;
  onChange: (chosen: Record<string, string>) => void;
}) {
  const [isOpen, setOpen] = useState(false);
  const { data: all = [] } = useAll('/connections', Connection);
  const at = (service: string) => all.filter((each) => each.service === service);
  const withSeveral = all.map(({ service }) => service).filter((service) => at(service).length > 1);
  const services = [...new Set([...withSeveral, ...Object.keys(chosen)])].sort();
  const title = t('Connections', 'Verbindungen');
  const choose = (service: string, key: string) =>
    onChange(Object.fromEntries(Object.entries({ ...chosen, [service]: key }).filter(([, each]) => each)));
  return (
    <>
      {services.length > 0 && <IconButton icon={Plug} label={title} onClick={() => setOpen(true)} />}
      {isOpen && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <p className="soft">
            {t(
              'Between several accounts Stellwerk never guesses. Your choice holds in this conversation, from the next message on.',
              'Bei mehreren Konten wählt Stellwerk nie selbst. Ihre Wahl gilt in dieser Unterhaltung ab der nächsten Nachricht.',
            )}
          </p>
          {services.map((service) => (
            <ConnectionSelect
              key={service}
              service={service}
              connections={at(service)}
              value={own(chosen, service) ?? ''}
              onChange={(key) => choose(service, key)}
            />
          ))}
        </Dialog>
      )}
    </>
  );
}
