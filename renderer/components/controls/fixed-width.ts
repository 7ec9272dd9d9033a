/** The style of a control whose `width` is given, in pixels. Any other takes the room that it is left. */
export function fixedWidth(width: number | undefined): Record<string, string> {
  return width === undefined ? {} : { flex: 'none', width: `${width}px` };
}
