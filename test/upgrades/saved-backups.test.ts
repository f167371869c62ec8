import { readdirSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { Instance, ProductProcess } from '../support/instance.ts';
import { calls, finishes, ScriptedModel } from '../support/model.ts';
import { Service } from '../support/service.ts';

const folder = 'test/upgrades/backups';

test.each(readdirSync(folder))(
  'the data in %s opens, and its run goes on in mid-conversation',
  async (file) => {
    const model = new ScriptedModel(await Service.start());
    model.script(calls('records__add', { values: { colour: 'green' } }), finishes({ colour: 'green' }));
    const instance = await Instance.create(model.environment);
    try {
      expect(await new ProductProcess(['restore', `${folder}/${file}`], instance.environment).exited).toBe(0);
      const { api } = await instance.boot();
      const [run] = (await api.ok('GET', '/runs')).items;
      expect(run.pending).toMatchObject([{ text: 'Which colour?' }]);

      const done = await api.decide(await api.decide(run, { answer: 'green' }));
      expect(done.output).toBe('green in notes.csv');
      expect(model.requests[0]?.messages.map(({ role }) => role)).toEqual([
        'system',
        'user',
        'assistant',
        'tool',
      ]);
      expect((await api.ok('GET', `/workflows/${run.workflow}`)).problems).toEqual([]);
    } finally {
      await Promise.all([instance.stop(), model.service.stop()]);
    }
  },
);
