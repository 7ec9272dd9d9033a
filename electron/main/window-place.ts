// The window opens where it was last closed. The record is a convenience, so its faults stop nothing.
import { screen, type BrowserWindow, type Rectangle } from 'electron';
import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';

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
  try {
    const { bounds, maximized } = placeSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    return { bounds: ontoDisplay(bounds), maximized };
  } catch {
    const { width, height } = screen.getPrimaryDisplay().workAreaSize;
    return { bounds: { width: Math.min(1280, width), height: Math.min(820, height) }, maximized: false };
  }
}

export function rememberPlace(window: BrowserWindow, file: string): void {
  window.on('close', () => {
    try {
      writeFileSync(
        file,
        JSON.stringify({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }),
      );
    } catch {
      // The old place stands.
    }
  });
}
