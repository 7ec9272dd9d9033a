/** How many pixels of a PNG have exactly this colour, and their middle. */
export function pixelsOf(app, png, colour) {
  return app.electron.evaluate(
    ({ nativeImage }, [base64, wanted]) => {
      const image = nativeImage.createFromDataURL(`data:image/png;base64,${base64}`);
      const [pixels, { width }] = [image.toBitmap(), image.getSize()];
      let [x, y, count] = [0, 0, 0];
      for (let at = 0; at < pixels.length / 4; at++) {
        if (pixels.readUIntLE(4 * at, 3) === wanted)
          [x, y, count] = [x + (at % width), y + at / width, count + 1];
      }
      return { x: x / count, y: y / count, count };
    },
    [png.toString('base64'), parseInt(colour.slice(1), 16)],
  );
}
