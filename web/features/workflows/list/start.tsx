import { Play } from 'lucide-react';
import { useLocation } from 'wouter';
import type { Installation } from '../../../../schemas/definitions/publishing.ts';
import type { JsonObject } from '../../../../schemas/json.ts';
import { path } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { FormFailed, FormFields, useIsUploading } from '../../../content/form-fields.tsx';
import { Button } from '../../../ui/button.tsx';
import { t } from '../../../ui/language.ts';
import { useStart } from './use-start.ts';

interface StartProps {
  installation: Installation;
  initial?: JsonObject;
  /** By default it leads to the run's page. */
  staysHere?: boolean;
}

export function StartForm({ installation: { workflow, fields }, initial, staysHere }: StartProps) {
  const [, navigate] = useLocation();
  const { values, setValues, start } = useStart(workflow, initial);
  const starting = useChange(() => start(), '/runs', '/inbox');
  const isUploading = useIsUploading();
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (starting.isPending) return;
        starting.mutate(undefined, {
          // The values get a new idempotency key, so that they can be started once more.
          onSuccess: ({ id }) => (staysHere ? setValues(values) : navigate(path`/runs/${id}`)),
        });
      }}
    >
      <FormFields fields={fields} values={values} onChange={setValues} error={starting.error} />
      <FormFailed fields={fields} error={starting.error} />
      <div>
        <Button type="submit" look="primary" icon={Play} disabled={isUploading} isBusy={starting.isPending}>
          {t('Start', 'Starten')}
        </Button>
      </div>
    </form>
  );
}
