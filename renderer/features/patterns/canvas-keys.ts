import type { Ref } from 'vue';
import type { Editor } from './editor.ts';
import { changeEdge, headingOf, moveVertex, turnEdge } from './sketch.ts';

interface KeyTarget {
  editor: Editor;
  /** The vertex at which an edge was begun. */
  begun: Ref<number | undefined>;
  letGo(): void;
  askForLabel(): void;
}

const KEY_STEP = 10;
const arrows: Record<string, [number, number]> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};
const nextHeading = { either: 'forward', forward: 'backward', backward: 'either' } as const;

/** What a key does in the pattern canvas, if anything. */
export function actionOfKey(
  event: KeyboardEvent,
  { editor, begun, letGo, askForLabel }: KeyTarget,
): (() => unknown) | undefined {
  const { ctrlKey, metaKey, altKey } = event;
  const key = event.key.toLowerCase();
  const { selected, sketch } = editor;
  if (ctrlKey || metaKey || altKey) return undefined;
  if (key === 'n')
    return () => editor.addVertex(undefined, selected?.kind === 'vertex' ? selected.at : undefined);
  if (key === 'escape') return () => (editor.select(), letGo());
  if (!selected) return undefined;
  const { kind, at } = selected;
  if (key === 'delete' || key === 'backspace') return () => editor.removeSelected();
  if (key === 'l') return askForLabel;
  if (kind === 'edge') {
    const edge = sketch.pattern.edges[at]!;
    if (key === 'd') return () => editor.apply(turnEdge(sketch, at, nextHeading[headingOf(edge)]));
    return key === 'a' ? () => editor.apply(changeEdge(sketch, at, { absent: !edge.absent })) : undefined;
  }
  if (key === 'enter' || key === ' ') {
    return () => {
      const from = begun.value;
      begun.value = from === undefined ? at : undefined;
      if (from !== undefined && from !== at) editor.connect(from, at);
    };
  }
  const [way, { x, y }] = [arrows[key], sketch.points[at]!];
  return (
    way &&
    (() =>
      editor.apply(moveVertex(sketch, at, { x: x + way[0] * KEY_STEP, y: y + way[1] * KEY_STEP }), 'arrows'))
  );
}
