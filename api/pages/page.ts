import type { Request, RequestHandler, Response } from 'express';
import type { z } from 'zod';
import type { Visitor } from '../../domain/accounts/accounts.ts';
import { parseOrRefuse, Refusal } from '../../domain/errors.ts';
import type { ApiServices } from '../../domain/services.ts';
import type { Person } from '../../schemas/accounts/accounts.ts';
import { own } from '../../schemas/json.ts';
import { joinPhrases, mapPhrase, phrase, type Language, type Phrase } from '../../schemas/phrase.ts';
import type { ProblemDetails } from '../../schemas/problems.ts';
import { budgeted } from '../admission.ts';
import { readForm } from '../bodies.ts';
import { visitorOf } from '../callers.ts';
import { explain, setRetryAfter } from '../errors.ts';
import { languageOf } from '../language.ts';
import type { RateLimit } from '../rates.ts';
import { renderPage, type PageName, type PageValues } from './markup.ts';

export interface Visit<Who = Person | undefined> {
  services: ApiServices;
  request: Request;
  response: Response;
  visitor: Visitor;
  person: Who;
  language: Language;
  /** What a POST sent, and empty for a GET. */
  form: Partial<Record<string, string>>;
  show: (page: PageName, values: PageValues) => void;
  goTo: (address: string) => void;
}

type Handler<Who> = (visit: Visit<Who>) => Promise<void> | void;

/** A GET only shows. Whatever changes something is a POST. */
export interface Page {
  method: 'get' | 'post';
  path: string;
  serve: Handler<Person | undefined>;
}

const headers = {
  'Content-Security-Policy':
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
  'Cache-Control': 'no-store',
  // With `no-referrer`, browsers would not tell where a form comes from.
  'Referrer-Policy': 'same-origin',
  'X-Robots-Tag': 'noindex',
};

export const paramOf = ({ request }: Visit, name: string): string => String(request.params[name]);

/** Only a page of this site, so that a link cannot lead on to a stranger's. */
export function localPath(wanted: unknown): string {
  return typeof wanted === 'string' && /^(\/[\w-]+)+$/.test(wanted) ? wanted : '/app';
}

export function signedIn(handle: Handler<Person>): Page['serve'] {
  return ({ person, ...visit }) =>
    person
      ? handle({ ...visit, person })
      : visit.goTo(`/sign-in?next=${encodeURIComponent(localPath(visit.request.path))}`);
}

/** Takes from a form what the schema names. */
export function fieldsOf<S extends z.ZodObject>(schema: S, values: Visit['form']): z.output<S> {
  return parseOrRefuse(
    schema,
    Object.fromEntries(Object.keys(schema.shape).map((name) => [name, values[name]])),
  );
}

/** If `act` is refused, its form comes back with the reason and with what was typed. */
export function orAgain<Who extends Person | undefined>(
  again: Handler<Who>,
  act: Handler<Who>,
): Handler<Who> {
  return async (visit) => {
    try {
      await act(visit);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { status, ...refusal } = explain(error, visit.request, visit.services.log);
      const problems = sentencesOf(refusal);
      visit.response.status(status);
      await again({ ...visit, show: (page, values) => visit.show(page, { ...values, problems }) });
    }
  };
}

const fieldNames: Record<string, Phrase> = {
  email: phrase('The email', 'Die Adresse'),
  name: phrase('The name', 'Der Name'),
  password: phrase('The password', 'Das Passwort'),
  currentPassword: phrase('The current password', 'Das aktuelle Passwort'),
  newPassword: phrase('The new password', 'Das neue Passwort'),
};

function sentencesOf({ detail, problems }: Pick<ProblemDetails, 'detail' | 'problems'>): Phrase[] {
  const sentences = problems?.map(({ path, message }) => {
    const field = own(fieldNames, path) ?? phrase(`The ${path}`, `Die Angabe „${path}“`);
    return mapPhrase(joinPhrases([field, message], ' '), (sentence) => `${sentence}.`);
  });
  return sentences ?? [detail];
}

export function pageHandler(
  { method, serve }: Page,
  services: ApiServices,
  count: RateLimit,
): RequestHandler {
  return budgeted(async (request, response) => {
    let person: Person | undefined;
    let language = languageOf(request);
    response.set(headers);
    try {
      await count(request, response);
      const visitor = visitorOf(services, request, response);
      const form = method === 'post' ? await readForm(request) : {};
      // After the form, which a sender could hold back until their session has ended.
      person = await services.accounts.findPerson(visitor);
      if (person?.preferences?.languageChosen) language = person.preferences.language ?? language;
      const common = { person, form, ways: services.accounts.ways };
      const show = (page: PageName, values: PageValues) =>
        void response.send(renderPage(page, language, { ...common, ...values }));
      const goTo = (address: string) => response.redirect(303, address);
      await serve({ services, request, response, visitor, person, language, form, show, goTo });
    } catch (error) {
      if (response.headersSent) throw error;
      setRetryAfter(response, error);
      const { status, detail } = explain(error, request, services.log);
      const title = phrase('That did not work', 'Das hat nicht geklappt');
      response.status(status).send(renderPage('message', language, { person, title, problems: [detail] }));
    }
  });
}
