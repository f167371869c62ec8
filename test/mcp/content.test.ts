import { expect, test } from '@jest/globals';
import { DiskFull } from '../../domain/storage.ts';
import { presentResult } from '../../tools/mcp/content.ts';

const result = { content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }] };
const onFullDisk = () => Promise.reject(new DiskFull());

test('a read waits for room on the disk, and does not go on without its file', async () => {
  await expect(presentResult(result, onFullDisk, { readOnly: true })).rejects.toThrow(DiskFull);
});

test("a write's answer is kept on a full disk, and names the file that it lacks", async () => {
  expect(await presentResult(result, onFullDisk, { readOnly: false })).toMatchObject({
    omitted: [expect.stringContaining('disk is nearly full')],
  });
});
