import { EyeOff, Image } from 'lucide-react';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import { previewLabels, type HtmlPreview, type PreviewNode } from '../../../schemas/waits/html-preview.ts';
import { t } from '../../ui/language.ts';
import styles from './preview.module.css';
import { reader } from './reader.ts';

const labels = previewLabels(reader);

/** HTML as it will read. Nothing in it can be clicked, and nothing is fetched. */
export function Preview({ preview }: { preview: HtmlPreview }) {
  return (
    <div className="stack tight">
      <div className={styles.preview}>
        <Nodes nodes={preview.nodes} />
      </div>
      <p className={styles.caption}>
        {t('Preview without colours, fonts and pictures.', 'Vorschau ohne Farben, Schriften und Bilder.')}{' '}
        {preview.hasStyleSheet &&
          t(
            'Its style sheet can hide or add text, and is in the technical details.',
            'Das Stylesheet kann Text verstecken oder ergänzen und steht in den technischen Angaben.',
          )}
      </p>
    </div>
  );
}

function Nodes({ nodes }: { nodes: PreviewNode[] }) {
  return nodes.map((node, index) => <Node key={index} node={node} />);
}

/** A mail's tags are drawn as plain boxes, so that its headings and tables are not taken for the page's own. */
function Node({ node }: { node: PreviewNode }) {
  if (typeof node === 'string') return escapeHidden(node.replaceAll('\r\n', '\n'));
  if (node.type === 'remote')
    return (
      <span className={styles.remote}>
        <Image aria-hidden /> {node.alt && `${escapeHidden(node.alt)} · `}
        {labels.remote}: {escapeHidden(node.address)}
      </span>
    );
  const children = <Nodes nodes={node.children} />;
  if (node.type === 'hidden')
    return (
      <mark className={styles.hidden}>
        <EyeOff aria-hidden /> <strong>{labels.hidden}:</strong> {children}
      </mark>
    );
  if (node.type === 'link')
    return (
      <>
        <span className={styles.link}>{children}</span>{' '}
        <span className={styles.remote}>
          → {node.host && <strong>{node.host} </strong>}
          {escapeHidden(node.address)}
        </span>
      </>
    );
  return node.tag === 'br' ? (
    <>
      <br />
      {children}
    </>
  ) : (
    <span data-tag={node.tag}>{children}</span>
  );
}
