import { Router } from 'express';
import { Liquid } from 'liquidjs';
import { callbackPath, receiveCallback } from '../../domain/connections/authorizing.ts';
import type { ApiServices } from '../../domain/services.ts';
import { inLanguage } from '../../schemas/phrase.ts';
import { translatorFor, type Translate } from '../../schemas/waits/reader.ts';
import { explain } from '../errors.ts';
import { languageOf } from '../language.ts';
import { styles } from '../triggers/page/styles.ts';

const liquid = new Liquid({ outputEscape: 'escape' });
const markup = (t: Translate) => `<!doctype html>
<html lang="{{ language }}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${t('Connect to Stellwerk', 'Mit Stellwerk verbinden')}</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
</head>
<body>
<main>
{%- if code %}
<h1>${t('One more step', 'Noch ein Schritt')}</h1>
<p class="lead">${t('To connect {{ service }}{% if account %} ({{ account }}){% endif %}, enter this code where you began:', 'Um {{ service }}{% if account %} ({{ account }}){% endif %} zu verbinden, geben Sie diesen Code dort ein, wo Sie begonnen haben:')}</p>
<section class="notice good" role="status"><h2 id="code">{{ code }}</h2></section>
<p>${t('Give it to nobody. If someone sent you the link that led here, close this page: with the code, they could use your account.', 'Geben Sie ihn nicht weiter. Hat Ihnen jemand den Link hierher geschickt, schließen Sie diese Seite: Mit dem Code könnte diese Person Ihr Konto benutzen.')}</p>
{%- else %}
<h1>${t('Not connected', 'Nicht verbunden')}</h1>
<section class="notice bad" role="alert"><p>{{ detail }}</p></section>
{%- endif %}
</main>
</body>
</html>`;

const pageHeaders = {
  'Content-Security-Policy':
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
  'Cache-Control': 'no-store',
};

/** Where a service sends the browser back to. */
export function oauthCallback(services: ApiServices): Router {
  return Router().get(callbackPath, async (request, response) => {
    const { searchParams } = new URL(request.originalUrl, services.publicUrl);
    const shown = await receiveCallback(services, searchParams).catch((error: unknown) =>
      explain(error, request, services.log),
    );
    response.status('status' in shown ? shown.status : 200).set(pageHeaders);
    const language = languageOf(request);
    const values =
      'detail' in shown
        ? { language, detail: inLanguage(shown.detail, language) }
        : { ...shown, language, service: inLanguage(shown.service, language) };
    response.type('html').send(await liquid.parseAndRender(markup(translatorFor({ language })), values));
  });
}
