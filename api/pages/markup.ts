import { Liquid } from 'liquidjs';
import { inLanguage, type Language, type Phrase } from '../../schemas/phrase.ts';
import { translatorFor, type Translate } from '../../schemas/waits/reader.ts';
import { styles as formStyles } from '../triggers/page/styles.ts';
import { accountMarkup } from './markup/accounts.ts';

const styles = `${formStyles}
body { padding-top: 1rem; }
nav { display: flex; align-items: center; gap: 1.25rem; max-width: 40rem; margin: 0 auto; padding: 0.75rem 0.25rem 1.25rem; }
nav > * { flex: none; }
nav strong { margin-right: auto; }
section { margin-top: 2rem; padding-top: 1.5rem; border-top: 1px solid var(--rule); }
section.notice { border-top: 0; }
h3 { margin: 1.25rem 0 0; font-size: 1rem; }
main > p, form + p, section > p + p { margin-top: 1.25rem; }
main > .lead { margin-top: 0.5rem; }
.plain { background: none; color: var(--accent); border-color: var(--line); }
.link { width: auto; margin: 0; padding: 0; background: none; color: var(--accent); font-weight: 400; text-decoration: underline; }
.list { margin: 0.5rem 0 0; padding: 0; list-style: none; }
.list li { display: flex; justify-content: space-between; gap: 1rem; padding: 0.625rem 0; border-bottom: 1px solid var(--rule); }
.list li > :last-child:not(:first-child) { flex: none; }
input[hidden] { display: none; }
input[readonly] { background: var(--page); }
@media (max-width: 34rem) { nav { padding: 0 1.25rem 0.875rem; border-bottom: 1px solid var(--rule); flex-wrap: wrap; gap: 0.25rem 0.75rem; font-size: 0.875rem; } }
`;

const frame = (t: Translate) => `<!doctype html>
<html lang="{{ language }}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ title }} · Stellwerk</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
</head>
<body>
<nav><strong>Stellwerk</strong>
{%- if person %}<a href="/inbox">${t('Inbox', 'Eingang')}</a><a href="/app/">${t('Open the app', 'Zur App')}</a>
<form method="post" action="/sign-out"><button class="link">${t('Sign out', 'Abmelden')}</button></form>{% endif -%}
</nav>
<main>
<h1>{{ title }}</h1>
{%- if problems %}<section class="notice bad" role="alert">{% for problem in problems %}<p>{{ problem }}</p>{% endfor %}</section>{% endif %}
{%- if done %}<section class="notice good" role="status"><p>{{ done }}</p></section>{% endif %}
{% block %}{% endblock %}
</main>
</body>
</html>`;

const message = (t: Translate) =>
  `<p>{% if person %}<a href="/inbox">${t('To your inbox', 'Zum Eingang')}</a>{% else %}<a href="/sign-in">${t('Sign in', 'Anmelden')}</a>{% endif %}</p>`;

const pages = { message, ...accountMarkup };
export type PageName = keyof typeof pages;

/** What the frame shows, and whatever else the page's markup reads. */
export interface PageValues extends Record<string, unknown> {
  title: Phrase;
  problems?: Phrase[];
  done?: Phrase;
}

function engineFor(language: Language): Liquid {
  const t = translatorFor({ language });
  const framed = Object.entries(pages).map(
    ([name, body]) => [name, `{% layout 'frame' %}${body(t)}`] as const,
  );
  return new Liquid({
    templates: { frame: frame(t), ...Object.fromEntries(framed) },
    outputEscape: 'escape',
    cache: true,
  });
}

const engines: Partial<Record<Language, Liquid>> = {};

/** Every value is escaped, so that what people wrote stays text. */
export function renderPage(page: PageName, language: Language, values: PageValues): string {
  const read = (words: Phrase) => inLanguage(words, language);
  const { title, problems, done } = values;
  const texts = { title: read(title), problems: problems?.map(read), done: done && read(done) };
  return (engines[language] ??= engineFor(language)).renderFileSync(page, {
    ...values,
    ...texts,
    language,
  }) as string;
}
