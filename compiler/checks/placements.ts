import { didYouMean, type Issue } from '../../schemas/check.ts';
import { HeaderName } from '../../schemas/definitions/integration.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { sentences, type Path } from '../../schemas/problems.ts';
import { propertyNames } from '../json-schema/navigate.ts';
import { objectOf, textOf } from '../outline/loose.ts';

/** They frame the request or carry credentials, so no input may set them. */
export const reservedHeader =
  /^(host|connection|upgrade|expect|te|trailer|transfer-encoding|accept-encoding|content-(length|type|encoding)|(proxy-)?authorization|cookie)$/i;

/** Checks where an HTTP tool sends its inputs. */
export function* checkPlacements(tool: JsonObject, auth: JsonObject, path: Path): Iterable<Issue> {
  const at = (message: Phrase, ...keys: string[]) => ({ path: [...path, ...keys], message });
  const { method, body = 'json' } = tool;
  const bodyFrom = textOf(tool.bodyFrom);
  const isInPath = (name: string) => textOf(tool.path)?.includes(`{${name}}`) === true;
  const declared = propertyNames(tool.input, objectOf(tool.input));
  const checkDeclared = (name: string, ...keys: string[]) =>
    declared.length && !declared.includes(name) && !isInPath(name)
      ? [
          at(
            sentences(
              phrase('is not a parameter of this tool', 'ist kein Parameter dieses Werkzeugs'),
              didYouMean(name, declared, phrase('Add it to "input"', 'Ergänzen Sie ihn in „input“')),
            ),
            ...keys,
          ),
        ]
      : [];

  if (bodyFrom) yield* checkDeclared(bodyFrom, 'bodyFrom');
  if (bodyFrom && (method === 'GET' || body === 'none'))
    yield at(
      phrase(
        'names a body, but this tool sends none. Remove it',
        'nennt einen Body, aber dieses Werkzeug sendet keinen. Entfernen Sie es',
      ),
      'bodyFrom',
    );
  if (!bodyFrom && body === 'raw')
    yield at(
      phrase(
        'is required for a raw body: the input that holds it',
        'ist für einen Body vom Typ raw erforderlich: die Eingabe, die ihn enthält',
      ),
      'bodyFrom',
    );
  if (tool.contentType !== undefined && body !== 'json' && body !== 'raw') {
    yield at(
      phrase(
        'applies only to a json or raw body. Remove it',
        'gilt nur für einen Body vom Typ json oder raw. Entfernen Sie es',
      ),
      'contentType',
    );
  }

  const restInJson = !bodyFrom && body === 'json' && method !== 'GET' && method !== 'DELETE';
  const taken = [auth.type === 'header' ? auth.name : undefined, tool.idempotencyHeader].map((name) =>
    textOf(name)?.toLowerCase(),
  );
  for (const [key, given] of Object.entries(objectOf(tool.parameters))) {
    const { in: place, name, style } = objectOf(given);
    const header = textOf(name) ?? key;
    const here = (message: Phrase) => at(message, 'parameters', key);
    yield* checkDeclared(key, 'parameters', key);
    if (isInPath(key)) {
      if ((place ?? name) !== undefined || style !== 'comma')
        yield here(
          phrase(
            'is part of the path, and takes only "style: comma"',
            'ist Teil des Pfads und erlaubt nur „style: comma“',
          ),
        );
    } else if (key === bodyFrom || (restInJson && place === undefined)) {
      yield here(
        phrase(
          'goes into the body as it is. Remove this entry, or say where it goes with "in"',
          'kommt unverändert in den Body. Entfernen Sie diesen Eintrag oder geben Sie mit „in“ an, wohin er gehört',
        ),
      );
    } else if (place === 'body') {
      if (method !== 'DELETE' || bodyFrom || (body !== 'form' && body !== 'multipart'))
        yield here(
          phrase(
            'can be put in the body only of a DELETE with a form. Remove "in"',
            'kann nur bei einem DELETE mit Formular in den Body gelegt werden. Entfernen Sie „in“',
          ),
        );
    } else if (place === 'header') {
      if (!HeaderName.safeParse(header).success || style === 'brackets')
        yield here(
          phrase(
            'cannot be sent as a header. Check "name" and "style"',
            'kann nicht als Header gesendet werden. Prüfen Sie „name“ und „style“',
          ),
        );
      else if (reservedHeader.test(header) || taken.includes(header.toLowerCase())) {
        yield here(
          phrase(
            `the header "${header}" is set by Stellwerk and cannot be an input. Remove it`,
            `den Header „${header}“ setzt Stellwerk, er kann keine Eingabe sein. Entfernen Sie ihn`,
          ),
        );
      }
    }
  }
}
