import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Closing, Note, WaitDescription } from '../../../schemas/waits/description.ts';
import { path } from '../../api/client.ts';
import { t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { WithDocuments } from '../evidence/with-documents.tsx';
import { Value } from '../value.tsx';
import { TechnicalDetails } from './technical-details.tsx';
import { CallSheet, ValueList, type EditorOf } from './values.tsx';
import styles from './waits.module.css';

interface WaitContentProps {
  description: WaitDescription;
  editorOf?: EditorOf;
  /** The documents to show beside the values from the start. */
  shownFiles?: string[];
  /** What the person can do about it. */
  children?: ReactNode;
}

/** What there is to read of a wait, open or closed. */
export function WaitContent({ description, editorOf, shownFiles, children }: WaitContentProps) {
  const values = [...(description.call?.values ?? []), ...description.context];
  return (
    <WithDocuments values={values} shownFiles={shownFiles} actions={children}>
      <Parts description={description} editorOf={editorOf} />
    </WithDocuments>
  );
}

function Parts({ description, editorOf }: WaitContentProps) {
  const { heading, notes, quote, isQuoteTitle, call, context } = description;
  return (
    <div className="stack">
      {heading !== undefined && (
        <p className={styles.title}>
          <Value value={heading} />
        </p>
      )}
      {notes.map((note) => (
        <NoteView key={note.title} note={note} />
      ))}
      {quote !== undefined && (
        <p className={isQuoteTitle ? styles.title : 'panel'}>
          <Value value={quote} />
        </p>
      )}
      {call && <CallSheet call={call} editorOf={editorOf} />}
      {context.length > 0 && (
        <div className="stack tight">
          <p className="soft">{t('For your information', 'Zur Information')}</p>
          <ValueList values={context} />
        </div>
      )}
      {call && <TechnicalDetails call={call} />}
    </div>
  );
}

function NoteView({ note: { tone, title, text, quote, isQuoteTechnical, link } }: { note: Note }) {
  return (
    <Notice tone={tone} title={title}>
      {text && <p>{text}</p>}
      {quote &&
        (isQuoteTechnical ? (
          <details className="soft">
            <summary>{t('The exact message', 'Die genaue Meldung')}</summary>
            <Value value={quote} />
          </details>
        ) : (
          <p className={text && 'soft'}>
            <Value value={quote} />
          </p>
        ))}
      {link && <Link href={path`/runs/${link.run}`}>{link.label}</Link>}
    </Notice>
  );
}

export function ClosingNotice({ closing, action }: { closing: Closing; action?: ReactNode }) {
  return (
    <Notice title={closing.text} tone={closing.tone} action={action}>
      {closing.write && <p>{closing.write}</p>}
      {closing.remark && (
        <div>
          <Value value={closing.remark.value} />
        </div>
      )}
    </Notice>
  );
}
