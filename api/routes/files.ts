import { z } from 'zod';
import { deleteFile, getFiles, uploadFile } from '../../domain/files.ts';
import { getFilePages } from '../../domain/runs/file-pages.ts';
import { requireFileInInbox, requireQuestionForFile } from '../../domain/runs/inbox-files.ts';
import { FileRef } from '../../schemas/definitions/fields.ts';
import { ListedFile } from '../../schemas/listed-files.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { FilePages } from '../../schemas/runs/evidence.ts';
import { readUpload } from '../bodies.ts';
import { sendFile, sendPage } from '../downloads.ts';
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
      scope: 'decide',
    },
    async ({ member, key, request }) => {
      if (key?.scope === 'decide') await requireQuestionForFile(member);
      return uploadFile(member, await readUpload(request));
    },
  ),
  route(
    {
      method: 'get',
      path: '/files',
      summary: 'List your files, oldest first',
      query: PageQuery,
      answer: pageOf(ListedFile),
    },
    ({ member, query }) => getFiles(member, query),
  ),
  route(
    {
      method: 'get',
      path: '/files/{id}',
      summary: 'Download a file',
      streams: 'application/octet-stream',
      scope: 'decide',
    },
    async ({ member, key, params, response }) => {
      if (key?.scope === 'decide') await requireFileInInbox(member, params.id);
      await sendFile(response, member, params.id);
    },
  ),
  route(
    {
      method: 'get',
      path: '/files/{id}/pages',
      summary: "Count a file's pages, or get the text of one that has none",
      answer: FilePages,
      scope: 'decide',
    },
    async ({ member, key, params }) => {
      if (key?.scope === 'decide') await requireFileInInbox(member, params.id);
      return getFilePages(member, params.id);
    },
  ),
  route(
    {
      method: 'get',
      path: '/files/{id}/pages/{page}',
      summary: 'Get a page of a PDF or a picture, counted from 1',
      streams: 'image/jpeg',
      scope: 'decide',
    },
    async ({ member, key, params, response }) => {
      if (key?.scope === 'decide') await requireFileInInbox(member, params.id);
      await sendPage(response, member, params.id, params.page);
    },
  ),
  route(
    { method: 'delete', path: '/files/{id}', summary: 'Delete a file that no run uses' },
    ({ member, params }) => deleteFile(member, params.id),
  ),
];
