import { useState } from 'react';
import { HttpIntegrationView } from '../../../../schemas/definitions/integration.ts';
import { Imported, OperationList } from '../../../../schemas/definitions/openapi.ts';
import { ApiError, call } from '../../../api/client.ts';
import { formWith } from '../../../api/files.ts';
import { useChange } from '../../../api/queries.ts';
import { Dialog, FormDialog } from '../../../ui/dialog.tsx';
import { Checkbox, Field, Select, TextInput } from '../../../ui/fields.tsx';
import { read, t } from '../../../ui/language.ts';
import { Failed, Loading } from '../../../ui/states.tsx';

interface ImportProps {
  /** Replaces the specification's, unless empty. */
  baseUrl: string;
  onImport: (integration: HttpIntegrationView) => void;
  onClose: () => void;
}

const title = t('Import OpenAPI', 'OpenAPI importieren');
const mostShown = 100;

export function ImportDialog(props: ImportProps) {
  const listing = useChange((file: File) =>
    call('POST', '/openapi/operations', OperationList, { body: formWith(file) }),
  );
  const [remarks, setRemarks] = useState<Imported['notes']>();
  if (remarks) {
    return (
      <Dialog title={t('Imported, with remarks', 'Importiert, mit Hinweisen')} onClose={props.onClose}>
        {remarks.map(({ operation, message }, index) => (
          <p key={index}>
            <code>{operation}</code> {read(message)}
          </p>
        ))}
      </Dialog>
    );
  }
  if (listing.data)
    return <Picker {...props} file={listing.variables} list={listing.data} onRemarks={setRemarks} />;
  return (
    <Dialog title={title} onClose={props.onClose}>
      <Field label={t('An OpenAPI 3.0 or 3.1 file', 'Eine Datei in OpenAPI 3.0 oder 3.1')}>
        {(control) => (
          <input
            {...control}
            type="file"
            accept=".json,.yaml,.yml"
            onChange={({ target }) => target.files?.[0] && listing.mutate(target.files[0])}
          />
        )}
      </Field>
      {listing.isPending && <Loading />}
      <Failed error={listing.error} />
    </Dialog>
  );
}

function Picker({
  file,
  list,
  baseUrl,
  onImport,
  onRemarks,
  onClose,
}: ImportProps & { file: File; list: OperationList; onRemarks: (remarks: Imported['notes']) => void }) {
  const [search, setSearch] = useState('');
  const [picked, setPicked] = useState<string[]>([]);
  const [security, setSecurity] = useState(list.securitySchemes[0]);
  const [address, setAddress] = useState(baseUrl);
  const [server] = list.servers;
  const [isAddressAsked, askForAddress] = useState(
    !baseUrl && !list.servers.some((each) => /^https?:\/\/[^{}]+$/i.test(each)),
  );
  const change = useChange(async () => {
    const route = `/openapi/integration?${new URLSearchParams(picked.map((name) => ['operation', name])).toString()}`;
    const query = { key: 'imported', baseUrl: address.trim() || undefined, security };
    const { integration, leftOut, notes } = await call('POST', route, Imported, {
      query,
      body: formWith(file),
    }).catch((error: unknown) => {
      // The picked operations may have a server of their own.
      if (error instanceof ApiError && error.problems.some(({ path }) => path === 'baseUrl'))
        askForAddress(true);
      throw error;
    });
    onImport(HttpIntegrationView.parse(integration));
    if (leftOut.length + notes.length > 0) onRemarks([...leftOut, ...notes]);
    else onClose();
  });
  const matches = list.operations.filter(({ name, path, summary, tags }) =>
    [name, path, summary, ...tags].join(' ').toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <FormDialog
      isWide
      staysOpen
      title={list.title || title}
      action={t(`Import ${picked.length}`, `${picked.length} importieren`)}
      change={change}
      onClose={onClose}
    >
      {isAddressAsked && (
        <TextInput
          inputMode="url"
          label={t('Address of the service', 'Adresse des Dienstes')}
          placeholder={`https://erp.example.com${server?.startsWith('/') ? server : '/api'}`}
          hint={
            server
              ? t(
                  `The file names only "${server}". Give the whole address, with that part.`,
                  `Die Datei nennt nur „${server}“. Geben Sie die ganze Adresse an, mit diesem Teil.`,
                )
              : t('The file names none.', 'Die Datei nennt keine.')
          }
          value={address}
          onChange={setAddress}
        />
      )}
      {list.securitySchemes.length > 1 && (
        <Select
          label={t('Credentials', 'Zugangsdaten')}
          value={security ?? ''}
          onChange={setSecurity}
          options={list.securitySchemes.map((name) => [name, name] as const)}
        />
      )}
      <TextInput
        type="search"
        label={t('Find operations', 'Operationen suchen')}
        hint={
          matches.length > mostShown &&
          t(`The first ${mostShown} of ${matches.length}.`, `Die ersten ${mostShown} von ${matches.length}.`)
        }
        value={search}
        onChange={setSearch}
      />
      <div className="stack tight">
        {matches.slice(0, mostShown).map(({ name, method, path, summary, unsupported }) => (
          <Checkbox
            key={name}
            label={<code>{`${method} ${path}`}</code>}
            hint={unsupported ? read(unsupported) : summary}
            disabled={unsupported !== undefined}
            value={picked.includes(name)}
            onChange={(isPicked) =>
              setPicked(isPicked ? [...picked, name] : picked.filter((other) => other !== name))
            }
          />
        ))}
      </div>
    </FormDialog>
  );
}
