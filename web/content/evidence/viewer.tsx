import { useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight, Files, X, ZoomIn, ZoomOut } from 'lucide-react';
import { useState } from 'react';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import { stringifyJson } from '../../../schemas/json.ts';
import { FilePages, type Extraction } from '../../../schemas/runs/evidence.ts';
import { pathInWords } from '../../../schemas/waits/names.ts';
import { ApiError, call, path } from '../../api/client.ts';
import { downloadAddressOf } from '../../api/files.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { Failed, Loading } from '../../ui/states.tsx';
import styles from './evidence.module.css';
import { InvoiceData } from './invoice.tsx';
import { PageSheet, Scroller, TextSheet } from './sheets.tsx';

interface View {
  file: string;
  page: number;
  isZoomed: boolean;
}

interface ViewerProps {
  files: string[];
  chosen?: Extraction;
  onClose: () => void;
}

/** One document at a time, at the place of the chosen value. */
export function Viewer({ files, chosen, onClose }: ViewerProps) {
  // Where the person has gone by themselves counts until they choose another value.
  const [moved, setMoved] = useState<{ since?: Extraction; view: View }>();
  const atChosen = {
    file: chosen?.files[0] ?? files[0] ?? '',
    page: chosen?.place?.page ?? 1,
    isZoomed: chosen?.place !== undefined,
  };
  if (moved && moved.since !== chosen) setMoved(undefined);
  const view = moved?.view ?? atChosen;
  const move = (change: Partial<View>) => setMoved({ since: chosen, view: { ...view, ...change } });
  const { file, page, isZoomed } = view;
  const place = chosen?.place?.file === file ? chosen.place : undefined;

  const { data, error } = useQuery({
    queryKey: [path`/files/${file}/pages`],
    queryFn: ({ signal }) => call('GET', path`/files/${file}/pages`, FilePages, { signal }),
    // A file never changes.
    staleTime: Infinity,
  });
  const position = files.indexOf(file);
  return (
    <section
      className={styles.viewer}
      data-chosen={chosen !== undefined}
      aria-label={t('Document', 'Dokument')}
    >
      <header>
        <a href={downloadAddressOf({ id: file })}>{data && escapeHidden(data.name)}</a>
        {files.length > 1 && (
          <Button
            look="quiet"
            icon={Files}
            onClick={() => move({ file: files[(position + 1) % files.length], page: 1 })}
          >
            {t(`File ${position + 1} of ${files.length}`, `Datei ${position + 1} von ${files.length}`)}
          </Button>
        )}
        {data && data.pages > 1 && (
          <Pager page={page} pages={data.pages} onChange={(to) => move({ page: to })} />
        )}
        {!!data?.pages && (
          <IconButton
            icon={isZoomed ? ZoomOut : ZoomIn}
            label={isZoomed ? t('Zoom out', 'Verkleinern') : t('Zoom in', 'Vergrößern')}
            onClick={() => move({ isZoomed: !isZoomed })}
          />
        )}
        {chosen && (
          <IconButton icon={X} label={t('Remove the mark', 'Markierung aufheben')} onClick={onClose} />
        )}
      </header>
      {!data ? (
        <Unavailable error={error} />
      ) : data.pages > 0 ? (
        <PageSheet key={`${file}/${page}`} {...view} boxes={place?.page === page ? place.boxes : undefined} />
      ) : data.invoice && !place ? (
        <Scroller state={file}>
          <InvoiceData invoice={data.invoice} />
        </Scroller>
      ) : (
        <TextSheet text={data.text ?? ''} place={place} />
      )}
      <p role="status">{chosen && captionOf(chosen)}</p>
    </section>
  );
}

function captionOf({ name, value, place }: Extraction): string {
  const missing = t(`${stringifyJson(value)} was not found`, `${stringifyJson(value)} wurde nicht gefunden`);
  return escapeHidden(`${pathInWords(name)}: ${place ? place.line : missing}`);
}

function Pager({ page, pages, onChange }: { page: number; pages: number; onChange: (page: number) => void }) {
  // They go round, since a button that is disabled at the last page would lose the keyboard's focus.
  const turn = (by: number) => onChange(((page - 1 + by + pages) % pages) + 1);
  return (
    <>
      <IconButton icon={ChevronLeft} label={t('Previous page', 'Vorige Seite')} onClick={() => turn(-1)} />
      <span>
        {page}/{pages}
      </span>
      <IconButton icon={ChevronRight} label={t('Next page', 'Nächste Seite')} onClick={() => turn(1)} />
    </>
  );
}

function Unavailable({ error }: { error: Error | null }) {
  const isClosed = error instanceof ApiError && error.status === 404;
  return (
    <div className={styles.unavailable}>
      {isClosed ? (
        <p className="soft">
          {t('The document is no longer shown to you.', 'Das Dokument wird Ihnen nicht mehr gezeigt.')}
        </p>
      ) : error ? (
        <Failed error={error} />
      ) : (
        <Loading />
      )}
    </div>
  );
}
