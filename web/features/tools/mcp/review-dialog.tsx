import { useState } from 'react';
import { McpReview, type McpToolView } from '../../../../schemas/definitions/mcp.ts';
import { isJsonObject } from '../../../../schemas/json.ts';
import { path, send } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { Value } from '../../../content/value.tsx';
import { FormDialog } from '../../../ui/dialog.tsx';
import { Checkbox } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';

/** The review holds for the definition that is shown here, and for no later one. */
export function ReviewDialog({
  server,
  tool,
  onClose,
}: {
  server: string;
  tool: McpToolView;
  onClose: () => void;
}) {
  const [review, setReview] = useState(tool.review ?? McpReview.parse({ fingerprint: tool.fingerprint }));
  const change = (part: Partial<McpReview>) => setReview({ ...review, ...part });
  const save = useChange(
    () => send('POST', path`/mcp-servers/${server}/tools/${tool.name}/review`, { body: review }),
    '/mcp-servers',
    '/tools',
  );
  const parameters = Object.keys(isJsonObject(tool.input.properties) ? tool.input.properties : {});
  const destinations = review.destinations ?? parameters;
  return (
    <FormDialog
      title={tool.name}
      action={t('Save the review', 'Prüfung speichern')}
      change={save}
      onClose={onClose}
    >
      <Value value={tool.description} />
      <details>
        <summary>{t('Its input', 'Seine Eingabe')}</summary>
        <Value value={tool.input} />
      </details>
      <Checkbox
        role="switch"
        label={t('It only reads, and runs without approval', 'Es liest nur und läuft ohne Freigabe')}
        hint={
          tool.hints.readOnlyHint === true && t('The server suggests this.', 'Der Server schlägt das vor.')
        }
        value={review.readOnly}
        onChange={(readOnly) => change({ readOnly })}
      />
      {!review.readOnly && (
        <>
          <Checkbox
            role="switch"
            label={t(
              'Calling it twice does no more than once',
              'Ein zweiter Aufruf bewirkt nicht mehr als der erste',
            )}
            value={review.repeatable}
            onChange={(repeatable) => change({ repeatable })}
          />
          <Checkbox
            role="switch"
            label={t(
              'When it reports an error, it has done nothing',
              'Meldet es einen Fehler, hat es nichts getan',
            )}
            value={review.trustErrors}
            onChange={(trustErrors) => change({ trustErrors })}
          />
          {parameters.length > 0 && (
            <h3>{t('These say where it writes', 'Diese bestimmen, wohin es schreibt')}</h3>
          )}
          {parameters.map((name) => (
            <Checkbox
              key={name}
              label={name}
              value={destinations.includes(name)}
              onChange={(isOne) =>
                change({
                  destinations: isOne
                    ? [...destinations, name]
                    : destinations.filter((other) => other !== name),
                })
              }
            />
          ))}
        </>
      )}
    </FormDialog>
  );
}
