// PDFium is a C library compiled to WebAssembly. Its objects are addresses, and it answers through memory.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { init } from '@embedpdf/pdfium';
import { phrase } from '../../../../schemas/phrase.ts';
import { Unreadable } from '../reading.ts';

const wasmBinary = readFileSync(createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm'));

// Loaded now, so that a broken installation is not reported as a damaged file.
export const pdfium = await init({ wasmBinary });
pdfium.PDFiumExt_Init();

const { malloc, free } = pdfium.pdfium.wasmExports;
const passwordError = 4;

/** The arrays are replaced whenever the memory grows, so none of them may be kept. */
export const heap = pdfium.pdfium as unknown as {
  HEAPU8: Uint8Array;
  HEAP32: Int32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
};

const scratch = malloc(64);

/** Calls a function that writes `count` numbers. `at` gives the address for each. */
export function numbersFrom(
  type: 'HEAP32' | 'HEAPF32' | 'HEAPF64',
  count: number,
  call: (at: (index: number) => number) => unknown,
): number[] {
  const size = heap[type].BYTES_PER_ELEMENT;
  heap.HEAPU8.fill(0, scratch, scratch + count * size);
  call((index) => scratch + index * size);
  const numbers: number[] = [];
  for (let index = 0; index < count; index++) numbers.push(heap[type][scratch / size + index] ?? 0);
  return numbers;
}

/** Calls a function that fills a buffer and gives the length that it needs: once for the length, and once to fill. */
export function bytesFrom(call: (buffer: number, length: number) => number): Buffer {
  const length = call(0, 0);
  const buffer = malloc(length);
  call(buffer, length);
  const bytes = Buffer.from(heap.HEAPU8.subarray(buffer, buffer + length));
  free(buffer);
  return bytes;
}

export function textFrom(call: (buffer: number, length: number) => number): string {
  return bytesFrom(call).toString('utf16le').replace(/\0$/, '');
}

export function listOf<T>(count: number, item: (index: number) => T): T[] {
  return Array.from({ length: Math.max(count, 0) }, (_, index) => item(index));
}

export interface PdfDocument {
  handle: number;
  form: number;
  pageCount: number;
}

export async function withDocument<T>(
  bytes: Uint8Array,
  use: (document: PdfDocument) => T | Promise<T>,
): Promise<T> {
  const content = malloc(bytes.length);
  heap.HEAPU8.set(bytes, content);
  const handle = pdfium.FPDF_LoadMemDocument(content, bytes.length, '');
  if (!handle) {
    free(content);
    throw new Unreadable(
      pdfium.FPDF_GetLastError() === passwordError
        ? phrase(
            'is protected by a password. Upload a copy without the password.',
            'ist mit einem Passwort geschützt. Laden Sie eine Kopie ohne Passwort hoch.',
          )
        : phrase(
            'is damaged or not a valid PDF file. Export or download it again.',
            'ist beschädigt oder keine gültige PDF-Datei. Exportieren Sie die Datei erneut, oder laden Sie sie neu herunter.',
          ),
    );
  }
  const formInfo = pdfium.PDFiumExt_OpenFormFillInfo();
  const form = pdfium.PDFiumExt_InitFormFillEnvironment(handle, formInfo);
  try {
    return await use({ handle, form, pageCount: pdfium.FPDF_GetPageCount(handle) });
  } finally {
    pdfium.PDFiumExt_ExitFormFillEnvironment(form);
    pdfium.PDFiumExt_CloseFormFillInfo(formInfo);
    pdfium.FPDF_CloseDocument(handle);
    free(content);
  }
}
