import { Paperclip } from 'lucide-react';
import type { Installation } from '../../../schemas/definitions/publishing.ts';
import { own } from '../../../schemas/json.ts';
import { upload } from '../../api/files.ts';
import { useChange } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { Failed } from '../../ui/states.tsx';
import { StartForm } from '../workflows/list/start.tsx';
import type { Example } from './library.ts';

const addresses = import.meta.glob<string>('./*.{pdf,xml}', {
  base: '../../../examples/files',
  query: '?url',
  import: 'default',
  eager: true,
});

async function uploadSample(name: string) {
  const response = await fetch(own(addresses, `./${name}`) ?? '');
  if (!response.ok)
    throw new Error(t('The sample could not be loaded.', 'Das Muster konnte nicht geladen werden.'));
  return upload(new File([await response.blob()], name));
}

/** The example's form, filled in so that it can be started as it is. */
export function SampleForm({
  example: { sample, sampleInvoice },
  installation,
  staysHere,
}: {
  example: Example;
  installation: Installation;
  staysHere?: boolean;
}) {
  const attaching = useChange(uploadSample);
  const invoice = attaching.data;
  // The installed version may have been changed, and would refuse a value for a field that it has lost.
  const values = Object.entries({ ...sample, ...(invoice && { invoice }) }).filter(
    ([name]) => name in installation.fields,
  );
  return (
    <>
      {sampleInvoice && !invoice && (
        <div>
          <Button
            icon={Paperclip}
            isBusy={attaching.isPending}
            onClick={() => attaching.mutate(sampleInvoice)}
          >
            {t('Attach a sample invoice', 'Musterrechnung anhängen')}
          </Button>
        </div>
      )}
      <Failed error={attaching.error} />
      <StartForm
        key={invoice?.id}
        installation={installation}
        initial={Object.fromEntries(values)}
        staysHere={staysHere}
      />
    </>
  );
}
