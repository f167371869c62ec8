import { parseXml, XmlError } from '@rgrove/parse-xml';
import { de, en, phrase } from '../../../schemas/phrase.ts';
import { Unreadable } from '../reading/reading.ts';

export function writeJson(text: string): Uint8Array {
  try {
    JSON.parse(text);
  } catch (error) {
    const fault = (error as SyntaxError).message;
    throw new Unreadable(
      phrase(
        `would not be valid JSON: ${fault}. Insert a value as {{ value | json }}, and finished JSON as {{ text | raw }}.`,
        `wäre kein gültiges JSON: ${fault}. Fügen Sie einen Wert als {{ value | json }} ein und fertiges JSON als {{ text | raw }}.`,
      ),
    );
  }
  return Buffer.from(text);
}

export function writeXml(text: string): Uint8Array {
  // Template tags leave blank lines behind, and nothing may stand before the declaration.
  const xml = text.trimStart();
  try {
    parseXml(xml);
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    const [fault = ''] = error.message.split('\n');
    const hint = xml.startsWith('&lt;')
      ? phrase(
          ' Insert finished XML as {{ text | raw }}.',
          ' Fügen Sie fertiges XML als {{ text | raw }} ein.',
        )
      : phrase('', '');
    throw new Unreadable(
      phrase(
        `would not be well-formed XML: ${fault}.${en(hint)}`,
        `wäre kein wohlgeformtes XML: ${fault}.${de(hint)}`,
      ),
    );
  }
  const declared = /^<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)/.exec(xml)?.[1] ?? 'UTF-8';
  if (declared.toUpperCase() === 'UTF-8') return Buffer.from(xml);
  throw new Unreadable(
    phrase(
      `is written in UTF-8, but declares ${declared}. Declare encoding="UTF-8".`,
      `wird in UTF-8 geschrieben, nennt aber ${declared}. Geben Sie encoding="UTF-8" an.`,
    ),
  );
}
