import { phrase } from '../../../../schemas/phrase.ts';
import type { Bitmap } from '../pages/bitmap.ts';
import type { Matrix, Size } from '../pages/geometry.ts';
import { Unreadable } from '../reading.ts';
import { heap, numbersFrom, type PdfDocument, pdfium } from './pdfium.ts';

/** Its size is in points, as it is displayed: cropped and rotated. */
export interface PdfPage extends Size {
  handle: number;
  /** From PDF's coordinates to those of the displayed page, which begin at the top left. */
  toDisplay: Matrix;
}

const bitmapFormats = { 1: 1, 4: 3 };
const [withAnnotations, redFirst] = [0x01, 0x10];
const white = 0xffffffff;

export function withPage<T>(document: PdfDocument, index: number, use: (page: PdfPage) => T): T {
  const handle = pdfium.FPDF_LoadPage(document.handle, index);
  if (!handle)
    throw new Unreadable(
      phrase(
        `is damaged on page ${index + 1}. Export or download it again.`,
        `ist auf Seite ${index + 1} beschädigt. Exportieren Sie die Datei erneut, oder laden Sie sie neu herunter.`,
      ),
    );
  // This draws the form fields that were saved without an appearance.
  pdfium.FORM_OnAfterLoadPage(handle, document.form);
  try {
    const size = { width: pdfium.FPDF_GetPageWidthF(handle), height: pdfium.FPDF_GetPageHeightF(handle) };
    return use({ handle, ...size, toDisplay: displayMatrix(handle, size) });
  } finally {
    pdfium.FORM_OnBeforeClosePage(handle, document.form);
    pdfium.FPDF_ClosePage(handle);
  }
}

/** PDFium maps only single points, and only to whole pixels. So three points are mapped to a much finer grid. */
function displayMatrix(page: number, { width, height }: Size): Matrix {
  const [fine, far] = [100, 1000];
  const [columns, rows] = [Math.round(width * fine), Math.round(height * fine)];
  const map = (x: number, y: number) =>
    numbersFrom('HEAP32', 2, (at) =>
      pdfium.FPDF_PageToDevice(page, 0, 0, columns, rows, 0, x, y, at(0), at(1)),
    ).map((value) => value / fine);
  const origin = map(0, 0);
  const axis = (end: number[]) => end.map((value, index) => (value - (origin[index] ?? 0)) / far);
  return [...axis(map(far, 0)), ...axis(map(0, far)), ...origin];
}

/** @param without Objects of the page that are not drawn. */
export function render(page: PdfPage, scale: number, channels: 1 | 4, without: number[] = []): Bitmap {
  const [width, height] = [Math.ceil(page.width * scale), Math.ceil(page.height * scale)];
  const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, bitmapFormats[channels], 0, 0);
  pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, white);
  for (const object of without) pdfium.FPDFPageObj_SetIsActive(object, false);
  const flags = withAnnotations | (channels === 4 ? redFirst : 0);
  pdfium.FPDF_RenderPageBitmap(bitmap, page.handle, 0, 0, width, height, 0, flags);
  for (const object of without) pdfium.FPDFPageObj_SetIsActive(object, true);

  const [buffer, stride] = [pdfium.FPDFBitmap_GetBuffer(bitmap), pdfium.FPDFBitmap_GetStride(bitmap)];
  const rowBytes = width * channels;
  const data = new Uint8Array(rowBytes * height);
  for (let row = 0; row < height; row++)
    data.set(heap.HEAPU8.subarray(buffer + row * stride, buffer + row * stride + rowBytes), row * rowBytes);
  pdfium.FPDFBitmap_Destroy(bitmap);
  return { data, width, height, channels };
}
