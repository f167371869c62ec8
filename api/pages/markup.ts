import { Liquid } from 'liquidjs';
import { own } from '../../schemas/json.ts';
import { styles as formStyles } from '../triggers/page/styles.ts';
import { german } from './german.ts';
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

const frame = `<!doctype html>
<html lang="{{ language }}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ title | t }} · Stellwerk</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
</head>
<body>
<nav><strong>Stellwerk</strong>
{%- if person %}<a href="/inbox">{{ 'Inbox' | t }}</a><a href="/app/">{{ 'Open the app' | t }}</a>
<form method="post" action="/sign-out"><button class="link">{{ 'Sign out' | t }}</button></form>{% endif -%}
</nav>
<main>
<h1>{{ title | t }}</h1>
{%- if problems %}<section class="notice bad" role="alert">{% for problem in problems %}<p>{{ problem }}</p>{% endfor %}</section>{% endif %}
{%- if done %}<section class="notice good" role="status"><p>{{ done | t }}</p></section>{% endif %}
{% block %}{% endblock %}
</main>
</body>
</html>`;

const message = `<p>{% if person %}<a href="/inbox">{{ 'To your inbox' | t }}</a>{% else %}<a href="/sign-in">{{ 'Sign in' | t }}</a>{% endif %}</p>`;

const pages = { message, ...accountMarkup };
export type PageName = keyof typeof pages;

const framed = Object.entries(pages).map(([name, body]) => [name, `{% layout 'frame' %}${body}`] as const);
const liquid = new Liquid({
  templates: { frame, ...Object.fromEntries(framed) },
  outputEscape: 'escape',
  cache: true,
});

liquid.registerFilter('t', function (text: string) {
  return (this.context.getSync(['language']) === 'de' && own(german, text)) || text;
});

/** Every value is escaped, so that what people wrote stays text. */
export function renderPage(page: PageName, values: object): string {
  return liquid.renderFileSync(page, values) as string;
}
