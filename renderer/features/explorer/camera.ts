const [LEAST_ZOOM, MOST_ZOOM, MOST_FITTED_ZOOM] = [0.01, 12, 2.2];
const MARGIN = 48;

/** Maps the layout to the canvas, in CSS pixels. */
export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  width = 0;
  height = 0;

  /** Discs grow and shrink more slowly than distances, so that zooming in parts a crowd. */
  get discScale(): number {
    return Math.min(1.15, this.zoom ** 0.6);
  }

  project(positions: Float32Array): Float32Array {
    return positions.map((value, at) =>
      at % 2 ? (value - this.y) * this.zoom + this.height / 2 : (value - this.x) * this.zoom + this.width / 2,
    );
  }

  unproject(left: number, top: number): [x: number, y: number] {
    return [this.x + (left - this.width / 2) / this.zoom, this.y + (top - this.height / 2) / this.zoom];
  }

  pan(right: number, down: number): void {
    this.x -= right / this.zoom;
    this.y -= down / this.zoom;
  }

  /** What is under the point stays there. */
  zoomBy(factor: number, left = this.width / 2, top = this.height / 2): void {
    const [x, y] = this.unproject(left, top);
    this.zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, this.zoom * factor));
    const [movedX, movedY] = this.unproject(left, top);
    this.x += x - movedX;
    this.y += y - movedY;
  }

  fit(positions: Float32Array): void {
    if (positions.length === 0) return;
    const [xs, ys] = [0, 1].map((axis) => positions.filter((_, at) => at % 2 === axis)) as [
      Float32Array,
      Float32Array,
    ];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
    const across = (this.width - 2 * MARGIN) / (right - left || 1);
    const down = (this.height - 2 * MARGIN) / (bottom - top || 1);
    this.zoom = Math.max(LEAST_ZOOM, Math.min(MOST_FITTED_ZOOM, across, down));
  }
}
