import { Paperclip } from 'lucide-react';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import { ListedFile } from '../../../schemas/listed-files.ts';
import { path } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { FileLink } from '../../content/value.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { formatBytes } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';

const about = t(
  'Your uploads and the files of your runs take up room in the workspace. A file that a run holds is deleted with that run.',
  'Ihre hochgeladenen Dateien und die Ihrer Läufe belegen Platz im Arbeitsbereich. Gehört eine Datei zu einem Lauf, wird sie mit ihm gelöscht.',
);

export function Files() {
  const files = usePages('/files', ListedFile);
  return (
    <>
      <Loaded
        query={files}
        empty={
          <Empty icon={Paperclip} title={t('You have no files', 'Sie haben keine Dateien')}>
            {about}
          </Empty>
        }
      >
        {(items) => (
          <>
            <p className="soft">{about}</p>
            <Table
              label={t('Your files', 'Ihre Dateien')}
              items={items}
              keyOf={({ id }) => id}
              columns={[
                { title: 'Name', cell: (file) => <FileLink file={file} /> },
                { title: t('Size', 'Größe'), kind: 'number', cell: ({ size }) => formatBytes(size) },
                {
                  title: t('Actions', 'Aktionen'),
                  kind: 'actions',
                  cell: ({ id, name, inUse }) =>
                    inUse ? (
                      <Badge>{t('Held by a run', 'Gehört zu einem Lauf')}</Badge>
                    ) : (
                      <DeleteButton route={path`/files/${id}`} name={escapeHidden(name)}>
                        {t(
                          'No run holds it. It is gone for good.',
                          'Sie gehört zu keinem Lauf und wird endgültig gelöscht.',
                        )}
                      </DeleteButton>
                    ),
                },
              ]}
            />
          </>
        )}
      </Loaded>
      <More query={files} />
    </>
  );
}
