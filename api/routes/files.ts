import { pipeline } from 'node:stream/promises';
import contentDisposition from 'content-disposition';
import { z } from 'zod';
import { deleteFile, downloadFile, uploadFile } from '../../domain/files.ts';
import { FileRef } from '../../schemas/definitions/fields.ts';
import { readUpload } from '../bodies.ts';
import { route } from '../route.ts';

const UploadForm = z.object({ file: z.string().meta({ format: 'binary' }) });

export const fileRoutes = [
  route(
    {
      method: 'post',
      path: '/files',
      summary: 'Upload a file, whose id is the value for a file field',
      rawBody: { 'multipart/form-data': UploadForm },
      status: 201,
      answer: FileRef,
    },
    async ({ member, request }) => uploadFile(member, await readUpload(request)),
  ),
  route(
    { method: 'get', path: '/files/{id}', summary: 'Download a file', streams: 'application/octet-stream' },
    async ({ member, params, response }) => {
      const { file, content } = await downloadFile(member, params.id);
      response.writeHead(200, {
        'Content-Type': file.type,
        'Content-Length': file.size,
        'Content-Disposition': contentDisposition(file.name, {
          fallback: file.name.replace(/[^\x20-\x7e]/g, '_'),
        }),
        // An uploaded page must never run as this site.
        'Content-Security-Policy': "sandbox; default-src 'none'",
      });
      await pipeline(content, response);
    },
  ),
  route(
    { method: 'delete', path: '/files/{id}', summary: 'Delete a file that no run uses' },
    ({ member, params }) => deleteFile(member, params.id),
  ),
];
