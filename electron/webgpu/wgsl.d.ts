/** Vite inlines the text. When Node runs the sources, engine/devices/webgpu/dawn.ts does. */
declare module '*.wgsl?raw' {
  const source: string;
  export default source;
}
