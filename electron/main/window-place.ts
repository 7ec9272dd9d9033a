// The window opens where it was last closed. The record is a convenience, so its faults stop nothing.
import { screen, type BrowserWindow, type Rectangle } from 'electron';
import { z } from 'zod';
import { readJsonFile, writeJsonFile } from '../system/json-file.ts';

const placeSchema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().min(1), height: z.int().min(1) }),
  maximized: z.boolean(),
});

export interface WindowPlace {
  bounds: Pick<Rectangle, 'width' | 'height'> & Partial<Rectangle>;
  maximized: boolean;
}

/** Displays come and go, so the bounds are moved onto the nearest one. */
function ontoDisplay(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea;
  const [width, height] = [Math.min(bounds.width, area.width), Math.min(bounds.height, area.height)];
  const x = Math.min(Math.max(bounds.x, area.x), area.x + area.width - width);
  const y = Math.min(Math.max(bounds.y, area.y), area.y + area.height - height);
  return { x, y, width, height };
}

export function lastPlace(file: string): WindowPlace {
  const place = placeSchema.safeParse(readJsonFile(file)).data;
  if (place) return { ...place, bounds: ontoDisplay(place.bounds) };
  const { width, height } = screen.getPrimaryDisplay().workAreaSize;
  return { bounds: { width: Math.min(1280, width), height: Math.min(820, height) }, maximized: false };
}

export function rememberPlace(window: BrowserWindow, file: string): void {
  window.on('close', () => {
    try {
      writeJsonFile(file, { bounds: window.getNormalBounds(), maximized: window.isMaximized() });
    } catch {
      // The old place stands.
    }
  });
}
