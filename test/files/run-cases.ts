import { readFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { finishes } from '../support/model.ts';
import { useErpTools, type World } from '../support/world.ts';

export function fileCases(world: World): void {
  useErpTools(world, { mail: { method: 'POST', path: '/mails', body: 'multipart' } });

  const fixture = (name: string) => `test/fixtures/files/${name}`;
  const trigger = { type: 'form', fields: { document: { type: 'file' } } };
  const agent = {
    id: 'read',
    kind: 'agent',
    instruction: 'Find the sum.',
    reads: ['document'],
    fills: { sum: { type: 'number' } },
  };

  async function runWith(file: string, step: object = agent) {
    const { api } = world;
    return api.run(await api.deploy({ trigger, steps: [step] }), {
      document: (await api.upload(fixture(file))).id,
    });
  }

  function formWith(bytes: Uint8Array, part = 'file'): FormData {
    const form = new FormData();
    form.append(part, new Blob([bytes]), 'upload.txt');
    return form;
  }

  test('a name with umlauts survives upload, download and sending, as does the subject', async () => {
    const { api, erp } = world;
    const [name, subject] = ['Größenübersicht März.pdf', 'Rückfrage: 5 € ✓'];
    const bytes = await readFile(fixture('summe.pdf'));
    const file = await api.upload(fixture('summe.pdf'), name.normalize('NFD'));
    expect(file).toEqual({ id: expect.any(String), name, type: 'application/pdf', size: bytes.length });

    const download = await api.fetch(`/files/${file.id}`);
    expect(download.headers.get('content-disposition')).toContain(
      `filename*=UTF-8''${encodeURIComponent(name)}`,
    );
    expect(bytes.equals(new Uint8Array(await download.arrayBuffer()))).toBe(true);

    const send = {
      id: 'send',
      kind: 'action',
      tool: 'erp.mail',
      input: { subject, attachment: '{{ document }}' },
      approval: false,
    };
    await api.run(await api.deploy({ trigger, steps: [send] }), { document: file });
    const [sent] = erp.requests;
    const parts = await new Response(sent?.bytes, {
      headers: { 'content-type': String(sent?.headers['content-type']) },
    }).formData();
    expect(parts.get('subject')).toBe(subject);
    expect(parts.get('attachment')).toMatchObject({ name, size: bytes.length });
  });

  test('a CSV with a byte order mark, semicolons and a two-line note has one row of three cells', async () => {
    const step = {
      id: 'read',
      kind: 'action',
      tool: 'files.read',
      input: { file: '{{ document }}' },
      fills: { rows: '{{ result.tables[0].rows }}' },
    };
    expect((await runWith('notes.csv', step)).fields.rows).toMatchObject({
      value: [
        ['Name', 'Notiz', 'Betrag'],
        [expect.any(String), expect.stringContaining('\n'), '12,50'],
      ],
    });
  });

  test('the text of a PDF reaches the model', async () => {
    world.model.script(finishes({ sum: '84,20 €' }));
    expect((await runWith('summe.pdf')).fields.sum).toMatchObject({ value: 84.2 });
    expect(world.model.toldBefore(1)).toContain('Summe 84,20 €');
  });

  test.each([
    ['summe-scan.pdf', /picture|scan/],
    ['summe-password.pdf', /password/],
  ])('%s gives no value with the reason, and no model may invent one', async (file, reason) => {
    world.model.script(finishes({ sum: 1 }));
    expect(await runWith(file)).toMatchObject({
      status: 'completed',
      fields: { sum: { noValue: expect.stringMatching(reason) } },
    });
    expect(world.model.requests).toEqual([]);
  });

  test('a model that can ask is told why a file cannot be read', async () => {
    world.model.script(finishes({}, { sum: 'The PDF has a password.' }));
    await runWith('summe-password.pdf', { ...agent, questions: true });
    expect(world.model.toldBefore(1)).toMatch(/cannot be read.*password/);
  });

  test('a picture goes to a model that sees, and gives no value with one that does not', async () => {
    const { model } = world;
    model.script(finishes({ sum: 84.2 }));
    await runWith('summe.png');
    const url = `data:image/png;base64,${await readFile(fixture('summe.png'), 'base64')}`;
    expect(model.requests[0]?.messages[1]?.content).toContainEqual({ type: 'image_url', image_url: { url } });

    model.script({ status: 500, body: { error: { message: 'image input is not supported' } } });
    expect((await runWith('summe.png')).fields.sum).toEqual({
      noValue: expect.stringContaining('cannot see'),
    });
  });

  test('an oversized, empty or misnamed upload is refused with the cause', async () => {
    const post = (body: unknown) => world.api.request('POST', '/files', body);
    const limit = 25 * 1024 * 1024;
    expect((await post(formWith(new Uint8Array(limit)))).status).toBe(201);
    expect(await post(formWith(new Uint8Array(limit + 1)))).toMatchObject({
      status: 413,
      body: { detail: expect.stringContaining('25 MiB') },
    });
    expect(await post(formWith(new Uint8Array(0)))).toMatchObject({
      status: 422,
      body: { detail: expect.stringContaining('empty') },
    });
    for (const body of [formWith(new Uint8Array(1), 'upload'), { file: 'text' }]) {
      expect(await post(body)).toMatchObject({
        status: 422,
        body: { detail: expect.stringContaining('part named "file"') },
      });
    }
  });

  test("a member can neither use nor download another's file, and a field takes ten files at most", async () => {
    const { api } = world;
    const foreign = await (await api.newMember()).upload(fixture('summe.pdf'));
    const own = await api.upload(fixture('summe.pdf'));
    const fields = { one: { type: 'file' }, many: { type: 'files' } };
    const key = await api.deploy({
      trigger: { type: 'form', fields },
      steps: [{ id: 'end', kind: 'output', value: 1 }],
    });
    const reply = await api.request('POST', `/workflows/${key}/runs`, {
      input: { one: foreign.id, many: Array(11).fill(own.id) },
    });
    expect(reply.body.problems).toMatchObject([
      { path: 'input.one' },
      { path: 'input.many', message: 'takes at most 10 files' },
    ]);
    expect((await api.request('GET', `/files/${foreign.id}`)).status).toBe(404);
  });
}
