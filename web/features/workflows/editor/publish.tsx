import { objectOf } from '../../../../compiler/outline/loose.ts';
import { findCautions } from '../../../../compiler/weakening/cautions.ts';
import { toYaml } from '../../../../compiler/yaml/rewrite.ts';
import { Publication } from '../../../../schemas/definitions/publishing.ts';
import type { JsonObject } from '../../../../schemas/json.ts';
import { call, path } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { Button, LinkButton } from '../../../ui/button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { t } from '../../../ui/language.ts';
import { Failed, Loaded } from '../../../ui/states.tsx';
import { RunsLeftBehind } from '../../runs/move-offer.tsx';
import { useTools } from '../forms/tool-picker.tsx';
import { Blocked, isReady } from './blocked.tsx';
import { Cautions } from './cautions.tsx';
import { Difference } from './difference.tsx';
import { FindingNotices } from './findings.tsx';
import { RehearsalPanel } from './rehearsal.tsx';
import type { DraftProps } from './saving.tsx';
import { useVersion } from './use-version.ts';

const title = t('Publish', 'Veröffentlichen');

export function Publish({ store, state, onClose }: DraftProps & { onClose: () => void }) {
  const { key, revision, changed, warnings } = state.saved;
  const version = state.saved.version ?? 0;
  const last = useVersion(key, version);
  const publishing = useChange(async () => {
    const published = await call('POST', path`/workflows/${key}/publish`, Publication, {
      query: { revision },
    });
    store.notePublished(published.version);
  }, '/workflows');
  if (!isReady(state)) return <Blocked title={title} state={state} onClose={onClose} />;
  if (!changed)
    return (
      <Dialog
        title={t(`Version ${version} is published`, `Version ${version} ist veröffentlicht`)}
        onClose={onClose}
      >
        <p>
          {version === 1
            ? t(
                'Install it next. Then it can be started.',
                'Installieren Sie den Workflow jetzt. Danach lässt er sich starten.',
              )
            : t(
                'Each installation keeps its version until its member updates it.',
                'Jede Installation behält ihre Version, bis ihr Mitglied sie aktualisiert.',
              )}
        </p>
        {version > 1 && <RunsLeftBehind workflow={key} />}
        <div>
          <LinkButton look={version > 1 ? 'plain' : 'primary'} to={path`/workflows/${key}`}>
            {t('Go to the installation', 'Zur Installation')}
          </LinkButton>
        </div>
      </Dialog>
    );
  const after = toYaml(state.text.definition);
  return (
    <Dialog isWide title={title} onClose={onClose}>
      <p>
        {version === 0
          ? t(
              'This is the first version. A version never changes.',
              'Das ist die erste Version. Eine Version ändert sich nie.',
            )
          : t(`Changes since version ${version}:`, `Änderungen seit Version ${version}:`)}
      </p>
      {last.definition && <Weakenings before={objectOf(last.definition)} after={state.text.definition} />}
      <Loaded query={last}>
        {(before) =>
          before === after ? (
            <p className="soft">
              {t(
                'Only a tool or a workflow that it uses has changed.',
                'Nur ein verwendetes Werkzeug oder ein aufgerufener Workflow hat sich geändert.',
              )}
            </p>
          ) : version === 0 ? (
            <details>
              <summary>{t('The definition as YAML', 'Die Definition als YAML')}</summary>
              <Difference before={before} after={after} />
            </details>
          ) : (
            <Difference before={before} after={after} />
          )
        }
      </Loaded>
      <FindingNotices tone="warn" findings={warnings} definition={state.text.definition} />
      {version > 0 && (
        <RehearsalPanel workflow={key} revision={revision} definition={state.text.definition} />
      )}
      <Failed error={publishing.error} />
      <div className="row">
        <Button look="primary" isBusy={publishing.isPending} onClick={() => publishing.mutate()}>
          {t(`Publish version ${version + 1}`, `Version ${version + 1} veröffentlichen`)}
        </Button>
        <Button onClick={onClose}>{t('Cancel', 'Abbrechen')}</Button>
      </div>
    </Dialog>
  );
}

/** A dropped approval is one line of YAML, and easy to miss. The browser cannot see into called workflows. */
function Weakenings({ before, after }: { before: JsonObject; after: JsonObject }) {
  const tools = useTools().data;
  if (!tools) return null;
  const catalog = new Map(tools.map((tool) => [tool.name, tool]));
  return (
    <Cautions
      cautions={findCautions(before, after, { catalog, callees: new Map() })}
      definitions={[after, before]}
    />
  );
}
