import sharp, { type Sharp } from 'sharp';
import { limits } from '../../../../schemas/limits.ts';
import { phrase } from '../../../../schemas/phrase.ts';
import { Unreadable } from '../reading.ts';
import type { Bitmap } from './bitmap.ts';
import type { Size } from './geometry.ts';

// Both would only cost memory, since each picture is looked at once.
sharp.cache(false);
sharp.concurrency(1);

export function imageOf({ data, width, height, channels }: Bitmap): Sharp {
  return sharp(data, { raw: { width, height, channels } });
}

export async function greyOf(image: Sharp): Promise<Bitmap> {
  const { data, info } = await image.toColourspace('b-w').raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, channels: 1 };
}

export function turned(image: Sharp, degrees: number): Sharp {
  return image.rotate(degrees, { background: 'white' });
}

/** Only a TIFF has pages. The further frames of an animation are none. */
export async function countFrames(bytes: Uint8Array): Promise<{ pages: number; frames: number }> {
  const { format, pages = 1 } = await sharp(bytes, { limitInputPixels: false }).metadata();
  return { pages: format === 'tiff' ? pages : 1, frames: pages };
}

/** One page of a picture file, on white and turned as its camera noted. Nothing is decoded yet. */
export async function openPicture(bytes: Uint8Array, page: number): Promise<{ image: Sharp; size: Size }> {
  // Scanners and phones often write small flaws, which libvips would refuse by default.
  const image = sharp(bytes, { page, autoOrient: true, limitInputPixels: false, failOn: 'error' });
  const size = (await image.metadata()).autoOrient;
  if (size.width * size.height > limits.pixelsPerPicture) {
    const limit = limits.pixelsPerPicture / 1e6;
    throw new Unreadable(
      phrase(
        `has more than the limit of ${limit} million pixels. Save it in a smaller size.`,
        `hat mehr als die möglichen ${limit} Millionen Pixel. Speichern Sie das Bild in geringerer Größe.`,
      ),
    );
  }
  return { image: image.flatten({ background: 'white' }), size };
}
