import { History } from 'lucide-react';
import { useState } from 'react';
import { objectOf } from '../../../../compiler/outline/loose.ts';
import { Version } from '../../../../schemas/definitions/publishing.ts';
import type { JsonObject } from '../../../../schemas/json.ts';
import { path } from '../../../api/client.ts';
import { useAll } from '../../../api/queries.ts';
import { Button } from '../../../ui/button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { Select } from '../../../ui/fields.tsx';
import { formatTime } from '../../../ui/format.ts';
import { t } from '../../../ui/language.ts';
import { Empty, Loaded } from '../../../ui/states.tsx';
import { Difference } from './difference.tsx';
import { useVersion } from './use-version.ts';

interface VersionsProps {
  workflow: string;
  onRestore: (definition: JsonObject) => void;
  onClose: () => void;
}

function VersionChanges({ workflow, versions, onRestore, onClose }: VersionsProps & { versions: Version[] }) {
  const [chosen, choose] = useState<number>();
  const number = chosen ?? Math.max(...versions.map(({ version }) => version));
  const [previous, current] = [useVersion(workflow, number - 1), useVersion(workflow, number)];
  return (
    <>
      <Select
        label={t('What changed in', 'Änderungen in')}
        value={String(number)}
        options={versions.map(({ version, publishedAt }) => [
          String(version),
          `Version ${version} · ${formatTime(publishedAt)}`,
        ])}
        onChange={(version) => choose(Number(version))}
      />
      <Loaded query={current}>
        {(after) => (
          <>
            <Loaded query={previous}>{(before) => <Difference before={before} after={after} />}</Loaded>
            <div className="row">
              <Button
                onClick={() => {
                  onRestore(objectOf(current.definition));
                  onClose();
                }}
              >
                {t('Restore as the draft', 'Als Entwurf wiederherstellen')}
              </Button>
              <span className="soft">
                {t(
                  'Its sharing stays as it is now. You can undo this.',
                  'Mit wem der Workflow geteilt ist, ändert sich nicht. Sie können das rückgängig machen.',
                )}
              </span>
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}

export function Versions(props: VersionsProps) {
  const query = useAll(path`/workflows/${props.workflow}/versions`, Version);
  return (
    <Dialog isWide title={t('Versions', 'Versionen')} onClose={props.onClose}>
      <Loaded
        query={query}
        empty={<Empty icon={History} title={t('Nothing is published yet', 'Noch nichts veröffentlicht')} />}
      >
        {(versions) => <VersionChanges {...props} versions={versions} />}
      </Loaded>
    </Dialog>
  );
}
