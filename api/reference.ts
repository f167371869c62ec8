import { fileURLToPath } from 'node:url';
import express, { Router } from 'express';
import { z } from 'zod';
import { Agent } from '../schemas/agents/agent.ts';
import { Integration } from '../schemas/definitions/integration.ts';
import { Workflow } from '../schemas/definitions/workflow.ts';
import { openApiDocument } from './openapi.ts';

const swaggerFolder = fileURLToPath(new URL('.', import.meta.resolve('swagger-ui-dist')));

const page = (base: string) => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Stellwerk API</title>
    <link rel="icon" href="data:,">
    <link rel="stylesheet" href="${base}/docs/swagger-ui.css">
  </head>
  <body>
    <main id="reference"></main>
    <script src="${base}/docs/swagger-ui-bundle.js"></script>
    <script src="${base}/docs/start.js"></script>
  </body>
</html>`;

// Without `validatorUrl: null` the page would call Swagger's own server.
const script = (base: string) =>
  `SwaggerUIBundle({ url: '${base}/openapi.json', dom_id: '#reference', validatorUrl: null, deepLinking: true });
document.documentElement.classList.toggle('dark-mode', matchMedia('(prefers-color-scheme: dark)').matches);`;

/** What describes the API and needs no key: OpenAPI, its page, and the JSON Schemas for editors. */
export function reference(base: string): Router {
  let document: object | undefined;
  const editorSchema = (schema: z.ZodType) => z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  return Router()
    .get('/openapi.json', (_request, response) => response.json((document ??= openApiDocument(base))))
    .get('/schemas/workflow.json', (_request, response) => response.json(editorSchema(Workflow)))
    .get('/schemas/agent.json', (_request, response) => response.json(editorSchema(Agent)))
    .get('/schemas/integration.json', (_request, response) => response.json(editorSchema(Integration)))
    .get('/docs', (_request, response) => response.type('html').send(page(base)))
    .get('/docs/start.js', (_request, response) => response.type('js').send(script(base)))
    .use('/docs', express.static(swaggerFolder, { index: false }));
}
