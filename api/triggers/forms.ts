import { Router, type Request, type RequestHandler, type Response } from 'express';
import { ipKeyGenerator } from 'express-rate-limit';
import { chargeTo } from '../../capacity/memory.ts';
import { invalid, Refusal } from '../../domain/errors.ts';
import type { ApiServices } from '../../domain/services.ts';
import { isOutOfRoom } from '../../domain/storage.ts';
import { addressPaths, findEntrance, refuseIfPaused } from '../../domain/triggers/addresses.ts';
import { submitForm, type PublicForm } from '../../domain/triggers/forms.ts';
import { holdsFiles } from '../../schemas/definitions/fields.ts';
import { isJsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { formatPath } from '../../schemas/problems.ts';
import { budgeted } from '../admission.ts';
import { sendJson } from '../bodies.ts';
import { explain, setRetryAfter } from '../errors.ts';
import { perMinute } from '../rates.ts';
import { idempotencyKeyIn, readContent } from './content.ts';
import type { SentPage } from './page/fields.ts';
import { withItems } from './page/items.ts';
import { failurePage, formPage, moreItemsName, pageIdName, thanksOf, thanksPage } from './page/pages.ts';
import { readPayload } from './payload.ts';

const path = `${addressPaths.public_form}/:token`;

const pageHeaders = {
  'Content-Security-Policy':
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'self'",
  // Not `no-store`, with which going back would lose what was typed.
  'Cache-Control': 'private, no-cache',
  'X-Robots-Tag': 'noindex',
};

const tokenOf = ({ params }: Request) => String(params.token);
const wantsJson = (request: Request) =>
  !!request.is(['json', '+json']) || request.accepts('html', 'json') === 'json';

async function readSubmission(request: Request, { trigger }: PublicForm): Promise<SentPage> {
  const takesFiles = Object.values(trigger.fields).some(holdsFiles) && request.is('multipart');
  const payload = await readPayload(
    await readContent(request, takesFiles ? limits.submissionBytes : limits.requestBytes),
  );
  if (!isJsonObject(payload.value))
    throw new Refusal(
      'unsupported',
      phrase(
        'A form takes its fields urlencoded, as multipart or as a JSON object.',
        'Ein Formular nimmt seine Felder URL-kodiert, als Multipart oder als JSON-Objekt an.',
      ),
    );
  const { [pageIdName]: pageId, [moreItemsName]: moreItems, ...values } = payload.value;
  return {
    values: payload.format === 'form' ? withItems(trigger.fields, values) : values,
    moreItems: typeof moreItems === 'string' ? moreItems : undefined,
    uploads: payload.format === 'form' ? payload.uploads : [],
    isTyped: payload.format === 'form',
    pageId: typeof pageId === 'string' ? pageId : undefined,
    idempotencyKey: idempotencyKeyIn(request),
  };
}

/** The pages of public forms. They show nothing of a run, not even its id. */
export function publicForms(services: ApiServices): Router {
  const countVisitor = perMinute(
    limits.submissionsPerVisitorAndMinute,
    phrase('submissions from one visitor', 'Einsendungen eines Besuchers'),
    (request) => `${tokenOf(request)} ${ipKeyGenerator(request.ip ?? '')}`,
  );
  const countAll = perMinute(limits.submissionsPerMinute, phrase('submissions', 'Einsendungen'), tokenOf);

  /** Finds the form, and shows a person any failure as a page. */
  const atForm = (
    serve: (form: PublicForm, request: Request, response: Response) => Promise<void> | void,
  ): RequestHandler =>
    budgeted(async (request, response) => {
      let form: PublicForm | undefined;
      response.set(pageHeaders);
      try {
        form = await findEntrance('public_form', tokenOf(request));
        chargeTo(form.owner.workspace);
        await serve(form, request, response);
      } catch (error) {
        if (wantsJson(request)) throw error;
        setRetryAfter(response, error);
        const { status } = explain(error, request, services.log);
        response.status(status).send(failurePage(form, status, isOutOfRoom(error)));
      }
    });

  return Router()
    .get(
      path,
      atForm((form, request, response) => {
        const isSent = 'sent' in request.query;
        if (!isSent) refuseIfPaused(form);
        response.send(isSent ? thanksPage(form) : formPage(form));
      }),
    )
    .post(
      path,
      atForm(async (form, request, response) => {
        refuseIfPaused(form);
        // In this order, so that one visitor cannot use up everyone's share.
        await countVisitor(request, response);
        await countAll(request, response);
        const submission = await readSubmission(request, form);
        if (submission.moreItems !== undefined && !wantsJson(request)) {
          response.send(formPage(form, submission));
          return;
        }
        const problems = await submitForm(services, form, submission);
        if (wantsJson(request)) {
          if (problems.length)
            throw invalid(problems.map(({ path, message }) => ({ path: formatPath(path), message })));
          sendJson(response.status(202), { thanks: thanksOf(form) });
        } else if (problems.length) {
          response.status(422).send(formPage(form, submission, problems));
        } else {
          // A page of its own, so that reloading it sends nothing.
          response.redirect(303, '?sent');
        }
      }),
    );
}
