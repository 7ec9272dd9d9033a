/** The items of a menu that saves a picture. */
export const pictureFormats = [
  { key: 'png', label: 'Save as PNG…' },
  { key: 'svg', label: 'Save as SVG…' },
];
