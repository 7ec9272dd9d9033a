import { FADING, type Scene, type View } from './scene.ts';

/** In pixels to a unit of the layout, which has about one vertex to a unit of area. */
const [MOST_ZOOM, MOST_FITTED_ZOOM] = [600, 120];
const MARGIN = 28;
const FEW_EDGES = 500;
/** The size of picture for which a scene's radii are given. */
export const USUAL_SIZE = { width: 1000, height: 640 };

export function zoomToFit(view: View, { width, height } = USUAL_SIZE, margin = MARGIN): number {
  const fitting = Math.min((width - 2 * margin) / view.width, (height - 2 * margin) / view.height);
  return fitting > 0 ? Math.min(MOST_FITTED_ZOOM, fitting) : MOST_FITTED_ZOOM;
}

/** Maps the layout to a picture, in CSS pixels. */
export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  width = 0;
  height = 0;

  get view(): View {
    return { x: this.x, y: this.y, width: this.width / this.zoom, height: this.height / this.zoom };
  }

  /** Discs grow and shrink more slowly than distances, so that zooming in parts a crowd. */
  discScale({ bounds, radii }: Scene): number {
    return Math.min(Math.max(1.15, 26 / (radii[0] ?? 1)), (this.zoom / zoomToFit(bounds)) ** 0.5);
  }

  /** The width of an edge in pixels, and what its strength is multiplied by: zooming in thins the crowd. */
  edgeLook({ bounds, strengths }: Scene): { width: number; opacity: number } {
    const isFew = strengths.length <= FEW_EDGES;
    return isFew
      ? { width: 1.3, opacity: 1 }
      : { width: 1, opacity: Math.min(5, (this.zoom / zoomToFit(bounds)) ** FADING) };
  }

  left(x: number): number {
    return (x - this.x) * this.zoom + this.width / 2;
  }

  top(y: number): number {
    return (y - this.y) * this.zoom + this.height / 2;
  }

  unproject(left: number, top: number): [x: number, y: number] {
    return [this.x + (left - this.width / 2) / this.zoom, this.y + (top - this.height / 2) / this.zoom];
  }

  pan(right: number, down: number): void {
    this.x -= right / this.zoom;
    this.y -= down / this.zoom;
  }

  /** What is under the point stays there. */
  zoomBy(factor: number, { bounds }: Scene, left = this.width / 2, top = this.height / 2): void {
    const [x, y] = this.unproject(left, top);
    this.zoom = Math.min(MOST_ZOOM, Math.max(zoomToFit(bounds) / 8, this.zoom * factor));
    const [movedX, movedY] = this.unproject(left, top);
    this.x += x - movedX;
    this.y += y - movedY;
  }

  fit({ bounds, radii }: Scene): void {
    [this.x, this.y, this.zoom] = [bounds.x, bounds.y, zoomToFit(bounds, this, MARGIN + (radii[0] ?? 0))];
  }

  show(view: View): void {
    [this.x, this.y, this.zoom] = [
      view.x,
      view.y,
      Math.min(this.width / view.width, this.height / view.height),
    ];
  }
}
