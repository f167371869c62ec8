import { Router } from 'express';
import { chargeTo } from '../../capacity/memory.ts';
import type { ApiServices } from '../../domain/services.ts';
import { Refusal } from '../../domain/errors.ts';
import { phrase } from '../../schemas/phrase.ts';
import { budgeted } from '../admission.ts';
import { readJson } from '../bodies.ts';
import { mcpCallerOf } from '../callers.ts';
import { sendProblem } from '../errors.ts';
import type { RateLimit } from '../rates.ts';
import { recheckAfterBody } from '../receiving.ts';
import { stopOf } from '../stop.ts';

/** Stellwerk as an MCP server. It keeps no session, so any API process can take any request. */
export function mcpEndpoint(services: ApiServices, shutdown: AbortSignal, count: RateLimit): Router {
  return Router().all(
    '/mcp',
    budgeted(async (request, response) => {
      let member;
      try {
        member = await mcpCallerOf(services, request);
        response.locals.member = member.id;
        chargeTo(member.workspace);
        recheckAfterBody(request, () => mcpCallerOf(services, request));
      } finally {
        await count(request, response);
      }
      if (request.method !== 'POST') {
        sendProblem(
          response.set('Allow', 'POST'),
          405,
          phrase(
            'This MCP server has no sessions, and takes only POST.',
            'Dieser MCP-Server kennt keine Sitzungen und nimmt nur POST an.',
          ),
        );
        return;
      }
      const stop = stopOf(response, shutdown);
      const message = await readJson(request);
      // Many calls would count as one request.
      if (Array.isArray(message))
        throw new Refusal(
          'malformed',
          phrase(
            'Send one message in a request, and no batch.',
            'Senden Sie pro Anfrage eine Nachricht und keinen Stapel.',
          ),
        );
      const { serve } = await import('./server.ts');
      await serve({ services, member, request, response, stop }, message);
    }),
  );
}
