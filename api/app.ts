import express, { Router, type Express, type RequestHandler } from 'express';
import { ipKeyGenerator } from 'express-rate-limit';
import helmet from 'helmet';
import { unreachableServers } from '../domain/health.ts';
import type { ApiServices } from '../domain/services.ts';
import { localize } from '../schemas/localize.ts';
import { phrase } from '../schemas/phrase.ts';
import { budgeted } from './admission.ts';
import { sendJson } from './bodies.ts';
import { oauthCallback } from './connections/callback.ts';
import { answerErrors, sendProblem } from './errors.ts';
import { languageOf } from './language.ts';
import { mcpEndpoint } from './mcp/endpoint.ts';
import { msTeamsMessages } from './msteams/messages.ts';
import { pages } from './pages/index.ts';
import { pageHandler } from './pages/page.ts';
import { perMinute, type RateLimit } from './rates.ts';
import { reference } from './reference.ts';
import { successStatus, type Route } from './route.ts';
import { routes } from './routes/index.ts';
import { stopOf } from './stop.ts';
import { publicForms } from './triggers/forms.ts';
import { webhooks } from './triggers/webhooks.ts';
import { webApp } from './web-app.ts';

const base = '/api/v1';

function handlerOf(
  route: Route,
  services: ApiServices,
  shutdown: AbortSignal,
  count: RateLimit,
): RequestHandler {
  return budgeted(async (request, response) => {
    const stop = stopOf(response, shutdown);
    response.status(successStatus(route)).set('Cache-Control', 'no-store');
    const answer = await route.serve({ services, request, response, stop }, count);
    if (route.answer) sendJson(response, localize(route.answer, answer, languageOf(request)));
    else if (!route.streams) response.end();
  });
}

interface AppSettings {
  /** How many proxies stand in front, and so how much of `X-Forwarded-For` can be believed. */
  proxies: number;
  /** For each member, and for each address from which no member calls. */
  requestsPerMinute: number;
}

/** @param shutdown Ends long polls and event streams. */
export function createApp(
  services: ApiServices,
  shutdown: AbortSignal,
  { proxies, requestsPerMinute }: AppSettings,
): Express {
  const count = perMinute(requestsPerMinute, phrase('requests', 'Anfragen'), ({ ip = '' }, { locals }) =>
    String(locals.member ?? ipKeyGenerator(ip)),
  );
  const site = Router();
  for (const page of pages) site[page.method](page.path, pageHandler(page, services, count));
  const api = Router();
  for (const route of Object.values(routes).flat()) {
    api[route.method](route.path.replace(/\{(\w+)\}/g, ':$1'), handlerOf(route, services, shutdown, count));
  }
  return (
    express()
      .disable('etag')
      .set('trust proxy', proxies)
      // Stellwerk speaks plain HTTP. HTTPS and its headers belong to the proxy in front.
      .use(helmet({ hsts: false, contentSecurityPolicy: { directives: { upgradeInsecureRequests: null } } }))
      .get('/', (_request, response) => response.redirect('/app/'))
      .use('/app', webApp())
      .get('/healthz', (_request, response) => response.json({ status: 'alive' }))
      .get('/readyz', async (_request, response) => {
        const down = await unreachableServers(services);
        if (down.length)
          sendProblem(
            response,
            503,
            phrase(`${down.join(' and ')} cannot be reached.`, `Nicht erreichbar: ${down.join(' und ')}.`),
          );
        else response.json({ status: 'ready' });
      })
      .use(base, api, reference(base))
      .use(mcpEndpoint(services, shutdown, count))
      .use(msTeamsMessages(services, count))
      .use(webhooks(services, shutdown), publicForms(services), oauthCallback(services), site)
      .use(({ method, path }, response) => {
        sendProblem(
          response,
          404,
          phrase(
            `There is no route ${method} ${path}. The routes are listed at ${base}/docs.`,
            `Die Route ${method} ${path} gibt es nicht. Alle Routen stehen unter ${base}/docs.`,
          ),
        );
      })
      .use(answerErrors(services.log))
  );
}
