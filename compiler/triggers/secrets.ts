import { closest, type Issue } from '../../schemas/check.ts';
import { KnownSender } from '../../schemas/definitions/triggers.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Path } from '../../schemas/problems.ts';
import { objectOf } from '../outline/loose.ts';

const namesSecret = /secret|token|password|^(signing_?)?key\b/i;
const remedy = phrase(
  'Others can read a definition, so send the secret as "signingSecret" to PUT /workflows/{key}/installation',
  'Andere können eine Definition lesen. Tragen Sie das Geheimnis daher bei der Installation des Workflows ein (in der API als „signingSecret“)',
);

/** The places where a webhook's signing secret seems to be written into its trigger. */
export function* findWrittenSecrets(trigger: JsonObject): Iterable<Issue> {
  if (trigger.type !== 'webhook') return;
  const { signature } = trigger;
  const holders: [JsonObject, Path][] = [
    [trigger, ['trigger']],
    [objectOf(signature), ['trigger', 'signature']],
  ];
  for (const [holder, path] of holders) {
    for (const key of Object.keys(holder).filter((key) => namesSecret.test(key))) {
      // YAML reads `{ secret:abc }` as one key, which then holds the secret.
      yield {
        path: [...path, key.replace(/[:=\s].*/s, '')],
        message: phrase(`must not stand here. ${en(remedy)}`, `darf hier nicht stehen. ${de(remedy)}`),
      };
    }
  }
  if (typeof signature === 'string' && !closest(signature, KnownSender.options)) {
    const message = phrase(
      `takes ${KnownSender.options.join(', ')} or an object with "header", and never the secret. ${en(remedy)}`,
      `erwartet ${KnownSender.options.join(', ')} oder ein Objekt mit „header“, aber nie das Geheimnis. ${de(remedy)}`,
    );
    yield { path: ['trigger', 'signature'], message };
  }
}
