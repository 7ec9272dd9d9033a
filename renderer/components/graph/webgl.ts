type Graphics = 'hardware' | 'software' | 'none';

let known: Graphics | undefined;

/** How this window draws WebGL 2, if it does. */
export function graphics(): Graphics {
  if (known) return known;
  const context = document.createElement('canvas').getContext('webgl2');
  if (!context) return 'none';
  const facts = context.getExtension('WEBGL_debug_renderer_info');
  const renderer = String(facts && context.getParameter(facts.UNMASKED_RENDERER_WEBGL));
  context.getExtension('WEBGL_lose_context')?.loseContext();
  return (known = /swiftshader|llvmpipe|basic render/i.test(renderer) ? 'software' : 'hardware');
}
