import { Link } from 'wouter';
import { path } from '../../api/client.ts';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { captionOfStep } from '../graph/captions.ts';
import { stepsOf } from '../graph/exits.ts';
import { purposes } from './entries.ts';
import styles from './examples.module.css';
import { examples, type Example } from './library.ts';
import { comesAlong, useStandings, type Standing } from './use-needs.ts';

export function Gallery() {
  return (
    <Page
      title={t('Examples', 'Beispiele')}
      description={t(
        'Whole workflows to try, and then to make your own.',
        'Fertige Workflows zum Ausprobieren und Anpassen.',
      )}
    >
      <Loaded query={useStandings()}>
        {(standingOf) =>
          Object.entries(purposes).map(([purpose, title]) => (
            <section key={purpose} className="stack tight">
              <h2>{title}</h2>
              <ul className={styles.cards}>
                {examples
                  .filter((example) => example.purpose === purpose)
                  .map((example) => (
                    <Card key={example.key} example={example} standing={standingOf(example)} />
                  ))}
              </ul>
            </section>
          ))
        }
      </Loaded>
    </Page>
  );
}

function Card({ example, standing: { needs, installation } }: { example: Example; standing: Standing }) {
  const outside = needs.filter((need) => !comesAlong(need));
  const work = stepsOf(example.definition).filter(({ kind }) => kind !== 'output' && kind !== 'condition');
  return (
    <li className="panel">
      <h3>
        <Link href={path`/examples/${example.key}`}>{example.title}</Link>
      </h3>
      <p>{example.sentence}</p>
      <p className={styles.glance}>{work.map((step) => captionOfStep(step).title).join(' · ')}</p>
      <div className="row">
        {installation && <Badge tone="info">{t('Installed', 'Installiert')}</Badge>}
        {outside.length === 0 && (
          <Badge tone="good">{t('Needs nothing else', 'Braucht nichts weiter')}</Badge>
        )}
        {outside.map(({ key, title, isThere }) => (
          <Badge key={key} tone={isThere ? 'good' : 'warn'}>
            {isThere ? t(`Uses: ${title}`, `Nutzt: ${title}`) : t(`Missing: ${title}`, `Fehlt: ${title}`)}
          </Badge>
        ))}
      </div>
    </li>
  );
}
