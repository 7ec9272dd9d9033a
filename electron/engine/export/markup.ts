const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

// eslint-disable-next-line no-control-regex -- They are what it looks for.
const SPECIAL = /[&<>"\x00-\x1f\ufffe\uffff]/;
const EACH_SPECIAL = new RegExp(SPECIAL, 'g');

/** For XML and HTML, in text or in a quoted attribute. A character that XML forbids is spelt out as \u0001. */
export function escapeMarkup(text: string): string {
  if (!SPECIAL.test(text)) return text;
  return text.replace(EACH_SPECIAL, (character) => {
    const code = character.charCodeAt(0);
    if ('\t\n\r'.includes(character)) return `&#${code};`;
    return entities[character] ?? `\\u${code.toString(16).padStart(4, '0')}`;
  });
}
