import type { Hosting } from '../../../schemas/definitions/integration.ts';
import { Select } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';

export function HostingSelect(props: { value: Hosting; onChange: (hosting: Hosting) => void }) {
  return (
    <Select
      {...props}
      label={t('Hosted', 'Standort')}
      hint={t('Stellwerk takes your word for it.', 'Stellwerk prüft diese Angabe nicht.')}
      options={[
        ['worldwide', t('Worldwide', 'Weltweit')],
        ['eu', t('In the EU', 'In der EU')],
      ]}
    />
  );
}
