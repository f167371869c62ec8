import { z } from 'zod';
import { formSchemaOf, withHint } from '../../schemas/hints.ts';
import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, phraseOf, type PhrasedError } from '../../schemas/phrase.ts';
import { eventTitle } from '../../schemas/waits/tool-titles.ts';
import { builtinServices, catalogWith, findService, showEvent, showTool } from '../../tools/catalog.ts';
import { AnswerLost, ToolFault } from '../../tools/faults.ts';
import { answerOf } from '../../tools/http/answers.ts';
import { describeNetworkCause } from '../../tools/network-causes.ts';
import { discreetly, jsonSchemaOf, parseInput } from '../../tools/service-calls.ts';
import { Link } from '../../tools/sql/link.ts';

const catalog = catalogWith([]);
const propertiesOf = ({ properties }: JsonObject) => Object.entries(properties as Record<string, JsonObject>);

function descriptionsIn(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(descriptionsIn);
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    key === 'description' && typeof part === 'string' ? part : descriptionsIn(part),
  );
}

describe('what the app shows of built-in tools, events and connections', () => {
  const forms = [
    ...[...catalog.values()].map((tool) => ({ ...tool, german: showTool(tool, 'de').input })),
    ...[...(catalog.events?.values() ?? [])].map((event) => ({
      ...event,
      german: showEvent(event, 'de').input,
    })),
    ...builtinServices.flatMap(({ key: name, connect }) =>
      connect?.key
        ? { name, input: jsonSchemaOf(connect.key.fields), german: formSchemaOf(connect.key.fields, 'de') }
        : [],
    ),
  ];

  test('every parameter has a label, from `parameterLabels` or `withLabel`', () => {
    const unlabelled = forms.flatMap(({ name, german }) =>
      propertiesOf(german).flatMap(([key, { title }]) => (title ? [] : `${name}: ${key}`)),
    );
    expect(unlabelled).toEqual([]);
  });

  test("every event has a title, and every option of a tool's or an event's parameter a label", () => {
    const events = [...(catalog.events?.keys() ?? [])];
    expect(events.filter((name) => eventTitle(name, { language: 'de' }) === name)).toEqual([]);
    const unlabelled = forms
      .filter(({ name }) => name.includes('.'))
      .flatMap(({ name, german }) =>
        propertiesOf(german).flatMap(([key, each]) =>
          each.enum && !each.enumNames ? `${name}: ${key}` : [],
        ),
      );
    expect(unlabelled).toEqual([]);
  });

  test('every hint is German too, from `withHint`', () => {
    const untranslated = forms.flatMap(({ name, input, german }) =>
      descriptionsIn(german)
        .filter((hint) => descriptionsIn(input).includes(hint))
        .map((hint) => `${name}: ${hint}`),
    );
    expect(untranslated).toEqual([]);
  });

  test('a contract, which models read and plans pin, stays English and has no labels', () => {
    const tool = catalog.get('records.delete')!;
    expect(showTool(tool, 'de')).toMatchObject({
      description: 'Löscht eine Zeile.',
      input: {
        properties: {
          table: {
            title: 'Tabelle',
            description: 'Der Name der Tabelle. Sie entsteht mit ihrer ersten Zeile.',
          },
        },
      },
    });
    expect(tool.description).toBe('Deletes one row.');
    expect(JSON.stringify([...catalog.values()])).not.toMatch(/"title":"|"de":|[äöüß]/);
  });

  test("a workspace's own tool with the name of a built-in one keeps its author's words", () => {
    const own = {
      ...catalog.get('records.delete')!,
      description: 'Ours.',
      endpoint: { type: 'sql', integration: 'records', address: 'postgres://db', sql: 'select 1' } as const,
    };
    expect(showTool(own, 'de')).toEqual(own);
  });

  test('a schema that is described anew does not keep the German of its old hint', () => {
    const id = z.string().apply(withHint, phrase('Of a mail.', 'Einer E-Mail.')).describe('Of a deal.');
    expect(descriptionsIn(formSchemaOf(z.object({ id }), 'de'))).toEqual(['Of a deal.']);
  });
});

describe("a tool's fault", () => {
  const secret = 'sesame-0123456789';
  const quoting = phrase(`wrong key ${secret}`, `falscher Schlüssel ${secret}`);
  const caught = (work: Promise<unknown>) => work.catch((error: unknown) => error) as Promise<PhrasedError>;

  test.each([new ToolFault('busy', quoting, 5), new AnswerLost(quoting)])(
    "has the account's secrets taken out of both languages",
    async (fault) => {
      const error = await caught(discreetly({ fields: {}, secrets: [secret] }, () => Promise.reject(fault)));
      expect(error).toBe(fault);
      expect(error.message).toBe('wrong key [secret]');
      expect(error.phrase).toEqual({ en: 'wrong key [secret]', de: 'falscher Schlüssel [secret]' });
    },
  );

  test("quotes an integration's answer without its secret in both languages", async () => {
    const response = { status: 403, headers: {}, body: Buffer.from(`bad ${secret}`) };
    const asked = {
      url: new URL('https://erp.example'),
      secrets: [secret],
      saveFile: () => Promise.reject(),
    };
    expect((await caught(answerOf(catalog.get('web.read')!, response, asked))).phrase).toEqual({
      en: 'the service answered 403: bad [secret]',
      de: 'Der Dienst antwortete mit 403: bad [secret]',
    });
  });

  test("quotes a database's answer without its password in both languages", () => {
    const link = { target: { password: secret } } as Link;
    expect(Link.prototype.reported.call(link, 'refused', quoting).phrase).toEqual({
      en: 'the database answered: wrong key [secret]',
      de: 'Die Datenbank antwortete: falscher Schlüssel [secret]',
    });
  });

  test('says in both languages what is wrong with an input', async () => {
    const { input } = findService('slack')!.tools.post!;
    const parsing = Promise.resolve().then(() => parseInput(input, { channel: 'a b', text: 'Hello' }));
    expect(phraseOf(await caught(parsing))).toEqual({
      en: 'channel: must be one channel, such as #invoices, or the id of a channel or a person',
      de: 'channel: muss genau ein Kanal sein, etwa #rechnungen, oder die ID eines Kanals oder einer Person',
    });
  });

  test("explains the system's code for a failed connection in German", () => {
    const cause = describeNetworkCause(Object.assign(new Error('getaddrinfo'), { code: 'ENOTFOUND' }));
    expect([en(cause), de(cause)]).toEqual(['ENOTFOUND', 'der Hostname ist unbekannt, ENOTFOUND']);
  });
});
