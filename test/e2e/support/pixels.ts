/** How many pixels of a PNG have exactly this colour, and their middle. */
export function pixelsOf(app, png, colour) {
  return app.page.evaluate(
    async ([base64, wanted]) => {
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: 'none' });
      const { width, height } = image;
      const canvas = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
      canvas.drawImage(image, 0, 0);
      const pixels = new DataView(canvas.getImageData(0, 0, width, height).data.buffer);
      let [x, y, count] = [0, 0, 0];
      for (let at = 0; at < width * height; at++) {
        if (pixels.getUint32(4 * at) >>> 8 === wanted)
          [x, y, count] = [x + (at % width), y + at / width, count + 1];
      }
      return { x: x / count, y: y / count, count };
    },
    [png.toString('base64'), parseInt(colour.slice(1), 16)],
  );
}
